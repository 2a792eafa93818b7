"""From what a question wants to the queries that give it."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed
from kazoe_query.quantities import SpokenRange
from kazoe_server.asking.bounds import bounded, by_option, keys_of, keys_over_time, spanning
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.deciding import Intent
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.holdings import names_a_measure
from kazoe_server.asking.question import Question

_ASKS_A_PRICE = re.compile("いくら|幾ら|how much")
_UNITS_OF_MEASURES = {
    "歳": re.compile("年齢|歳|年代|\\bages?\\b"),
    "円": re.compile("額|値段|価格|円|amount|price"),
    "人": re.compile("人数"),
    "%": re.compile("割合|パーセント|percent"),
}
_STANDS_FOR_A_NUMBER = re.compile("^[何〜~○◯]+")  # 何年ぶり
_WISHES_TRIED = 3


def readings(question: Question, intent: Intent) -> list[Draft]:
    """The likeliest first. Empty if the question lacks what its likely wishes need."""
    # Without a subject, an unlikely wish that needs none would answer something else altogether.
    tried = intent.wishes[:_WISHES_TRIED] if question.subjects else intent.close
    likely = takewhile(lambda wish: wish != "nothing", tried)
    found = (_DRAFTS_OF_WISH[wish](question) for wish in likely)
    if not (drafts := next(filter(None, found), None)):
        return []
    close = [draft for wish in intent.close for draft in _DRAFTS_OF_WISH[wish](question)[:1]]
    # The second of a wish's drafts may be what its first falls back on.
    kept = 2 if drafts[0].if_empty else 1
    drafts = [*drafts[:kept], *close, *drafts[kept:]]
    return [bounded(draft, question, intent.order) for draft in drafts]


def range_of_figures(quantity: SpokenRange) -> str:
    """With its unit, unless that is キロ, which is short for the statistic's own."""
    return quantity.range + ("" if quantity.unit == "キロ" else quantity.unit)


def _count(question: Question) -> list[Draft]:
    total, keys = Draft("count", question.compared()), keys_of(question)
    if not (total.subjects or keys or question.times or question.filters):
        return [Draft("status")]
    drafts = [total.adding(by_option(keys)) if keys else total]
    if len(total.subjects) > 1 and not question.has(Cue.COMPARE):
        label = _("Articles with all of them")
        drafts.append(replace(drafts[0], subjects=(question.pattern(),), label=label))
    if len(question.wanted) == 1 and not question.has(Cue.ARTICLES, Cue.NEWS):
        names = (question.wanted[0].text + ending for ending in ("件数", "数"))  # 倒産の件数
        if name := next(filter(question.holdings.lists_statistic, names), None):
            drafts.append(Draft("graph", (quote_if_needed(name),)))
    return drafts


def _coverage(question: Question) -> list[Draft]:
    """How much is written about it over time."""
    total = Draft("count", question.compared())
    best, *finer = keys_over_time(question, spanning(question.times))
    more_finely = replace(total, label=_("In shorter periods"))
    return [total.adding(by_option(best)), *(more_finely.adding(by_option(keys)) for keys in finer)]


def _graph(question: Question) -> list[Draft]:
    """Whether a name has points is found out by running it, which reading could not afford."""
    if not (names := question.names()):
        return [] if question.subjects else [Draft("graph"), Draft("status")]
    graph = Draft("graph", tuple(map(quote_if_needed, names)))
    graph = graph.adding(by_option(question.keys)) if question.keys else graph
    unit = question.asked_unit or ("円" if _ASKS_A_PRICE.search(question.line.text) else "")
    sentences = Draft("search", (f"{question.pattern('OR')} NEAR {_any_number(unit)}",))
    if unit or question.has(Cue.HOW_MUCH):
        return [unless_empty(graph), sentences]
    if all(map(names_a_measure, names)):  # how often it is written of would be no answer
        return [unless_empty(graph), sentences, _coverage(question)[0]]
    return [unless_empty(graph), _coverage(question)[0]]


def _figures(question: Question) -> list[Draft]:
    if not (names := question.names()):
        return []
    listed = Draft("figures", (quote_if_needed(names[0]),))
    if question.quantity:
        listed = replace(listed, range=range_of_figures(question.quantity))
        return [unless_empty(listed), _search(question)[0]]
    if names_a_measure(names[0]):
        return [listed, replace(listed, command="graph")]
    return [unless_empty(listed), _articles(question)[0]]


def unless_empty(draft: Draft) -> Draft:
    note = _("{query} has no rows, so the text is searched instead.")
    return replace(draft, if_empty=note.format(query=draft.text()))


