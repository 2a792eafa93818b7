"""Whether a report is of the statistic that was asked for.

The paper compares names as strings, which cannot tell 内閣支持率 from 内閣不支持率. Here boosted
trees weigh which terms of the query a report lacks, what it has in their place, and whether another
figure of its article fits better. They see no words, so they treat every field alike.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kazoe_server.figures.model import Forest
from kazoe_server.figures.reports import FIRM, Qualifier, Report
from kazoe_server.figures.terms import CLASSES, LIGHT, entities_of, measure_of, name_terms
from kazoe_server.figures.units import unit_kind
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology

_PASSABLE = LIGHT | CLASSES["shade"]
_MOMENTS = ("時", "直前", "直後", "当初")  # 発足時 says when, and not whose
# How well each kind of unit suits the ending of a name. Any other suits it badly.
_SUITS = {
    "money": {"money": 2},
    "ratio": {"ratio": 2, "bare": 2},
    "change": {"ratio": 2},
    "people": {"people": 2, "amount": 1},
    "count": {"people": 2, "amount": 2},
    "size": {"people": 2, "amount": 2, "money": 2, "bare": 1},
    "index": {"bare": 2, "money": 1, "ratio": 1},
}


class Wanted(NamedTuple):
    name: str
    terms: tuple[str, ...]
    content: tuple[str, ...]
    """The terms that tell it from other statistics. The last is its core."""
    measure: str
    """The kind of figure that its ending implies, if any."""
    kinds: dict[str, str]
    """Each content term is a "place", "proper", "contrast", "shade" or "common"."""

    @staticmethod
    def named(name: str, morphology: Morphology) -> "Wanted":
        main, _, aside = name.partition("(")
        terms = name_terms(aside, morphology) + name_terms(main, morphology)
        content = tuple(dict.fromkeys(term for term in terms if term not in LIGHT)) or terms
        entities = entities_of(morphology.words(name))
        kinds = {
            term: next((kind for kind in ("contrast", "shade") if term in CLASSES[kind]), None)
            or entities.get(term, "common")
            for term in content
        }
        return Wanted(name, terms, content, measure_of(terms), kinds)

    def of_kind(self, *kinds: str) -> list[str]:
        return [term for term, kind in self.kinds.items() if kind in kinds]

    def share(self, phrase: Qualifier) -> float:
        """How much of the name the phrase spells out: 0.6 of 完全失業率 for 失業率."""
        return len(phrase.text) / len(self.name) if phrase.text.lower() in self.name else 0.0

    def shades(self, report: Report) -> list[str]:
        """Words such as 累計 or 先物 that the report has and the name lacks."""
        extra = CLASSES["shade"].intersection(report.terms).difference(self.terms)
        return sorted(term for term in extra if report.terms[term] >= FIRM)

    def lacks(self, terms: Sequence[str]) -> bool:
        return any(term not in _PASSABLE and term not in self.terms for term in terms)


class Evidence(NamedTuple):
    """First what speaks for a match, from `absent` what speaks against, from `terms` the rest."""

    weakest: float
    mean: float
    core: float
    weakest_place: float
    weakest_proper: float
    weakest_contrast: float
    weakest_shade: float
    weakest_common: float
    weakest_hint: float
    unit_suits: int
    head_suits: int
    head_asked: int
    head_ends_asked: int
    abbreviates: float
    linked: float
    label_asked: float
    absent: int
    label_strange: float
    head_strange: int
    extra_contrast: float
    distance: int
    rival: float
    rival_label: float
    rival_of_kind: float
    displaced: float
    terms: int
    has_measure: int
    head_is_entity: int
    head_is_verb: int


_FOR, _AGAINST, _RELATIVE = Evidence._fields.index("absent"), Evidence._fields.index("terms"), 3
DIRECTIONS = [1 if at < _FOR else -(at < _AGAINST) for at in range(len(Evidence._fields))]
DIRECTIONS += [1] * _RELATIVE
"""For each column: 1 if more of it can only speak for a match, -1 if only against."""


def match_table(wanted: Wanted, reports: Sequence[Report]) -> Array:
    """A row a report: its evidence, and how far that falls short of the best in its article."""
    rows = [_evidence(wanted, report) for report in reports]
    table = np.array(rows, np.float32).reshape(len(rows), len(Evidence._fields))
    articles = np.unique([report.key for report in reports], return_inverse=True)[1]
    best = np.zeros((len(rows), _RELATIVE), np.float32)
    np.maximum.at(best, articles, table[:, :_RELATIVE])
    return np.hstack([table, table[:, :_RELATIVE] - best[articles]])


def _evidence(wanted: Wanted, report: Report) -> Evidence:
    odds = {term: report.terms.get(term, 0.0) for term in wanted.content}
    weakest = dict.fromkeys(("place", "proper", "contrast", "shade", "common"), 1.0)
    for term, kind in wanted.kinds.items():
        weakest[kind] = min(weakest[kind], odds[term])
    hints = [1.0 if odds[term] >= FIRM else _hint(term, report) for term in odds]
    head = [term for term in report.head.terms if term in odds or term not in _PASSABLE]
    asked = sum(term in odds for term in head)
    labels = [one for one in report.phrases if one.is_label]
    label = [term for one in labels for term in one.terms if term in odds or term not in _PASSABLE]
    head_measure = measure_of(report.head.terms)
    extra = {term: one for term, one in report.terms.items() if term not in odds}
    return Evidence(
        min(odds.values()),
        sum(odds.values()) / len(odds),
        odds[wanted.content[-1]],
        weakest["place"],
        weakest["proper"],
        weakest["contrast"],
        weakest["shade"],
        weakest["common"],
        min(hints),
        _SUITS[wanted.measure].get(unit_kind(report.unit), 0) if wanted.measure else 2,
        _agreement(wanted.measure, head_measure),
        asked,
        1 if not head else 2 * (head[-1] in odds),
        wanted.share(report.head),
        report.linked,
        sum(term in odds for term in label) / len(odds),
        hints.count(0),
        sum(term not in odds for term in label) / len(label) if label else 0,
        len(head) - asked,
        max((extra[term] for term in CLASSES["contrast"].intersection(extra)), default=0),
        report.distance,
        *_rivalry(wanted, report, odds),
        len(odds),
        bool(wanted.measure),
        report.head.kind in ("place", "proper", "foreign"),
        report.head.kind == "verb",
    )


def _agreement(wanted: str, given: str) -> int:
    if not wanted or not given:
        return 1
    return 2 * any(_SUITS[given].get(kind) == suits == 2 for kind, suits in _SUITS[wanted].items())


def _hint(term: str, report: Report) -> float:
    """Lesser signs of a term: the text has it, or the name has its characters (出火, 火災)."""
    if term in report.setting:
        return 0.8
    if term in report.terms:
        return 0.6
    spelled = "".join(report.keys)
    if term[0] < "一":
        return 0.5 * (term in spelled)
    return 0.5 * sum(character in spelled for character in term) / len(term)


def _rivalry(
    wanted: Wanted, report: Report, odds: dict[str, float]
) -> tuple[float, float, float, float]:
    """How far a phrase that the query lacks is ahead of a term that it has."""
    leads = [0.0] * 4
    for other in report.phrases:
        if not wanted.lacks(other.terms):
            continue
        for at, (term, probability) in enumerate(odds.items()):
            if (lead := other.probability - probability) > 0 and term not in other.terms:
                # 都議選 has put its own word where 衆院選 has this one.
                displaces = any(later in other.terms for later in wanted.content[at + 1 :])
                ways = (True, other.is_label, other.kind == wanted.kinds[term], displaces)
                leads = [max(most, lead * way) for most, way in zip(leads, ways, strict=True)]
    return leads[0], leads[1], leads[2], leads[3]


class Match(NamedTuple):
    report: Report
    probability: float
    qualifiers: tuple[Qualifier, ...]
    """What the report says that the query does not: a place, a company, a group."""
    shades: Sequence[str] = ()
    owner: str = ""
    """Whose the title says it is, where the statistic is always somebody's."""

    @property
    def score(self) -> float:
        """The probability that it is a level, and of this statistic."""
        return self.probability * self.report.likelihood


