"""The options that commands take."""

from typing import NamedTuple

from kazoe_query.language import translatable

PERIOD_KEYS = ("day", "week", "month", "quarter", "year", "fiscal")
"""The keys of `by:` that divide time. Any other is `source` or a field's name."""
_RELATIVE_PERIODS = ("今日", "昨日", "先週", "今月", "先月", "今年", "去年", "今年度", "7d", "30d")


class Option(NamedTuple):
    summary: str
    example: str
    values: tuple[str, ...] = ()
    """Those that completion offers without asking the corpus."""
    repeats: bool = False
    """Whether several add up. Otherwise the last one counts."""


OPTIONS = {
    "since": Option(translatable("From this period on."), "since:2006-01", _RELATIVE_PERIODS),
    "until": Option(
        translatable("Up to and including this period."), "until:2006", _RELATIVE_PERIODS
    ),
    "today": Option(translatable("The day that 先月 and 7d count from."), "today:2006-02-15"),
    "source": Option(
        translatable("Only this outlet; repeat it for several."), "source:NAME", repeats=True
    ),
    "where": Option(
        translatable("Only articles with this value in a field."), "where:地域=沖縄", repeats=True
    ),
    "in": Option(translatable("Only the title, or only the body."), "in:title", ("title", "body")),
    "as": Option(translatable("Whole words, in any inflection or spelling."), "as:word", ("word",)),
    "limit": Option(translatable("At most this many rows, or `limit:all`."), "limit:50", ("all",)),
    "sort": Option(translatable("The order of the rows."), "sort:date"),
    "by": Option(
        translatable("A row for each period, outlet or value of a field; two keys make a table."),
        "by:month",
        (*PERIOD_KEYS, "source"),
    ),
    "vs": Option(translatable("The period to compare with."), "vs:2005", _RELATIVE_PERIODS),
    "only": Option(
        translatable("Skip counting articles, which is faster."), "only:hits", ("hits",)
    ),
    "column": Option(translatable("The column of the series file to use."), "column:volume"),
    "series": Option(
        translatable("Only this line of a graph, or a series to lay over a count; repeatable."),
        "series:NAME",
        repeats=True,
    ),
    "topic": Option(
        translatable("Only the articles of this topic; repeat it for several."),
        "topic:ID",
        repeats=True,
    ),
    "confidence": Option(
        translatable("Only figures at least this sure, from 0 to 1, or `confidence:all`."),
        "confidence:0.8",
        ("all",),
    ),
    "after": Option(translatable("The query that a question follows."), 'after:"count 地震"'),
}
