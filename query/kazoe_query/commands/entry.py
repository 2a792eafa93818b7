"""What the command table says of one command."""

from typing import Literal, NamedTuple

Argument = Literal[
    "none",
    "pattern",
    "optional pattern",
    "patterns",  # one or more, parted by a comma and a space
    "optional patterns",
    "term",
    "text",
    "optional text",
    "id and pattern",
    "name and range",  # the range is optional
]
OPTIONAL_ARGUMENTS = ("none", "optional pattern", "optional patterns", "optional text")

Cost = Literal["instant", "by hits", "heavy"]

Lookup = Literal[
    "pattern", "statistic", "topic", "watch", "series", "source", "key", "field", "field value"
]
"""What the corpus can offer to complete a word."""

ARTICLE_FILTERS = ("since", "until", "source", "where", "today")
CORRECTION_FIELDS = "kind key value"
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
    cost: Cost = "heavy"
    """A heavy command runs in a worker; one that costs by hits does so unless it has few."""
    may_be_slow: bool = False
    """It may run for seconds, and so is kept out of the workers reserved for quick ones."""
    row: str = ""
    """What one row is, for the reference: "a hit"."""
    fields: str = ""
    """The fields that every row has, parted by spaces."""
    other_fields: str = ""
    """The fields that rows have only with some arguments or options."""
    page: str = ""
    """The page of the manual that explains it: "topics" for docs/topics.md."""
    lookup: Lookup | None = None
    """What completes an argument, if not the usual continuations of a pattern."""


def correcting(summary: str, handler: str, page: str, placeholder: str) -> Command:
    """A command that makes one of the user's corrections, and gives it as its row."""
    return Command(
        summary=summary,
        handler=handler,
        row="a correction",
        fields=CORRECTION_FIELDS,
        page=page,
        argument="text",
        placeholder=placeholder,
        writes=True,
    )


def taking_back(summary: str, handler: str, page: str, placeholder: str) -> Command:
    return correcting(summary, handler, page, placeholder)._replace(row="", fields="")
