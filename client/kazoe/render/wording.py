"""Numbers, periods and values as people write them."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date, timedelta
from typing import Any

from kazoe.render.headings import heading
from kazoe_query.language import _, current_language, ngettext, translatable

DEMO_NOTE = translatable(
    "This is the demo corpus: model-written sample text, not real news. "
    "To use your own articles: kazoe index FILE"
)


_COUNTED: dict[str, Callable[[int], str]] = {
    "article": lambda count: ngettext("{count:,} article", "{count:,} articles", count),
    "hit": lambda count: ngettext("{count:,} hit", "{count:,} hits", count),
    "phase": lambda count: ngettext("{count:,} phase", "{count:,} phases", count),
    "point": lambda count: ngettext("{count:,} point", "{count:,} points", count),
    "row": lambda count: ngettext("{count:,} row", "{count:,} rows", count),
    "value": lambda count: ngettext("{count:,} value", "{count:,} values", count),
    "day": lambda count: ngettext("{count:,} day", "{count:,} days", count),
    "week": lambda count: ngettext("{count:,} week", "{count:,} weeks", count),
    "month": lambda count: ngettext("{count:,} month", "{count:,} months", count),
    "quarter": lambda count: ngettext("{count:,} quarter", "{count:,} quarters", count),
    "year": lambda count: ngettext("{count:,} year", "{count:,} years", count),
    "fiscal": lambda count: ngettext("{count:,} year", "{count:,} years", count),
}


def counted(count: int, noun: str) -> str:
    """As in "3 articles": a noun phrase, to stand alone or in a named place of a sentence."""
    return _COUNTED[noun](count).format(count=count)


def listing(names: Iterable[str]) -> str:
    # Translators: what parts the items of a list.
    return _(", ").join(names)


def figure(value: float) -> str:
    """With every digit. Large whole numbers are written as the news writes them: 1億5204万."""
    if not 1e5 <= abs(value) < 1e16 or value % 1:
        return f"{value + 0:,.15g}"
    groups = (abs(int(value)) // 10 ** (4 * power) % 10_000 for power in (3, 2, 1, 0))
    units = zip(groups, ("兆", "億", "万", ""), strict=True)
    return "-" * (value < 0) + "".join(f"{group}{unit}" for group, unit in units if group)


def amount(point: Mapping[str, Any]) -> str:
    return f"{figure(point['value'])}{point['unit'] or ''}"


def range_name(row: Mapping[str, Any]) -> str:
    """As in 20..29. An end below 10,000 has no comma, which would look wrong in a year."""

    def spelled(end: float) -> str:
        return figure(end) if abs(end) >= 10_000 else figure(end).replace(",", "")

    return "..".join(map(spelled, dict.fromkeys((row["low"], row["high"]))))


def moment(article: Mapping[str, Any]) -> str:
    """An article's date, with its time if it has one."""
    return f"{article['date'] or _('undated')} {article.get('time') or ''}".rstrip()


def period(start: str | None, end: str | None) -> str:
    """The shortest name of the days from `start` to `end`."""
    if not start:
        return ""
    first, last = _coarsest_ends(start, end or start)
    return "..".join("-".join(parts) for parts in (first, last) if parts)


def period_in_words(start: str | None, end: str | None = None) -> str:
    """The same for a sentence, where Japanese has 2006年1月16日〜28日 and 2019年度."""
    if not start or current_language() != "ja":
        return period(start, end)
    first, last = _coarsest_ends(start, end or start)
    if first[1:] == ["04"] and last == [f"{int(first[0]) + 1:04}", "03"]:
        return f"{first[0]}年度"
    if len(last) == 2 < len(first) and last[0] == first[1]:
        last = last[1:]
    units = "年月日"[: len(first)]
    return "〜".join(
        "".join(
            f"{int(part)}{unit}" for part, unit in zip(parts, units[-len(parts) :], strict=True)
        )
        for parts in (first, last)
        if parts
    )


def _coarsest_ends(start: str, end: str) -> tuple[list[str], list[str]]:
    """As years, months or days. The last leaves out the first's year, and is empty if equal."""
    first, last = start.split("-"), end.split("-")
    if start != end and start.endswith("-01") and _ends_a_month(end):
        kept = 1 if (first[1], last[1]) == ("01", "12") else 2
        first, last = first[:kept], last[:kept]
    if first == last:
        return first, []
    return first, last[1:] if first[0] == last[0] else last


def ordinal(day: str) -> int:
    """Of a day, or of the first day of a month or year."""
    return date.fromisoformat(f"{day}-01-01"[:10]).toordinal()


def described(value: Any) -> str:
    """Any value of a row or of `meta`, on one line."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, Mapping):
        return ", ".join(f"{heading(name)} {described(each)}" for name, each in value.items())
    if isinstance(value, list):
        nested = any(isinstance(each, Mapping | list) for each in value)
        return ("; " if nested else ", ").join(map(described, value))
    return str(value)


def total_sentence(total: Mapping[str, Any]) -> str:
    """Of the row of a `count`."""
    if "hits" not in total:
        return _("Found {articles}.").format(articles=counted(total["articles"], "article"))
    hits = counted(total["hits"], "hit")
    if "articles" not in total:
        return _("Found {hits}.").format(hits=hits)
    articles = counted(total["articles"], "article")
    return _("Found {hits} in {articles}.").format(hits=hits, articles=articles)


def change_sentence(point: Mapping[str, Any], previous: Mapping[str, Any] | None) -> str:
    """A figure against the one before it, which may be years older."""
    name = point["series"]
    if point["name"] not in name:
        name = _("{name} ({series})").format(name=point["name"], series=name)
    when = period_in_words(point["start"], point["end"])
    places = {"name": name, "value": amount(point), "period": when}
    if previous is None:
        return _("{name} was {value} in {period}.").format(**places)
    if previous["value"] == point["value"]:
        return _("{name} was {value} in {period}, unchanged.").format(**places)
    size = figure(float(f"{abs(point['value'] - previous['value']):.12g}"))
    if point["unit"] == "%":
        change = _("{size} points").format(size=size)
    else:
        change = f"{size}{point['unit'] or ''}"
    if point["value"] > previous["value"]:
        sentence = _("{name} was {value} in {period}, up {change} from {previous} in {then}.")
    else:
        sentence = _("{name} was {value} in {period}, down {change} from {previous} in {then}.")
    then = period_in_words(previous["start"], previous["end"])
    return sentence.format(change=change, previous=amount(previous), then=then, **places)


def joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def _ends_a_month(day: str) -> bool:
    return day == "9999-12-31" or (date.fromisoformat(day) + timedelta(days=1)).day == 1
