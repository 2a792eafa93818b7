"""Fits the matcher on figures as a half-trained reader gives them, mistakes and all."""

import json
import logging
import random
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from training.figures.corpora import HERE
from training.figures.examples import period_fit
from training.figures.labels import Label, Labelled, Statistic
from training.figures.lexicon import (
    Naming,
    count_lexicon,
    judged_namings,
    labelled_namings,
    written_namings,
)
from training.figures.matcher import Committee, Scorer

from kazoe_server.figures.graphs.candidates import SearchableTable, find_candidates
from kazoe_server.figures.graphs.evidence import Evidence, among, gather_evidence
from kazoe_server.figures.graphs.lexicon import Lexicon
from kazoe_server.figures.graphs.matching import NETWORK
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.figures.graphs.requirements import meets_requirements
from kazoe_server.figures.record import Figure
from kazoe_server.figures.table import columns_of
from kazoe_server.figures.vocabulary import Vocabulary
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology

JUDGEMENTS = HERE / "judgements.jsonl"
_SCORERS = 3
_EPOCHS = 6
_OWN_NAMES = 1800
_LEXICON_FOLDS = 6
_MOST_CANDIDATES = 80
_NAMES_A_STEP = 6
_ABSENT_SHARE = 0.2
_OPTIONAL_WEIGHT = 0.3
_UNJUDGED_WEIGHT = 0.4


class Judgement(NamedTuple):
    """Which statistics answer a name, by their ids."""

    name: str
    right: list[str]
    optional: list[str]
    wrong: list[str]


class Lesson(NamedTuple):
    name: str
    rows: Array
    """Which figures the candidates are."""
    evidence: Evidence
    answers: Array
    weights: Array
    is_absent: Array
    """The candidates that are left if the articles that have the statistic are taken away."""


def read_judgements(path: Path = JUDGEMENTS) -> list[Judgement]:
    return [Judgement(**json.loads(line)) for line in path.read_text("utf-8").splitlines()]


def fit_matcher(
    articles: Sequence[Labelled], figures: Sequence[Figure], vocabulary: Vocabulary, folder: Path
) -> None:
    """A figure's key is the place of its article in `articles`."""
    lessons = list(make_lessons(articles, figures, vocabulary))
    logging.info("%d names, %d candidates", len(lessons), sum(len(one.rows) for one in lessons))
    committee = Committee([train_scorer(lessons, seed) for seed in range(_SCORERS)])
    count_lexicon(all_namings(articles, read_judgements())).save(folder)
    _export(committee, lessons[0].evidence, folder / NETWORK)


def make_lessons(
    articles: Sequence[Labelled], figures: Sequence[Figure], vocabulary: Vocabulary
) -> Iterator[Lesson]:
    table = SearchableTable(columns_of(figures))
    labels = [articles[one.key].label_at(*one.span) for one in figures]
    named: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for labelled in articles:
        for statistic in labelled.statistics:
            for name in statistic.names:
                named[name].append((labelled.article.id, statistic.id))
    judgements = read_judgements()
    own = _own_names(articles, {one.name for one in judgements})
    folds = {name: _fold_of(min(origins)[0]) for name, origins in named.items()}
    for fold in range(_LEXICON_FOLDS):
        # A lexicon that had counted a name's own article or judgement would make it look too easy.
        is_held_out = partial(_is_in_fold, folds=folds, fold=fold)
        namings = all_namings(articles, filterfalse(is_held_out, judgements))
        lexicon = count_lexicon(one for one in namings if _fold_of(one.origin) != fold)
        for judgement in filter(is_held_out, [*judgements, *own]):
            right = [*judgement.right, *(statistic for _, statistic in named[judgement.name])]
            for one in _with_breakdown(judgement._replace(right=right)):
                yield from _lesson(one, table, figures, labels, lexicon, vocabulary)


def all_namings(articles: Sequence[Labelled], judgements: Iterable[Judgement]) -> Iterator[Naming]:
    statistics = {one.id: (it.article.id, one) for it in articles for one in it.statistics}
    yield from written_namings()
    for labelled in articles:
        yield from labelled_namings(labelled)
    for name, right, _optional, _wrong in judgements:
        yield from judged_namings(name, (statistics[one] for one in right if one in statistics))


def _is_in_fold(judgement: Judgement, folds: dict[str, int], fold: int) -> bool:
    return folds.get(judgement.name, _fold_of(judgement.name)) == fold


def _with_breakdown(judgement: Judgement) -> Iterator[Judgement]:
    """Asked for by its parts, a statistic's optional figures are the right ones."""
    yield judgement
    if len(judgement.optional) > 2 and "別" not in judgement.name:
        right = [*judgement.right, *judgement.optional]
        yield judgement._replace(name=f"種類別の{judgement.name}", right=right, optional=[])


def _own_names(articles: Sequence[Labelled], judged: set[str]) -> list[Judgement]:
    """Names that nobody judged. The other statistics of their own article are wrong for them."""
    judgements = {
        name: Judgement(
            name, [], [], [other.id for other in labelled.statistics if not _is_part(other, one)]
        )
        for labelled in articles
        if len(labelled.statistics) > 2
        for one in labelled.statistics
        for name in one.names
        if name not in judged
    }
    return random.Random(0).sample(list(judgements.values()), min(_OWN_NAMES, len(judgements)))


