"""Questions about how many and how much: `count`, `graph`, `figures` and `numbers`."""

import re
from dataclasses import replace

from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed
from kazoe_query.quantities import Quantity
from kazoe_query.terms import spell_literal
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.holdings import names_a_measure
from kazoe_server.asking.question import Question
from kazoe_server.asking.readings import articles
from kazoe_server.asking.readings.bounds import (
    KEY_OF_UNIT,
    by_option,
    key_of_comparison,
    keys_of,
    spanning,
    units_of_time,
)

_ASKS_A_PRICE = re.compile("いくら|幾ら|how much")


def wants_a_count(question: Question) -> bool:
    has = question.has
    is_compared = any(when.is_baseline for when in question.times)
    varies = is_compared or has(Cue.HOW_MUCH, Cue.TREND, Cue.COMPARE, Cue.DISTRIBUTION)
    if keys_of(question) and not question.wanted:
        return True
    if question.asked_unit == "度" and not any(map(names_a_measure, question.names())):
        return not has(Cue.COMMON)  # how many times, where it is no temperature
    return has(Cue.HOW_MANY) or (has(Cue.ARTICLES, Cue.NEWS) and bool(varies or keys_of(question)))


def counts(question: Question) -> list[Draft]:
    drafts = _divided_counts(question, over_time=question.has(Cue.TREND, Cue.COURSE))
    first = drafts[0]
    if not (first.subjects or first.options or question.times or question.filters):
        return [Draft("status")]
    if len(first.subjects) > 1 and not question.has(Cue.COMPARE):
        label = _("Articles with all of them")
        drafts.append(replace(first, subjects=(question.pattern(),), label=label))
    if len(question.wanted) == 1 and not question.has(Cue.ARTICLES, Cue.NEWS):
        names = (question.wanted[0].text + ending for ending in ("件数", "数"))  # 倒産の件数
        if name := next(filter(question.holdings.lists_statistic, names), None):
            drafts.append(Draft("graph", (quote_if_needed(name),)))
    return drafts


def values_or_coverage(question: Question) -> list[Draft]:
    """A statistic's values if the subject is one, and else how much is written about it."""
    has, keys, names = question.has, keys_of(question), question.names()
    if not (has(Cue.TREND, Cue.HOW_MUCH, Cue.COMPARE) or keys or question.asked_unit):
        return []
    coverage = _divided_counts(question, over_time=has(Cue.TREND))
    if question.quantity:
        return coverage
    graph = articles.graph(question).adding(*([by_option(keys)] if keys else []))
    if all(map(names_a_measure, names)) and not has(Cue.COMPARE):
        return [graph, coverage[0]]
    if any(map(question.holdings.is_statistic, names)):
        return [coverage[0], graph] if keys else [graph, coverage[0]]
    if not keys and (question.asked_unit or _ASKS_A_PRICE.search(question.line.text)):
        number = _any_number(question.asked_unit or "円")
        beside = Draft("search", (f"{question.pattern()} NEAR {number}",))
        return [graph, beside] if question.holdings.has_points(names[0]) else [beside]
    return [*coverage, articles.story(question)[0]] if has(Cue.TREND) else coverage


def figures(question: Question) -> list[Draft]:
    """A statistic with a range, a list or an order: 負債総額が100億円以上, 視聴率の一覧."""
    has, quantity = question.has, question.quantity
    is_searched = has(Cue.SEARCH) and (quantity or not question.order)
    if is_searched or has(Cue.ARTICLES, Cue.NEWS, Cue.STORY, Cue.TREND) or question.keys:
        return []
    if not (quantity or question.limit or has(Cue.LIST, Cue.LARGEST, Cue.SMALLEST)):
        return []
    terms = [subject for subject in question.wanted if not subject.quantity]
    if quantity and not quantity.unit and any(term.end == quantity.start for term in terms):
        return []  # 震度5以上 is how articles write it
    names = [] if quantity else question.names()[:1]
    names += [term.text for term in terms]
    if (name := next(filter(question.holdings.is_statistic, names), None)) is None:
        return []
    bounds = range_of_figures(quantity) if quantity else ""
    listed = Draft("figures", (quote_if_needed(name),), bounds)
    return [listed, articles.hits(question)[0] if quantity else replace(listed, command="graph")]


def range_of_figures(quantity: Quantity) -> str:
    """With its unit, unless that is キロ, which is short for the statistic's own."""
    return quantity.range + ("" if quantity.unit == "キロ" else quantity.unit)


def distribution(question: Question) -> list[Draft]:
    """何歳が多い, 金額の分布, 懲役は何年が多い."""
    has, unit = question.has, question.asked_unit
    asks_only_a_unit = unit not in (None, "度", *KEY_OF_UNIT) and not question.wanted
    if (
        not (has(Cue.COMMON, Cue.DISTRIBUTION) or asks_only_a_unit)
        or has(Cue.HOW_MANY, Cue.COMPARE)
        or question.keys
    ):
        return []
    if question.quantity:
        return [Draft("numbers", (question.pattern(),))] if has(Cue.DISTRIBUTION) else []
    if unit in KEY_OF_UNIT and has(Cue.ARTICLES, Cue.NEWS):
        return []
    if not question.wanted:
        return [Draft("numbers", (_any_number(unit),))] if unit else []
    if not unit and (has(Cue.ARTICLES, Cue.NEWS) or not has(Cue.HOW_MUCH, Cue.DISTRIBUTION)):
        return []
    term, number = question.wanted[-1].pattern, _any_number(unit or "")
    phrases = [term + number]
    if unit not in KEY_OF_UNIT:  # otherwise 台風は何月が多い, which is a count
        phrases += [f"{number}の{term}", number + term]
    if phrase := next(filter(question.holdings.holds, phrases), None):
        return [Draft("numbers", (phrase,))]
    return [] if unit in KEY_OF_UNIT else [Draft("numbers", (f"{number} NEAR {term}",))]


def _divided_counts(question: Question, over_time: bool) -> list[Draft]:
    total = Draft("count", question.compared())
    if keys := keys_of(question) or key_of_comparison(question):
        return [total.adding(by_option(keys))]
    if not over_time:
        return [total]
    best, *finer = units_of_time(question, spanning(question.times))
    more_finely = replace(total, label=_("In shorter periods"))
    return [total.adding(by_option([best])), *(more_finely.adding(by_option([u])) for u in finer)]


def _any_number(unit: str) -> str:
    return "[..]" + ("%" if unit == "パーセント" else unit and spell_literal(unit))
