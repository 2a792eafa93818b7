"""The reports that make the graph of a name: one unit, and the whole without its breakdowns."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from kazoe_server.graphs.matching import Wanted, match_features
from kazoe_server.graphs.model import Scorer
from kazoe_server.graphs.reports import FIRM, Part, Report
from kazoe_server.graphs.terms import CLASSES, LIGHT
from kazoe_server.graphs.units import base_unit

_ACCEPTED = 0.5
_MOSTLY = 0.6


class Match(NamedTuple):
    report: Report
    probability: float
    qualifiers: tuple[Part, ...]
    """What the report says that the query does not: a place, a company, a group."""


class Choice(NamedTuple):
    matches: list[Match]
    breakdowns: list[Match]
    other_units: list[Match]
    near: list[Match]
    """The reports that share a term with the name and are not of it."""


def choose(wanted: Wanted, reports: Iterable[Report], scorer: Scorer) -> Choice:
    accepted, near = [], []
    for report in reports:
        probability = scorer.probability(match_features(wanted, report))
        if probability >= _ACCEPTED and not _is_opposite(wanted, report):
            accepted.append(Match(report, probability, _qualifiers(wanted, report)))
        else:
            near.append(Match(report, probability, ()))
    in_unit, other_units = _in_main_unit(accepted)
    return Choice(*_without_breakdowns(in_unit), other_units, near)


def _is_opposite(wanted: Wanted, report: Report) -> bool:
    head = report.parts[0].terms.split()
    return any(term in head and term not in wanted.terms for term in CLASSES["opposite"])


def _qualifiers(wanted: Wanted, report: Report) -> tuple[Part, ...]:
    return tuple(
        part
        for part in report.parts
        if part.probability >= FIRM
        and part.kind != "verb"
        and any(term not in LIGHT and term not in wanted.terms for term in part.terms.split())
    )


def _in_main_unit(matches: list[Match]) -> tuple[list[Match], list[Match]]:
    votes: dict[str, dict[int, float]] = defaultdict(dict)
    for report, probability, _ in matches:
        articles = votes[base_unit(report.unit)[0]]
        articles[report.key] = max(articles.get(report.key, 0), probability) + 0.01
    main = max(votes, key=lambda unit: sum(votes[unit].values()), default="")
    return _split(matches, [base_unit(match.report.unit)[0] == main for match in matches])


def _split(matches: list[Match], kept: list[bool]) -> tuple[list[Match], list[Match]]:
    pairs = list(zip(matches, kept, strict=True))
    return [match for match, keep in pairs if keep], [match for match, keep in pairs if not keep]


def _without_breakdowns(matches: list[Match]) -> tuple[list[Match], list[Match]]:
    """Where most articles give the statistic as a whole, leave out its regions and groups."""
    sizes = Counter(match.report.key for match in matches)
    shared = Counter((m.report.key, part.terms) for m in matches for part in m.qualifiers)

    def is_whole(match: Match) -> bool:
        key = match.report.key
        return all(
            (part.kind != "place" and shared[key, part.terms] == sizes[key])
            or part is match.report.parts[0]
            for part in match.qualifiers
        )

    plain = {m.report.key for m in matches if all(p is m.report.parts[0] for p in m.qualifiers)}
    if len(plain) < _MOSTLY * len(sizes):
        return matches, []
    return _split(matches, list(map(is_whole, matches)))