def _is_part(statistic: Statistic, whole: Statistic) -> bool:
    """A subgroup or region of the other, which only a judge can call optional or wrong."""
    is_alike = all(statistic.parts[part] == whole.parts[part] for part in ("measure", "owner"))
    return (
        is_alike
        and not (whole.parts["group"] and statistic.parts["group"])
        and not (whole.parts["place"] and statistic.parts["place"] != whole.parts["place"])
    )


def _fold_of(origin: str) -> int:
    return crc32(origin.encode()) // 7 % _LEXICON_FOLDS


def _lesson(
    judgement: Judgement,
    table: SearchableTable,
    figures: Sequence[Figure],
    labels: Sequence[Label | None],
    lexicon: Lexicon,
    vocabulary: Vocabulary,
) -> Iterator[Lesson]:
    question = parse_question(judgement.name, morphology())
    grades = dict.fromkeys(judgement.wrong, "wrong") | dict.fromkeys(judgement.optional, "optional")
    grades |= dict.fromkeys(judgement.right, "right")
    # Where most of those that were judged are right, the others may well be too.
    is_general = len(judgement.right) + len(judgement.optional) > max(len(judgement.wrong) / 2, 7)
    for found in find_candidates(question, [table], lexicon):
        taught = np.array(
            [_target(figures[row], labels[row], grades, is_general) for row in found.rows]
        )
        priorities = taught[:, 1] + np.random.default_rng(0).random(len(taught)) * 0.9
        chosen = np.sort(np.argsort(-priorities)[:_MOST_CANDIDATES])
        rows, (answers, weights) = found.rows[chosen], taught[chosen].T.astype(np.float32)
        chosen_ones = found._replace(rows=rows)
        evidence = gather_evidence(question, [chosen_ones], lexicon, vocabulary)
        possible = meets_requirements(question, [chosen_ones], evidence)
        if not weights[possible].any():
            continue
        evidence = among(evidence, possible)
        rows, answers, weights = rows[possible], answers[possible], weights[possible]
        keys = table.columns["key"][rows]
        has_it = [_grade(labels[row], grades) in ("right", "optional") for row in rows]
        is_absent = ~np.isin(keys, keys[has_it]) & (not is_general)
        yield Lesson(judgement.name, rows, evidence, answers, weights, is_absent)


def _grade(label: Label | None, grades: dict[str, str]) -> str | None:
    return grades.get(label.statistic.id) if label and label.statistic else None


def _target(
    figure: Figure, label: Label | None, grades: dict[str, str], is_general: bool
) -> tuple[float, float]:
    """Whether the figure is a right point, and how much that answer counts."""
    grade = _grade(label, grades)
    if label and label.statistic is None:
        return 0.0, 0.5 if label.kind == "threshold" else 1.0
    if label is None or grade is None:
        return 0.0, 0.0 if is_general or label is None else _UNJUDGED_WEIGHT
    if grade == "wrong":
        return 0.0, 1.0
    parts = label.statistic.parts
    if (
        grade == "optional"
        and (parts["group"] or parts["place"])
        and not (figure.group or figure.place)
    ):
        return 0.0, 1.0  # with its part unread, it would be drawn as the whole
    is_timely = label.period is not None and period_fit(figure.period, label.period) > 0
    return float(is_timely), 1.0 if grade == "right" else _OPTIONAL_WEIGHT


def train_scorer(lessons: list[Lesson], seed: int) -> Scorer:
    torch.manual_seed(seed)
    shuffler = random.Random(seed)
    plan = [one for _ in range(_EPOCHS) for one in shuffler.sample(lessons, len(lessons))]
    scorer = Scorer(lessons[0].evidence)
    optimizer = torch.optim.AdamW(scorer.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 8e-3, total_steps=len(plan) // _NAMES_A_STEP + 1, pct_start=0.1
    )
    for step, lesson in enumerate(plan, 1):
        evidence, answers, weights = lesson.evidence, lesson.answers, lesson.weights
        if shuffler.random() < _ABSENT_SHARE and lesson.is_absent.any():
            kept = lesson.is_absent
            evidence, answers, weights = among(evidence, kept), answers[kept], weights[kept]
        # Each name counts about alike, however many figures it has.
        weights = weights / np.sqrt(1 + answers @ weights)
        loss = sum(
            binary_cross_entropy_with_logits(
                logits, torch.from_numpy(answers), torch.from_numpy(weights), reduction="sum"
            )
            for logits in scorer(Evidence(*map(torch.from_numpy, evidence)))
        )
        loss.backward()
        if step % _NAMES_A_STEP == 0:
            torch.nn.utils.clip_grad_norm_(scorer.parameters(), 20)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    return scorer.eval()


def _export(committee: Committee, sample: Evidence, path: Path) -> None:
    axes = {field: {0: "candidates"} for field in Evidence._fields}
    axes |= {"typed": {0: "typed"}, "written": {0: "written"}}
    axes |= {"likeness": {0: "written", 1: "typed"}, "fit": {0: "candidates", 1: "typed"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            committee.eval(),
            tuple(map(torch.from_numpy, sample)),
            path,
            input_names=list(Evidence._fields),
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )
