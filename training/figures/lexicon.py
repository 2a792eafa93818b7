"""Counts the lexicon from pairs of a typed name and the words that a text had for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from training.figures.corpora import HERE, whole_text
from training.figures.labels import Label, Labelled, Statistic

from kazoe_query.fold import fold
from kazoe_server.figures.graphs.lexicon import IMPLIED, YEAR_LONG, Lexicon
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.figures.reading.quantities import find_quantities
from kazoe_server.figures.record import PARTS
from kazoe_server.figures.terms import words_of
from kazoe_server.figures.units import unit_class
from kazoe_server.text.morphology import morphology
from kazoe_server.text.names import usual_name

_PRIOR_WEIGHT = 1.5
_FAINTEST_WORDING = 0.08


class Naming(NamedTuple):
    origin: str
    """Its article or its line of wordings.txt. One origin counts once, however much it repeats."""
    typed: list[str]
    parts: list[set[str]]
    traits: set[str] | None


class Tally:
    """For each key, the mean of some rows: first within an origin, and then over origins."""

    def __init__(self) -> None:
        self.rows: dict[str, dict[str, list[list[bool]]]] = defaultdict(lambda: defaultdict(list))

    def add(self, key: str, origin: str, row: list[bool]) -> None:
        self.rows[key][origin].append(row)

    def means(self) -> dict[str, list[float]]:
        """Drawn toward the mean of the keys, which is given under the empty one."""
        means = {
            key: np.array([np.mean(rows, axis=0) for rows in origins.values()])
            for key, origins in self.rows.items()
        }
        prior = np.mean([rows.mean(axis=0) for rows in means.values()], axis=0)
        return {"": prior.round(3).tolist()} | {
            key: ((rows.sum(axis=0) + _PRIOR_WEIGHT * prior) / (len(rows) + _PRIOR_WEIGHT))
            .round(2)
            .tolist()
            for key, rows in means.items()
        }


def labelled_namings(labelled: Labelled) -> Iterator[Naming]:
    for statistic in labelled.statistics:
        level = next(label for label in labelled.labels if label.statistic is statistic)
        parts = [_terms(" ".join(statistic.parts[part])) for part in PARTS]
        traits = {unit_class(_unit(labelled, level)), *statistic.basis}
        if level.period and level.period.length >= YEAR_LONG:
            traits.add("year long")
        for name in statistic.names:
            yield Naming(labelled.article.id, _typed(name), parts, traits)


def judged_namings(name: str, right: Iterable[tuple[str, Statistic]]) -> Iterator[Naming]:
    """From the statistics, each with its article, that were judged to answer a name."""
    for article, statistic in right:
        parts = [_terms(" ".join(statistic.parts[part])) for part in PARTS]
        yield Naming(article, _typed(name), parts, None)


def written_namings() -> Iterator[Naming]:
    """From the model-written list of names and the ways in which news words them."""
    for line in (HERE / "wordings.txt").read_text(encoding="utf-8").splitlines():
        names, _sign, wordings = line.partition(" = ")
        for name, wording in product(names.split(","), wordings.split(",")):
            yield Naming(line, _typed(name), [_terms(wording), *[set()] * (len(PARTS) - 1)], None)


def count_lexicon(namings: Iterable[Naming]) -> Lexicon:
    typed, written, implied = Tally(), Tally(), Tally()
    namings = list(namings)
    for origin, terms, parts, traits in namings:
        if traits is None:
            continue
        forms = [set(map(usual_name, part)) for part in parts]
        for term in terms:
            typed.add(
                term, origin, [*(usual_name(term) in part for part in forms), term == terms[-1]]
            )
            for key in (term, f"…{term[-1]}"):
                implied.add(key, origin, [trait in traits for trait in IMPLIED])
        for term in set().union(*parts):
            is_typed = usual_name(term) in map(usual_name, terms)
            written.add(term, origin, [is_typed, not is_typed and term in parts[0]])
    return Lexicon(_wordings(namings), typed.means(), written.means(), implied.means())


def _wordings(namings: list[Naming]) -> dict[str, dict[str, list[float]]]:
    """How often a typed term that the text lacks meets a written term that was not typed."""
    pairs: dict[tuple[str, str], set[str]] = defaultdict(set)
    lacking: dict[str, set[str]] = defaultdict(set)
    untyped: dict[str, set[str]] = defaultdict(set)
    for origin, terms, parts, _traits in namings:
        written = set().union(*parts)
        for term in set(terms) - written:
            lacking[term].add(origin)
        for term in written - set(terms):
            untyped[term].add(origin)
        for pair in product(set(terms) - written, written - set(terms)):
            pairs[pair].add(origin)
    wordings: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for (term, other), origins in sorted(pairs.items()):
        shares = [len(origins) / (len(seen) + 1) for seen in (lacking[term], untyped[other])]
        if max(shares) >= 2 * _FAINTEST_WORDING and shares[0] * shares[1] >= _FAINTEST_WORDING**2:
            wordings[term][other] = [round(share, 2) for share in shares]
    return dict(wordings)


def typed_terms(statistic: Statistic) -> set[str]:
    return {term for name in statistic.names for term in _typed(name)}


@cache
def _typed(name: str) -> list[str]:
    return [word.term for word in parse_question(name, morphology()).words]


@cache
def content_terms(text: str) -> list[str]:
    return [word.term for word in words_of(fold(text), morphology()) if word.is_content]


def _terms(text: str) -> set[str]:
    return set(content_terms(text))


def _unit(labelled: Labelled, level: Label) -> str:
    text = fold(whole_text(labelled.article)[max(level.start - 6, 0) : level.end])
    quantities = find_quantities(text, morphology())
    return quantities[-1].unit if quantities else ""