def match_reports(wanted: Wanted, reports: Sequence[Report], forest: Forest) -> list[Match]:
    reports = [_as_asked(wanted, report) for report in reports]
    probabilities = forest.probabilities(match_table(wanted, reports)).tolist()
    return [
        Match(report, probability, _qualifiers(wanted, report), wanted.shades(report))
        for report, probability in zip(reports, probabilities, strict=True)
    ]


def _as_asked(wanted: Wanted, report: Report) -> Report:
    """Under whichever of its two names the query uses."""
    heads = [report.head, report.alias or report.head]
    head = max(heads, key=lambda one: len(set(wanted.content).intersection(one.terms)))
    return report if head is report.head else report._replace(head=head, alias=report.head)


def _qualifiers(wanted: Wanted, report: Report) -> tuple[Qualifier, ...]:
    firm = (one for one in report.qualifiers if one.probability >= (0.2 if one.is_label else FIRM))
    whose = (one for one in firm if not one.text.endswith(_MOMENTS))
    found = [one for one in (*whose, report.head) if wanted.lacks(one.terms)]
    # A country counts wherever it stands, as in 米労働省が発表した失業率.
    said = {term for one in found if one.kind == "place" for term in one.terms}
    countries = CLASSES["abroad"].intersection(report.terms).difference(wanted.terms, said)
    found += [
        Qualifier(term, [term], "place", report.terms[term], False)
        for term in sorted(countries)
        if report.terms[term] >= FIRM
    ]
    return tuple(found)


def split(matches: list[Match], keep: Callable[[Match], bool]) -> tuple[list[Match], list[Match]]:
    kept: list[Match] = []
    rest: list[Match] = []
    for match in matches:
        (kept if keep(match) else rest).append(match)
    return kept, rest
