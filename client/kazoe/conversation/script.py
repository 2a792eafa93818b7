"""Lines that are answered one after another, as by `kazoe query` and in an editor's query file."""

from kazoe.conversation.requests import understood
from kazoe.render.answer import Answer
from kazoe_query.commands import COMMANDS
from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.lexer import tokenize


class Script:
    """It remembers the last query, so that a line such as 月別に can refine it."""

    def __init__(self) -> None:
        self.last_query: str | None = None

    def query_for(self, text: str) -> str:
        """What to send for a line, which may also be a question or `run NAME`."""
        action, argument = _request(text, self.last_query)
        if action == "run":
            # Importing what finds the user's folders takes as long as a whole query.
            from kazoe.conversation.saved import query_to_run

            return query_to_run(argument)
        return argument

    def note(self, answer: Answer) -> None:
        if is_refinable(answer.query.command):
            self.last_query = answer.lasting_query


def check_line(text: str) -> None:
    """Raises `QueryError` for what is wrong whatever query comes before it."""
    tokens = tokenize(text)
    if not all(token.kind == "option" for token in tokens):
        _request(text, None)


def is_refinable(command: str) -> bool:
    return command not in ("show", "status") and not COMMANDS[command].writes


def _request(text: str, last_query: str | None) -> tuple[str, str]:
    action, argument, _guess = understood(text, last_query)
    if action not in ("query", "run"):
        message = _("This works only in the REPL. To search for it, put search before it.")
        raise QueryError(message, (0, len(text)), f"search {text.strip()}")
    return action, argument
