"""Numbers, periods and values as people write them."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

DEMO_NOTE = (
    "This is the demo corpus: model-written sample text, not real news. "
    "To use your own articles: kazoe index FILE"
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(value: float) -> str:
    """With every digit. Large whole numbers are written as the news writes them: 1億5204万."""
    if not 1e5 <= abs(value) < 1e16 or value % 1:
        return f"{value + 0:,.15g}"
    groups = (abs(int(value)) // 10 ** (4 * power) % 10_000 for power in (3, 2, 1, 0))
    units = zip(groups, ("兆", "億", "万", ""), strict=True)
    return "-" * (value < 0) + "".join(f"{group}{unit}" for group, unit in units if group)


def period(start: str | None, end: str | None) -> str:
    """The shortest name of the days from `start` to `end`."""
    if not start or not end or start == end:
        return start or ""
    if start.endswith("-01") and (end == "9999-12-31" or _day_after(end).day == 1):
        if start.endswith("-01-01") and end.endswith("-12-31"):
            start, end = start[:4], end[:4]
        else:
            start, end = start[:7], end[:7]
    if start == end:
        return start
    return f"{start}..{end[5:] if len(end) > 4 and start[:4] == end[:4] else end}"


def ordinal(day: str) -> int:
    """Of a day, or of the first day of a month or year."""
    return date.fromisoformat(f"{day}-01-01"[:10]).toordinal()


def last_ordinal(name: str, by: str | None) -> int:
    """Of the last day of a period of `count by:`."""
    first = date.fromordinal(ordinal(name))
    if by == "year" or (by == "month" and first.month == 12):
        return date(first.year, 12, 31).toordinal()
    if by == "month":
        return first.replace(month=first.month + 1).toordinal() - 1
    return min(first.toordinal() + (6 if by == "week" else 0), date.max.toordinal())


def described(value: Any) -> str:
    """Any value of a row or of `meta`, on one line."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    if isinstance(value, Mapping):
        return ", ".join(f"{spaced(name)} {described(each)}" for name, each in value.items())
    if isinstance(value, list):
        nested = any(isinstance(each, Mapping | list) for each in value)
        return ("; " if nested else ", ").join(map(described, value))
    return str(value)


def joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def spaced(field: str) -> str:
    return field.replace("_", " ")


def _day_after(day: str) -> date:
    return date.fromisoformat(day) + timedelta(days=1)
