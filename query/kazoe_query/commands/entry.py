"""What the command table says of one command."""

from typing import Literal, NamedTuple

Argument = Literal["none", "pattern", "term", "text", "optional text", "id and pattern"]

ARTICLE_FILTERS = ("since", "until", "source")
TEXT_OPTIONS = (*ARTICLE_FILTERS, "in", "limit")


class Command(NamedTuple):
    summary: str
    handler: str
    """The function that answers it, as `module.function` within `kazoe_server.commands`."""
    argument: Argument = "none"
    placeholder: str = ""
    options: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    """Each of them runs on the demo corpus."""
    sorts: tuple[str, ...] = ()
    """The first is the default."""
    default_limit: int | None = None
    writes: bool = False
    """Whether it changes the user's data."""
