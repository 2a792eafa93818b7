"""The reports that make the graph of a name: one unit, and the whole without its breakdowns."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kazoe_server.graphs.matching import Wanted, match_table
from kazoe_server.graphs.model import Forest
from kazoe_server.graphs.reports import FIRM, Qualifier, Report
from kazoe_server.graphs.terms import CLASSES
from kazoe_server.graphs.units import base_unit

_ACCEPTED = 0.5
_MOSTLY = 0.6


class Match(NamedTuple):
    report: Report
    probability: float
    qualifiers: tuple[Qualifier, ...]
    """What the report says that the query does not: a place, a company, a group."""


class Choice(NamedTuple):
    matches: list[Match]
    breakdowns: list[Match]
    other_units: list[Match]
    near: list[Match]
    """The reports that share a term with the name and are not of it."""


def choose(wanted: Wanted, reports: Sequence[Report], forest: Forest) -> Choice:
    accepted, near = [], []
    probabilities = forest.probabilities(match_table(wanted, reports)).tolist()
    for report, probability in zip(reports, probabilities, strict=True):
        if probability >= _ACCEPTED and not _is_opposite(wanted, report):
            accepted.append(Match(report, probability, _qualifiers(wanted, report)))
        else:
            near.append(Match(report, probability, ()))
    in_unit, other_units = _in_main_unit(accepted)
    return Choice(*_without_breakdowns(in_unit), other_units, near)


def _is_opposite(wanted: Wanted, report: Report) -> bool:
    """不支持率 is never 支持率, nor the other way round, whatever else they share."""
    return any(
        report.terms.get(term, 0) < FIRM if term in wanted.terms else term in report.head.terms
        for term in CLASSES["opposite"]
    )


def _qualifiers(wanted: Wanted, report: Report) -> tuple[Qualifier, ...]:
    firm = (one for one in report.qualifiers if one.probability >= FIRM)
    return tuple(one for one in (*firm, report.head) if wanted.lacks(one.terms))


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


def _is_whole(match: Match) -> bool:
    head = match.report.head
    return not any(
        one is not head and (one.is_label or one.kind == "place") for one in match.qualifiers
    )


def _without_breakdowns(matches: list[Match]) -> tuple[list[Match], list[Match]]:
    """Where most articles give the statistic as a whole, leave out its regions and groups."""
    articles = {match.report.key for match in matches}
    plain = {match.report.key for match in matches if _is_whole(match)}
    if len(plain) < _MOSTLY * len(articles):
        return matches, []
    return _split(matches, list(map(_is_whole, matches)))
