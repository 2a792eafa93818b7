"""Sheets for judging names, and their answers as judgements. GUIDE.md says how to answer one."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from training.figures.judgements import (
    JUDGEMENTS,
    Judgement,
    find_namesakes,
    read_judgements,
    with_namesakes,
    write_judgements,
)
from training.figures.labels import Labelled, Statistic

from kazoe_server.figures.graphs.candidates import SearchableTable
from kazoe_server.figures.graphs.matching import Matcher
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.figures.record import Figure
from kazoe_server.figures.table import columns_of
from kazoe_server.text.morphology import morphology

_MOST_SHOWN = 12
_WORTH_JUDGING = 0.06  # confidence
_ANSWER = re.compile(r"^@(\d+) *(?:R([\d ]*))?\|? *(?:O([\d ]*))?$", re.MULTILINE)


class Case(NamedTuple):
    """A name, and the statistics that nobody has judged for it, each with its unit."""

    name: str
    statistics: list[tuple[Statistic, str]]


def open_cases(
    names: Iterable[str], articles: Sequence[Labelled], figures: list[Figure], matcher: Matcher
) -> Iterator[Case]:
    """Those that the matcher likes best. A figure's key is its article's place in `articles`."""
    tables, namesakes = [SearchableTable(columns_of(figures))], find_namesakes(articles)
    judged = {one.name: one for one in read_judgements()}
    for name in names:
        settled = with_namesakes(judged[name], namesakes).settled if name in judged else set()
        matches = matcher.matches(parse_question(name, morphology()), tables).matches
        shown = []
        for match in sorted(matches, key=lambda one: -one.confidence):
            if match.confidence < _WORTH_JUDGING or len(shown) == _MOST_SHOWN:
                break
            label = articles[match.figure.key].label_at(*match.figure.span)
            statistic = label and label.statistic
            if statistic and statistic.id not in settled and name not in statistic.names:
                settled.update(namesakes.get(statistic.id, [statistic.id]))
                shown.append((statistic, match.figure.unit))
        if shown:
            yield Case(name, shown)


def write_name_sheet(cases: Sequence[Case], path: Path) -> None:
    """Beside the sheet goes its key, with the ids of the statistics."""
    lines = []
    for number, case in enumerate(cases, 1):
        lines.append(f"@{number} {case.name}")
        lines += [f"{at} {_described(*one)}" for at, one in enumerate(case.statistics, 1)]
    path.write_text("\n".join(lines), encoding="utf-8")
    key = [(case.name, [statistic.id for statistic, _unit in case.statistics]) for case in cases]
    path.with_suffix(".json").write_text(json.dumps(key), encoding="utf-8")


def _described(statistic: Statistic, unit: str) -> str:
    parts = statistic.parts | {"basis": statistic.basis}
    cells = [f"{part[0].upper()} {' '.join(words)}" for part, words in parts.items() if words]
    return "|".join([*statistic.names[:1], *cells, unit])


def add_verdicts(sheet: Path, answers: Path, path: Path = JUDGEMENTS) -> None:
    key = json.loads(sheet.with_suffix(".json").read_text(encoding="utf-8"))
    judged = {one.name: one for one in read_judgements(path)}
    for number, right, optional in _ANSWER.findall(answers.read_text(encoding="utf-8")):
        name, statistics = key[int(number) - 1]
        judgement = judged.setdefault(name, Judgement(name, [], [], []))
        verdicts = dict.fromkeys(optional.split(), judgement.optional)
        verdicts |= dict.fromkeys(right.split(), judgement.right)
        for at, statistic in enumerate(statistics, 1):
            verdicts.get(str(at), judgement.wrong).append(statistic)
    write_judgements(judged.values(), path)
