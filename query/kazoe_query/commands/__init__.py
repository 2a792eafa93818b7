"""The command table. It feeds the parser, the server, help, completion and the reference."""

from kazoe_query.commands import analysis, corpus, figures, search, topics
from kazoe_query.commands.asking import ask_command
from kazoe_query.commands.entry import Command
from kazoe_query.commands.options import OPTIONS

__all__ = ["COMMANDS", "OPTIONS", "VERBS", "Command", "option_values"]

COMMANDS = (
    search.COMMANDS | analysis.COMMANDS | topics.COMMANDS | figures.COMMANDS | corpus.COMMANDS
)
COMMANDS["ask"] = ask_command(COMMANDS.values())

VERBS = tuple(dict.fromkeys(name.split()[0] for name in COMMANDS))


def option_values(command: str, option: str) -> tuple[str, ...]:
    """The values of an option that the language itself knows."""
    return COMMANDS[command].sorts if option == "sort" else OPTIONS[option].values