def _numbers(question: Question) -> list[Draft]:
    """何歳が多い, 金額の分布, 懲役は何年が多い."""
    if question.quantity:
        return [Draft("numbers", (question.pattern(),))]
    said = (unit for unit, words in _UNITS_OF_MEASURES.items() if words.search(question.line.text))
    number = _any_number(unit := question.asked_unit or next(said, ""))
    if not question.wanted:
        return [Draft("numbers", (number,))] if unit else []
    term = question.wanted[-1].pattern
    if _STANDS_FOR_A_NUMBER.match(term):
        return [Draft("numbers", (_STANDS_FOR_A_NUMBER.sub("[..]", term),))]
    phrases = (term + number, f"{number}の{term}", number + term, f"{number}が{term}")
    phrase = next(filter(question.holdings.holds, phrases), f"{number} NEAR {term}")
    return [Draft("numbers", (phrase,))]


def _any_number(unit: str) -> str:
    return "[..]" + unit.replace("パーセント", "%")


def _articles(question: Question) -> list[Draft]:
    if question.wanted:
        return _matching("articles", question)
    if question.times or question.filters or question.has(Cue.ARTICLES, Cue.NEWS, Cue.TITLE):
        return [Draft("articles"), Draft("topic list")]
    return []


def _search(question: Question) -> list[Draft]:
    """A phrase that the corpus holds is searched for whole, and any other by its terms."""
    phrase, subjects = question.phrase, question.subjects
    if not question.wanted:
        return [Draft("search", (phrase.pattern,))] if phrase and question.has(Cue.SEARCH) else []
    if phrase and phrase.end >= subjects[-1].end:
        is_several_terms = _is_simple(question) and len(subjects) > 1
        if is_several_terms and question.holdings.holds(phrase.pattern):
            return [Draft("search", (phrase.pattern,))]
    return _matching("search", question)


def _is_simple(question: Question) -> bool:
    """True if its pattern is only its subjects side by side, with no operator or range."""
    return not question.quantity and all(each.link in (None, "AND") for each in question.subjects)


def _matching(command: str, question: Question) -> list[Draft]:
    """AとB is read as both, and else as either."""
    both = Draft(command, (question.pattern(),))
    either = Draft(command, (question.pattern("OR"),), label=_("Articles with any of them"))
    if either.subjects == both.subjects:
        if not _is_simple(question):  # an operator would take only one half of a compound
            return [both]
        loose = " ".join(question.holdings.loosened(each.pattern) for each in question.subjects)
        if loose == both.subjects[0]:
            return [both]
        note = _("No article has that compound, so these have its parts.")
        return [replace(both, if_empty=note), Draft(command, (loose,))]
    return [replace(both, if_empty=_("No article has all of them, so these have any.")), either]


def _story(question: Question) -> list[Draft]:
    if not (term := question.story_name()):
        return []
    note = _("No story is about {term}, so these are its articles.").format(term=term)
    return [Draft("topic track", (term,), if_empty=note), _articles(question)[0]]


def _topics(question: Question) -> list[Draft]:
    if question.wanted:
        return [Draft("topic list", (question.story_name(),)), _story(question)[0]]
    return [] if question.subjects else [Draft("topic list"), Draft("articles")]


def _keywords(question: Question) -> list[Draft]:
    return [Draft("keywords", (question.pattern(),) if question.wanted else ())]


def _synonyms(question: Question) -> list[Draft]:
    return [Draft("synonyms", (word,))] if (word := question.word()) else []


def _related(question: Question) -> list[Draft]:
    return [Draft("related", (word,))] if (word := question.word()) else []


def _usage(question: Question) -> list[Draft]:
    if not (word := question.word()):
        return []
    after = Draft("usage", (word,), label=_("What comes after it"))
    return [after, Draft("usage", (f"*{word}",), label=_("What comes before it"))]


def _watch(question: Question) -> list[Draft]:
    """A question changes nothing, so the command that would is only offered."""
    commands = ("articles", "watch", "unwatch") if question.wanted else ()
    return [Draft(command, (question.pattern(),)) for command in commands]


_DRAFTS_OF_WISH: dict[str, Callable[[Question], list[Draft]]] = {
    "articles": _articles,
    "brief": lambda question: [] if question.wanted else [Draft("brief"), Draft("articles")],
    "count": _count,
    "coverage": _coverage,
    "figures": _figures,
    "graph": _graph,
    "keywords": _keywords,
    "nothing": lambda _question: [],
    "numbers": _numbers,
    "related": _related,
    "search": _search,
    "status": lambda question: [] if question.wanted else [Draft("status")],
    "synonyms": _synonyms,
    "topic list": _topics,
    "topic track": _story,
    "usage": _usage,
    "usage before": lambda question: _usage(question)[::-1],
    "watch": _watch,
}
