"""Whether the qualified figures of a statistic are its breakdowns, or all that there is to it.

失業率 is mostly given as a whole, and the rates for men or for Okinawa would only blur its graph.
積雪 is always some place's, and each place is a series.
"""

from collections import defaultdict

from kazoe_server.figures.matching import Match, Wanted, split
from kazoe_server.figures.reports import TITLE, Qualifier
from kazoe_server.figures.terms import CLASSES
from kazoe_server.figures.trend import Trend
from kazoe_server.figures.units import unit_kind

_MOSTLY = 0.6
_SURE_PLACE = 0.7


def without_breakdowns(wanted: Wanted, matches: list[Match]) -> tuple[list[Match], list[Match]]:
    """The matches to draw, each with only the qualifiers that make it a series; and the rest."""
    plain = {match.report.key for match in matches if _is_plain(wanted, match)}
    asks_whole = not CLASSES["domestic"].isdisjoint(wanted.terms[:1]) and not wanted.of_kind(
        "place"
    )
    if not asks_whole and len(plain) < _MOSTLY * len({match.report.key for match in matches}):
        is_steady = Trend([match.report for match in matches]).is_steady
        matches = [_narrowed(wanted, match, ("place", "proper")) for match in matches]
        return [_with_owner(wanted, match, is_steady) for match in matches], []
    matches = [_narrowed(wanted, match, ("place",)) for match in matches]
    wholes: dict[int, list[Match]] = defaultdict(list)
    for match in matches:
        if not match.qualifiers:
            wholes[match.report.key].append(match)
    trend = Trend([match.report for some in wholes.values() for match in some])

    kept: list[Match] = []
    breakdowns: list[Match] = []
    for match in matches:
        if not match.qualifiers:
            kept.append(match)
        elif _is_elsewhere(match) or any(
            _holds(whole, match) for whole in wholes.get(match.report.key, ())
        ):
            breakdowns.append(match)
        elif trend.is_continued(match.report):
            kept.append(match._replace(qualifiers=()))  # レギュラー stands for ガソリン
        elif not wholes or (match.qualifiers == (match.report.head,) and not trend.is_steady):
            kept.append(match)  # perhaps only a fuller name, as 完全失業率 is of 失業率
        else:
            breakdowns.append(match)
    return kept, breakdowns


def without_shades(matches: list[Match]) -> tuple[list[Match], list[Match]]:
    """日経平均 is not its futures, since most articles give it plain; but 原油価格 is."""
    plain: dict[int, list[Match]] = defaultdict(list)
    for match in matches:
        if not match.shades:
            plain[match.report.key].append(match)
    if len(plain) < _MOSTLY * len({match.report.key for match in matches}):
        return matches, []
    if Trend([match.report for some in plain.values() for match in some]).is_steady:
        return split(matches, lambda match: not match.shades)
    return split(
        matches,
        lambda one: not (one.shades and any(_holds(whole, one) for whole in plain[one.report.key])),
    )


def _holds(whole: Match, part: Match) -> bool:
    return whole.report.period.overlap(part.report.period) > 0


def _is_elsewhere(match: Match) -> bool:
    places = (one for one in match.qualifiers if one.kind == "place")
    return any(one.is_label or one.probability >= _SURE_PLACE for one in places)


def _is_apart(wanted: Wanted, qualifier: Qualifier) -> bool:
    """安倍内閣 only says which 内閣, and a pollster is no part of anything."""
    return qualifier.kind != "outlet" and set(wanted.content[:-1]).isdisjoint(qualifier.terms)


def _narrowed(wanted: Wanted, match: Match, kinds: tuple[str, ...]) -> Match:
    telling = (one for one in match.qualifiers if one.is_label or one.kind in kinds)
    return match._replace(qualifiers=tuple(one for one in telling if _is_apart(wanted, one)))


def _with_owner(wanted: Wanted, match: Match, is_steady: bool) -> Match:
    """A steady price is one thing's, whatever the subjects of its titles are."""
    if is_steady and unit_kind(match.report.unit) == "money":
        return match
    owners = (
        one.text
        for one in match.report.qualifiers
        if one.kind == TITLE and one.text.lower() not in wanted.name and wanted.lacks(one.terms)
    )
    return match._replace(owner=next(owners, ""))


def _is_plain(wanted: Wanted, match: Match) -> bool:
    """No place, company or group is even possibly in its name."""
    return not any(
        (one.is_pointed or one.kind == "proper")
        and wanted.lacks(one.terms)
        and set(wanted.content).isdisjoint(one.terms)
        and one.kind != "outlet"
        for one in (*match.report.qualifiers, *match.qualifiers)
    )
