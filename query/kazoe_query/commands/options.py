"""The options that commands take."""

from typing import NamedTuple


class Option(NamedTuple):
    summary: str
    example: str
    values: tuple[str, ...] = ()
    """Empty where the value is free, or depends on the command."""


OPTIONS = {
    "since": Option("From this year, month or day on.", "since:2006-01"),
    "until": Option("Up to and including this year, month or day.", "until:2006"),
    "source": Option("Only this outlet; repeat it for several.", "source:NAME"),
    "in": Option("Only the title, or only the body.", "in:title", ("title", "body")),
    "limit": Option("At most this many rows, or `limit:all`.", "limit:50"),
    "sort": Option("The order of the rows.", "sort:date"),
    "by": Option(
        "A row a period or outlet.", "by:month", ("day", "week", "month", "year", "source")
    ),
    "only": Option("Skip counting articles, which is faster.", "only:hits", ("hits",)),
    "column": Option("The column of the series file to use.", "column:volume"),
}
