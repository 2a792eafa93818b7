"""The labels: for each article, what every quantity is. They hold offsets, and none of its text."""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from training.figures.corpora import HERE, read_corpus, whole_text

from kazoe_query.time.period import Period, days, months
from kazoe_server.figures.record import KINDS, PARTS
from kazoe_server.store.article import Article

LABELS = HERE / "labels"
SECOND_OPINION = ".second"
"""Ends the name of a file that labels some articles again, to measure agreement."""


class Statistic(NamedTuple):
    id: str
    """The article's id and the offset of its first level."""
    parts: dict[str, list[str]]
    basis: list[str]
    names: list[str]
    """What an analyst would type."""


class Label(NamedTuple):
    start: int
    end: int
    kind: str
    statistic: Statistic | None = None
    period: Period | None = None
    is_negative: bool = False


class Labelled(NamedTuple):
    article: Article
    """Its source is the name of its corpus."""
    statistics: list[Statistic]
    labels: list[Label]

    def label_at(self, start: int, end: int) -> Label | None:
        return next((one for one in self.labels if one.start < end and start < one.end), None)


def is_blind(article: Article) -> bool:
    """Nothing is trained or tuned on the last half year of broadcast news."""
    return article.source == "nhk" and str(article.date) >= "2017-07-01"


def read_labels(corpora: Path) -> list[Labelled]:
    paths = [path for path in sorted(LABELS.glob("*.jsonl")) if SECOND_OPINION not in path.name]
    return [labelled for path in paths for labelled in read_label_file(path, corpora)]


def read_label_file(path: Path, corpora: Path) -> Iterator[Labelled]:
    articles = read_corpus(corpora, path.stem.removesuffix(SECOND_OPINION))
    for line in path.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        yield _labelled(row, articles[row["article"]])


def _labelled(row: dict[str, Any], article: Article) -> Labelled:
    text = whole_text(article)
    statistics = []
    labels = [Label(start, end, kind) for kind in KINDS for start, end in row.get(kind, [])]
    for one in row["statistics"]:
        statistic = Statistic(
            id=f"{article.id}:{one['levels'][0][0]}",
            parts={part: [text[start:end] for start, end in one.get(part, [])] for part in PARTS},
            basis=one.get("basis", []),
            names=one["names"],
        )
        statistics.append(statistic)
        labels += [
            Label(start, end, "level", statistic, _period(period), is_negative=bool(sign))
            for start, end, period, *sign in one["levels"]
        ]
    return Labelled(article, statistics, sorted(labels, key=lambda label: label.start))


def _period(written: str) -> Period | None:
    """None for `?`, and for a day that does not exist."""
    try:
        ends = [_calendar_unit(*map(int, end.split("-"))) for end in written.split("..")]
    except ValueError:
        return None
    return Period(ends[0].start, ends[-1].end) if ends[0].start <= ends[-1].end else None


def _calendar_unit(year: int, month: int = 0, day: int = 0) -> Period:
    if day:
        return days(date(year, month, day))
    return months(year, month) if month else months(year, 1, 12)
