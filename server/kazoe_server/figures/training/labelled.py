"""The format of labelled articles, which docs/graphs.md describes."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from kazoe_query.errors import KazoeError
from kazoe_query.fold import fold
from kazoe_server.text.period import Period, days, months

_MARK = re.compile(
    r"\{(?P<named>[a-z]) (?P<name>[^{}]+)\}"
    r"|\[(?P<valued>[a-z]) (?P<value>[^\[\]]+?) (?P<period>\?|[0-9.-]{4,})(?P<minus> -)?\]"
)


class Label(NamedTuple):
    start: int
    end: int
    statistic: str
    period: Period | None = None
    negative: bool = False


class Labelled(NamedTuple):
    field: str
    """The file's name. Cross-validation holds out whole files."""
    day: date
    title: str
    body: str
    names: list[Label]
    levels: list[Label]


def read_labelled(path: Path) -> Iterator[Labelled]:
    for block in re.split(r"^# ", fold(path.read_text("utf-8")), flags=re.MULTILINE)[1:]:
        try:
            yield _read_article(path.stem, block)
        except (KeyError, ValueError) as error:
            heading = block.partition("\n")[0]
            raise KazoeError(f"{path}: a label is wrong under {heading!r}: {error}") from error


def _read_article(field: str, block: str) -> Labelled:
    heading, *lines = block.strip().split("\n")
    day, _, title = heading.partition(" ")
    statistics = {line[2]: line[4:] for line in lines if line.startswith("= ")}
    marked = "\n".join([title, *(line for line in lines if not line.startswith("= "))])
    text, at, names, levels = "", 0, [], []
    for mark in _MARK.finditer(marked):
        text += marked[at : mark.start()]
        start, at = len(text), mark.end()
        text += mark["name"] or mark["value"]
        if mark["name"]:
            names.append(Label(start, len(text), statistics[mark["named"]]))
        else:
            period, negative = _read_period(mark["period"]), bool(mark["minus"])
            levels.append(Label(start, len(text), statistics[mark["valued"]], period, negative))
    title, _, body = (text + marked[at:]).partition("\n")
    return Labelled(field, date.fromisoformat(day), title, body, names, levels)


def _read_period(text: str) -> Period | None:
    if text == "?":
        return None
    ends = []
    for end in text.split(".."):
        match [int(part) for part in end.split("-")]:
            case [year]:
                ends.append(months(year, 1, 12))
            case [year, month]:
                ends.append(months(year, month))
            case _:
                ends.append(days(date.fromisoformat(end)))
    return Period(ends[0].start, ends[-1].end)
