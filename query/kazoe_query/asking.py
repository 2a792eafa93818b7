"""How a line that begins with no command travels to the server."""

from kazoe_query.lexer import quote


def ask_query(line: str, last_query: str | None = None) -> str:
    """The line comes last, so that an unclosed quote in it swallows nothing."""
    return f"ask after:{quote(last_query)} {line}" if last_query else f"ask {line}"
