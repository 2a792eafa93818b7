"""Judgements: which labelled statistics answer a typed name."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from training.figures.corpora import HERE
from training.figures.labels import Labelled

JUDGEMENTS = HERE / "judgements.jsonl"


class Judgement(NamedTuple):
    """Statistics go by their ids."""

    name: str
    right: list[str]
    optional: list[str]
    wrong: list[str]

    @property
    def verdicts(self) -> tuple[list[str], ...]:
        return self.right, self.optional, self.wrong

    @property
    def settled(self) -> set[str]:
        return {*self.right, *self.optional, *self.wrong}


def read_judgements(path: Path = JUDGEMENTS) -> list[Judgement]:
    return [Judgement(**json.loads(line)) for line in path.read_text("utf-8").splitlines()]


def write_judgements(judgements: Iterable[Judgement], path: Path = JUDGEMENTS) -> None:
    with path.open("w", encoding="utf-8") as file:
        for one in judgements:
            print(json.dumps(one._asdict(), ensure_ascii=False, separators=(",", ":")), file=file)


def find_namesakes(articles: Sequence[Labelled]) -> dict[str, list[str]]:
    """For each statistic, those with the same usual name and basis, itself among them."""
    by_name: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for labelled in articles:
        for statistic in labelled.statistics:
            if statistic.names:
                by_name[statistic.names[0], *statistic.basis].append(statistic.id)
    return {one: alike for alike in by_name.values() for one in alike}


def with_namesakes(judgement: Judgement, namesakes: dict[str, list[str]]) -> Judgement:
    """A verdict also holds for the namesakes that the judge was not shown."""
    settled = judgement.settled
    verdicts = []
    for statistics in judgement.verdicts:
        more = {other for one in statistics for other in namesakes.get(one, ())} - settled
        verdicts.append([*statistics, *sorted(more)])
        settled |= more
    return Judgement(judgement.name, *verdicts)
