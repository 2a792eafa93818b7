"""What the matcher learns from: names, each with its candidates and how they were judged."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from typing import NamedTuple
from zlib import crc32

import numpy as np
from training.figures.examples import period_fit
from training.figures.judgements import Judgement, find_namesakes, read_judgements, with_namesakes
from training.figures.labels import Label, Labelled, Statistic
from training.figures.lexicon import (
    Naming,
    count_lexicon,
    judged_namings,
    labelled_namings,
    written_namings,
)

from kazoe_server.figures.graphs.candidates import SearchableTable, find_candidates
from kazoe_server.figures.graphs.evidence import MatchEvidence, among, gather_evidence
from kazoe_server.figures.graphs.lexicon import Lexicon
from kazoe_server.figures.graphs.question import GraphQuestion, parse_question
from kazoe_server.figures.graphs.requirements import meets_requirements
from kazoe_server.figures.graphs.spelling import bare
from kazoe_server.figures.record import ROLES, Figure
from kazoe_server.figures.table import columns_of
from kazoe_server.figures.vocabulary import TermVocabulary
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology
from kazoe_server.text.names import usual_name

_OWN_NAMES = 1000
_LEXICON_FOLDS = 5
_MOST_CANDIDATES = 80
_ARTICLES_A_LESSON, _MOST_LESSONS = 6, 6
_UNJUDGED_WEIGHT = 0.4
_KIND_WEIGHTS = {"threshold": 0.5, "other": 0.3, "": 0.0}
"""What one labeller passes over, such as the depth of an earthquake, another takes for a level."""
_CENTRALITY_WEIGHT = 0.5
_TELLING_WEIGHT = 0.3


class Lesson(NamedTuple):
    name: str
    rows: Array
    """Which figures the candidates are."""
    evidence: MatchEvidence
    answers: Array
    """A row a candidate: what the network should say of it."""
    weights: Array
    is_absent: Array
    """The candidates that are left if the articles that have the statistic are taken away."""


class Pool:
    """The figures that were read, and what their labels say."""

    def __init__(self, articles: Sequence[Labelled], figures: Sequence[Figure]) -> None:
        self.table = SearchableTable(columns_of(figures))
        labels = [articles[one.key].label_at(*one.span) for one in figures]
        self.kinds = np.array([label.kind if label else "" for label in labels])
        self.is_timely = np.array(list(map(_is_timely, figures, labels)))
        self.has_lost_its_part = np.array(list(map(_has_lost_its_part, figures, labels)))
        self.own_names = [
            label.statistic.names if label and label.statistic else [] for label in labels
        ]
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, label in enumerate(labels):
            if label and label.statistic:
                self._rows[label.statistic.id].append(row)

    def are_of(self, statistics: list[str], rows: Array) -> Array:
        return np.isin(rows, [row for one in statistics for row in self._rows[one]])


def _is_timely(figure: Figure, label: Label | None) -> bool:
    return bool(label and label.period and period_fit(figure.period, label.period))


def _has_lost_its_part(figure: Figure, label: Label | None) -> bool:
    """Whether a subgroup's or a region's figure was read as the whole's."""
    if not label or not label.statistic or figure.group or figure.place:
        return False
    return bool(label.statistic.parts["group"] or label.statistic.parts["place"])


def make_lessons(
    articles: Sequence[Labelled], figures: Sequence[Figure], vocabulary: TermVocabulary
) -> Iterator[Lesson]:
    """A figure's key is the place of its article in `articles`."""
    pool = Pool(articles, figures)
    named: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for labelled in articles:
        for statistic in labelled.statistics:
            for name in statistic.names:
                named[name].append((labelled.article.id, statistic.id))
    judgements, namesakes = read_judgements(), find_namesakes(articles)
    own = _own_names(articles, {one.name for one in judgements})
    # A name that no label has goes by the articles that were judged to answer it.
    article_of = {one.id: it.article.id for it in articles for one in it.statistics}
    folds = {
        one.name: _fold_of(min(article_of[statistic] for statistic in known))
        for one in judgements
        if (known := article_of.keys() & one.right)
    }
    folds |= {name: _fold_of(min(origins)[0]) for name, origins in named.items()}
    for fold in range(_LEXICON_FOLDS):
        # A lexicon that had counted a name's own article or judgement would make it look too easy.
        is_held_out = partial(_is_in_fold, folds=folds, fold=fold)
        namings = all_namings(articles, filterfalse(is_held_out, judgements))
        lexicon = count_lexicon(one for one in namings if _fold_of(one.origin) != fold)
        for judgement in filter(is_held_out, [*judgements, *own]):
            right = [*judgement.right, *(statistic for _, statistic in named[judgement.name])]
            extended = with_namesakes(judgement._replace(right=right), namesakes)
            yield from _lessons(extended, pool, lexicon, vocabulary)


