"""The reports that make the graph of a name.

Words decide first. Then, as in the paper, values have a say: a shortened name (失業率 for
完全失業率) is taken where its value continues the series, and a value far off a steady series is
dropped.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kazoe_server.figures.breakdowns import without_breakdowns, without_shades
from kazoe_server.figures.matching import Match, Wanted, match_reports, split
from kazoe_server.figures.model import Forest
from kazoe_server.figures.reports import FIRM, Qualifier, Report
from kazoe_server.figures.terms import CLASSES
from kazoe_server.figures.trend import Trend
from kazoe_server.figures.units import base_unit

_ACCEPTED = 0.47
_ARGUABLE = 0.2
_POSSIBLY_SHORTENED = 0.12
_UNDOUBTED = 0.75
_FAINT = 0.05
_OUTCLASSED = 0.1
_LEAST_LIKELIHOOD = 0.42
_LEAST_TIMED = 0.5
_LEAST_OF_BOTH = 0.3
_LIKELY_OWNER = 0.4
_MOST_OF_NAME = 0.6


class Choice(NamedTuple):
    matches: list[Match]
    breakdowns: list[Match]
    other_units: list[Match]
    near: list[Match]
    """The reports that share a term with the name and are not taken."""


def choose(wanted: Wanted, reports: Sequence[Report], forest: Forest) -> Choice:
    matches = match_reports(wanted, reports, forest)
    taken, shortened = _by_words(wanted, matches)
    unit = _main_unit(wanted, taken)
    taken, other_units = split(taken, lambda match: base_unit(match.report.unit)[0] == unit)
    taken, shaded = without_shades(taken)
    taken, breakdowns = without_breakdowns(wanted, taken)
    breakdowns += shaded
    trend = Trend([match.report for match in taken])
    taken = [match for match in taken if not trend.is_outlier(match.report)]
    taken += [
        match._replace(qualifiers=())
        for match in shortened
        if base_unit(match.report.unit)[0] == unit and trend.is_continued(match.report)
    ]
    taken = _without_outclassed(taken)
    placed = {match.report.id for match in (*taken, *breakdowns, *other_units)}
    near = [match for match in matches if match.report.id not in placed]
    return Choice(taken, breakdowns, other_units, near)


def _by_words(wanted: Wanted, matches: list[Match]) -> tuple[list[Match], list[Match]]:
    """Those that words alone accept, and those that may have the name in a shorter form."""
    sound = [match for match in matches if _is_sound(wanted, match.report)]
    needed = _needed_terms(wanted, [match for match in sound if match.score >= _ACCEPTED])
    taken, rest = split(sound, lambda one: one.score >= _ACCEPTED and _mentions(one.report, needed))
    shortened = [match for match in rest if _may_be_shortened(wanted, match)]
    if taken:
        return taken, shortened
    return split(shortened, lambda one: one.score >= _ARGUABLE and _mentions(one.report, needed))


def _is_sound(wanted: Wanted, report: Report) -> bool:
    """A likely level with a likely period, and no sibling such as 最大瞬間風速 for 最大風速."""
    return (
        report.likelihood >= _LEAST_LIKELIHOOD
        and report.timed >= _LEAST_TIMED
        and report.likelihood * report.timed >= _LEAST_OF_BOTH
        and not any(_is_difference(one) and wanted.lacks(one.terms) for one in report.phrases)
        and not (report.unit == "%" and wanted.measure in ("money", "people", "count", "size"))
        and all(
            report.terms.get(term, 0) < FIRM for term in CLASSES["unreal"].difference(wanted.terms)
        )
        and not _is_sibling(wanted, report)
        and not _is_of_something_else(wanted, report.head)
        and CLASSES["contrast"].intersection(report.head.terms) <= set(wanted.terms)
    )


def _is_sibling(wanted: Wanted, report: Report) -> bool:
    """内閣支持率 is not 自民党支持率, however much the article says of 自民党."""
    if len(wanted.content) < 2 or "の" in wanted.name:
        return False
    modifier, core = wanted.content[-2:]
    said = {term for one in report.phrases if one.is_label for term in one.terms}
    return (
        core in report.head.terms
        and wanted.lacks(report.head.terms)
        and wanted.kinds[modifier] != "shade"
        and modifier not in said
        and report.terms.get(modifier, 0) < _UNDOUBTED
    )


def _is_of_something_else(wanted: Wanted, head: Qualifier) -> bool:
    """ガソリン税 and 人口問題研究所 begin with a name, and end as another thing."""
    return wanted.content[-1] in head.terms[:-1] and wanted.lacks(head.terms[-1:])


def _is_difference(phrase: Qualifier) -> bool:
    return phrase.is_label and phrase.text.endswith(("幅", "差"))


def _needed_terms(wanted: Wanted, likely: list[Match]) -> list[str]:
    """A place or proper name has to be in the text, and so has a word that this corpus does use."""
    attested = {term for match in likely for term in match.report.keys}
    return [
        term
        for term, kind in wanted.kinds.items()
        if kind != "shade" and (kind != "common" or term in attested)
    ]


def _mentions(report: Report, terms: Iterable[str]) -> bool:
    return all(
        report.terms.get(term, 0) >= _FAINT or term in report.setting or term in report.keys
        for term in terms
    )


def _may_be_shortened(wanted: Wanted, match: Match) -> bool:
    """Its head is a piece of the name, it adds nothing to it, and no place is missing."""
    report = match.report
    is_long = wanted.share(report.head) >= _MOST_OF_NAME
    return (
        any(term in wanted.content for term in report.head.terms)
        and (
            not match.qualifiers
            or (is_long and not any(one.is_pointed for one in match.qualifiers))
        )
        and not match.shades
        and not _is_anothers(wanted, report)
        and _mentions(report, wanted.of_kind("place", "contrast"))
        and (is_long or (match.probability >= _POSSIBLY_SHORTENED and report.unit != "%"))
    )


def _is_anothers(wanted: Wanted, report: Report) -> bool:
    """労働党は支持率41% has an owner of its own, and no 内閣 anywhere near."""
    return not _mentions(report, wanted.content) and any(
        one.probability >= _LIKELY_OWNER and one.kind != "outlet" and wanted.lacks(one.terms)
        for one in report.qualifiers
    )


def _main_unit(wanted: Wanted, matches: list[Match]) -> str:
    votes: dict[str, dict[int, float]] = defaultdict(dict)
    for report, probability, *_ in matches:
        articles = votes[base_unit(report.unit)[0]]
        # Of a name that does not say it is a rate, percentages are mostly changes.
        weight = probability * (0.5 if report.unit == "%" and not wanted.measure else 1)
        articles[report.key] = max(articles.get(report.key, 0), weight) + 0.1 * weight
    counter = wanted.terms[-2:-1] if wanted.measure == "count" else ()  # 台 in 加入台数
    return max(votes, key=lambda unit: (unit in counter, sum(votes[unit].values())), default="")


def _without_outclassed(matches: list[Match]) -> list[Match]:
    """An article gives one value for one thing and time. If it seems to give two, one is amiss.

    A figure that has its name in its own sentence goes before one that borrows it.
    """

    def slot(match: Match) -> tuple[object, ...]:
        report = match.report
        return (
            report.key,
            report.period,
            report.occasion,
            *match.shades,
            *(one.text for one in match.qualifiers),
        )

    named = {slot(match) for match in matches if not match.report.distance}
    matches = [match for match in matches if not match.report.distance or slot(match) not in named]
    best: dict[tuple[object, ...], float] = defaultdict(float)
    for match in matches:
        best[slot(match)] = max(best[slot(match)], match.score)
    return [match for match in matches if match.score >= best[slot(match)] - _OUTCLASSED]
