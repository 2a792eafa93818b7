"""The points of a graph, sorted into series and charts. The terminal and exports agree on these."""

from typing import NamedTuple

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import grouped
from kazoe_query.fold import fold_characters
from kazoe_query.numerals import scan_numbers

OWN_LOOKS = len(styles.PALETTE) - 1
"""So many series have a colour and a marker of their own. The smaller ones share the last."""


class Series(NamedTuple):
    name: str
    unit: str
    look: int
    """An index into the palette and the markers."""
    points: list[Row]


def charts_of(points: list[Row]) -> dict[str, list[Series]]:
    """By unit, since one axis cannot show yen and percent."""
    groups = [
        group
        for named in grouped(points, "series").values()
        for group in grouped(named, "unit").values()
    ]
    groups.sort(key=len, reverse=True)
    charts: dict[str, list[Series]] = {}
    for rank, group in enumerate(groups):
        unit = group[0]["unit"] or ""
        in_order = sorted(group, key=lambda point: (point["start"], point["end"]))
        charts.setdefault(unit, []).append(
            Series(group[0]["series"], unit, min(rank, OWN_LOOKS), in_order)
        )
    return charts


def value_span(point: Row) -> tuple[int, int]:
    """Where the sentence gives the value; empty if it does not do so in one number."""
    numbers = list(scan_numbers(fold_characters(point["sentence"])))
    for wanted in (point["value"], abs(point["value"]), int(point["value"])):
        for start, end, value in numbers:
            if value == wanted:
                return start, end
    return 0, 0
