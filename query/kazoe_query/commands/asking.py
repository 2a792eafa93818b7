"""The command that takes a question in place of a query."""

from collections.abc import Iterable

from kazoe_query.commands.entry import Command
from kazoe_query.commands.options import OPTIONS
from kazoe_query.language import translatable


def ask_command(others: Iterable[Command]) -> Command:
    """It may mean any of the others, so it takes whatever they take."""
    return Command(
        summary=translatable("Turn a question in Japanese or English into a query, and run it."),
        handler="ask.ask",
        argument="text",
        placeholder="QUESTION",
        options=tuple(OPTIONS),
        examples=("ask 内閣支持率の推移", "ask ライブドアの記事は何件？", "ask 20歳から40歳の"),
        sorts=tuple(dict.fromkeys(sort for command in others for sort in command.sorts)),
        may_be_slow=True,
        row="a row of the query that was meant",
        page="asking",
    )