def all_namings(articles: Sequence[Labelled], judgements: Iterable[Judgement]) -> Iterator[Naming]:
    statistics = {one.id: (it.article.id, one) for it in articles for one in it.statistics}
    yield from written_namings()
    for labelled in articles:
        yield from labelled_namings(labelled)
    for name, right, _optional, _wrong in judgements:
        yield from judged_namings(name, (statistics[one] for one in right if one in statistics))


def _is_in_fold(judgement: Judgement, folds: dict[str, int], fold: int) -> bool:
    return folds.get(judgement.name, _fold_of(judgement.name)) == fold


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


def _lessons(
    judgement: Judgement, pool: Pool, lexicon: Lexicon, vocabulary: TermVocabulary
) -> Iterator[Lesson]:
    question = parse_question(judgement.name, morphology())
    for found in find_candidates(question, [pool.table], lexicon):
        for sample in _samples(judgement, pool, found.rows):
            chosen = found._replace(rows=sample)
            evidence = gather_evidence(question, [chosen], lexicon, vocabulary)
            possible = meets_requirements(question, [chosen], evidence, lexicon)
            rows = sample[possible]
            answers, weights = _targets(judgement, pool, rows)
            if weights.any():
                telling, counts = _telling_terms(question, pool, rows, answers[:, 2])
                answers, weights = np.hstack([answers, telling]), np.hstack([weights, counts])
                keys = pool.table.columns["key"][rows]
                has_it = pool.are_of(judgement.right + judgement.optional, rows)
                is_absent = ~np.isin(keys, keys[has_it]) & (not _is_general(judgement))
                evidence = among(evidence, possible)
                yield Lesson(judgement.name, rows, evidence, answers, weights, is_absent)


def _samples(judgement: Judgement, pool: Pool, rows: Array) -> Iterator[Array]:
    """Whole articles, since figures are compared within them, and the judged ones first.

    People mostly ask for what is often reported, so a name with many articles has several.
    """
    answers, weights = _targets(judgement, pool, rows)
    _keys, articles = np.unique(pool.table.columns["key"][rows], return_inverse=True)
    is_judged = (weights[:, 0] == 1) & (pool.kinds[rows] == "level")
    reported = len(set(articles[answers[:, 1] > 0]))
    for seed in range(min(1 + reported // _ARTICLES_A_LESSON, _MOST_LESSONS)):
        priorities = np.random.default_rng(seed).random(articles.max() + 1)
        priorities[articles[is_judged]] += 1
        yield np.sort(rows[np.argsort(-priorities[articles], kind="stable")[:_MOST_CANDIDATES]])


def _is_general(judgement: Judgement) -> bool:
    """Where most of the statistics that were judged are right, the others may well be too."""
    return len(judgement.right) + len(judgement.optional) > max(len(judgement.wrong) / 2, 7)


def _targets(judgement: Judgement, pool: Pool, rows: Array) -> tuple[Array, Array]:
    """Whether some figures are right points, central, and of the statistic whatever their periods;
    and how much each answer counts."""
    right, optional, wrong = (pool.are_of(statistics, rows) for statistics in judgement.verdicts)
    kinds = pool.kinds[rows]
    fits = right | (optional & ~pool.has_lost_its_part[rows])
    is_point = fits & pool.is_timely[rows]
    unjudged = 0.0 if _is_general(judgement) else _UNJUDGED_WEIGHT
    of_kind = _KIND_WEIGHTS | {"level": unjudged}
    weights = np.where(right | optional | wrong, 1.0, [of_kind.get(kind, 1.0) for kind in kinds])
    answers = np.array([is_point, right, fits], np.float32)
    counts = np.array(
        [weights, _CENTRALITY_WEIGHT * fits, weights * (kinds == "level")], np.float32
    )
    return answers.T, counts.T


def _telling_terms(
    question: GraphQuestion, pool: Pool, rows: Array, fits: Array
) -> tuple[Array, Array]:
    """Which terms of the fitting figures tell their statistic from others that answer the name.

    They are in the name that its labeller gave it, and not in the typed one.
    """
    columns = pool.table.columns
    answers = np.zeros(columns["terms"][rows].shape, np.float32)
    weights = _TELLING_WEIGHT * (columns["percents"][rows, :, : len(ROLES)].max(axis=2) >= 30)
    typed = bare(question.text)
    for at, row in enumerate(rows):
        names = pool.own_names[row]
        if not fits[at] or not names:
            weights[at] = 0
        elif question.name != names[0]:
            terms = (pool.table.terms[term] for term in columns["terms"][row])
            answers[at] = [_says(bare(names[0]), one) and not _says(typed, one) for one in terms]
    return answers, weights.astype(np.float32)


def _says(name: str, term: str) -> bool:
    """Whether it has most of the term, as 参院選 does of 参議院."""
    return usual_name(term) in name or sum(map(name.__contains__, term)) > 0.6 * len(term)
