"""What a question may mean: a draft for each reading, the likeliest first."""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise

from kazoe_query.commands import COMMANDS
from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed
from kazoe_query.terms import spell_literal
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.draft import Draft, versus_option
from kazoe_server.asking.holdings import Holdings
from kazoe_server.asking.pieces import Filter
from kazoe_server.asking.question import Question, Subject, holds
from kazoe_server.asking.times import When

_MEASURE = re.compile(
    "(?:[率数額量高値価益費金料度温口差比力]|価格|値段|平均|相場|収入|所得|売り?上げ?|残高|寿命|年齢|時間"
    "|損失|赤字|黒字|収支|シェア|レート|金利|者|客|gdp|cpi|topix|ダウ)$",
    re.IGNORECASE,
)
"""How the name of something that is measured ends."""
_UNIT_OF_MEASURE = {
    "年齢": "歳",
    "金額": "円",
    "値段": "円",
    "価格": "円",
    "人数": "人",
    "割合": "%",
}
_KEY_OF_UNIT = {"年": "year", "月": "month", "日": "day"}
_FEWEST_DAYS_FOR = {"year": 3 * 365, "month": 90, "day": 0}


class Reader:
    def __init__(self, question: Question, holdings: Holdings) -> None:
        self._question, self._holdings = question, holdings

    def drafts(self) -> list[Draft]:
        """Empty if the question lacks what any command needs."""
        return [self.bounded(draft) for draft in self._by_intent()]

    def bounded(self, draft: Draft) -> Draft:
        """With the question's dates, filters, order and limit."""
        question = self._question
        filters = [
            each.meaning.option for each in question.filters if isinstance(each.meaning, Filter)
        ]
        fields = [f"in:{cue.name.lower()}" for cue in (Cue.TITLE, Cue.BODY) if question.has(cue)]
        if len(fields) == 1 and draft.subjects:
            draft = draft.adding(*fields)
        draft = draft.without(*{option.partition(":")[0] for option in filters}).adding(*filters)
        draft = draft.adding("as:word" if question.has(Cue.WHOLE_WORD) else "")
        draft = draft.ordered(question.order)
        if question.limit:
            draft = draft.adding(f"limit:{question.limit}")
        return replace(draft, when=self._when(draft.command) or draft.when)

    def _by_intent(self) -> list[Draft]:
        question = self._question
        has = question.has
        if drafts := self._about_words() or self._about_numbers():
            return drafts
        if has(Cue.FIRST) and question.wanted and not has(Cue.STORY, Cue.HOW_MANY):
            return [draft.ordered(Cue.OLDEST) for draft in self._articles()]
        if self._wants_a_count():
            return self._counts()
        if not question.wanted:
            return self._without_subject()
        if drafts := self._figures():
            return drafts
        if has(Cue.TREND, Cue.HOW_MUCH, Cue.COMPARE) or self.keys or question.asked_unit:
            return self._trend()
        if has(Cue.SEARCH) and not has(Cue.ARTICLES, Cue.NEWS):
            return self._hits()
        if has(Cue.STORY, Cue.COURSE) and not (has(Cue.ARTICLES) and not has(Cue.STORY)):
            return self._story()
        if has(Cue.TOPICS):
            topics = Draft("topic list", (self._name(),))
            asks_what_happened = "何" in question.line.text or "なに" in question.line.text
            return self._story() if asks_what_happened else [topics, *self._story()[:1]]
        return self._whatever_is_held()

    # Words and numbers

    def _about_words(self) -> list[Draft]:
        question = self._question
        has, term = question.has, self._term()
        if has(Cue.HOW_MANY, Cue.TREND, Cue.FIRST, Cue.SEARCH) and not has(Cue.USAGE, Cue.SYNONYMS):
            return []
        asks_for_words = has(Cue.WORD, Cue.KEYWORDS)
        asks_what_comes = asks_for_words or not has(Cue.ARTICLES, Cue.NEWS, Cue.STORY, Cue.COURSE)
        asks_what_comes &= not has(Cue.TOPICS) and len(question.subjects) <= 1
        if term and (has(Cue.SYNONYMS) or (asks_for_words and has(Cue.NEAR))):
            return [Draft("synonyms", (term,))]
        if term and (has(Cue.RELATED) or (asks_for_words and has(Cue.TOGETHER))):
            return [Draft("related", (self.pattern() or term,)), Draft("keywords", (term,))]
        if term and asks_what_comes and has(Cue.BEFORE):
            return [Draft("usage", (f"*{term}",))]
        if term and (has(Cue.USAGE) or (asks_what_comes and has(Cue.AFTER))):
            before = Draft("usage", (f"*{term}",), label=_("What comes before it"))
            return [Draft("usage", (term,)), *([] if has(Cue.AFTER) else [before])]
        if has(Cue.KEYWORDS) or (asks_for_words and has(Cue.COMMON, Cue.MAIN, Cue.RISING)):
            return self._keywords()
        return []

    def _keywords(self) -> list[Draft]:
        draft = Draft("keywords", self._pattern_if_any())
        for baseline in self._question.times:
            if baseline.is_baseline and baseline.since and baseline.until:
                draft = draft.adding(versus_option(baseline.since, baseline.until))
        return [draft]

    def _about_numbers(self) -> list[Draft]:
        """何歳が多い, 金額の分布, 懲役は何年が多い."""
        question = self._question
        if not question.has(Cue.COMMON, Cue.DISTRIBUTION) or question.has(Cue.ARTICLES, Cue.NEWS):
            return []
        subjects, unit = question.wanted, question.asked_unit
        if subjects and subjects[-1].text in _UNIT_OF_MEASURE:
            subjects, unit = subjects[:-1], unit or _UNIT_OF_MEASURE[subjects[-1].text]
        if question.quantity:
            return [Draft("numbers", (self.pattern(),))]
        if unit is None and not (subjects and question.has(Cue.HOW_MUCH, Cue.DISTRIBUTION)):
            return []
        number = f"[..]{_spelled_unit(unit or '')}"
        if not subjects:
            return [Draft("numbers", (number,))]
        beside = subjects[-1].pattern
        for word in (beside + number, f"{number}の{beside}", number + beside):
            if holds(word, self._holdings) and (
                unit not in _KEY_OF_UNIT or word.startswith(beside)
            ):
                return [Draft("numbers", (word,))]
        return [] if unit in _KEY_OF_UNIT else [Draft("numbers", (f"{number} NEAR {beside}",))]

    # Counts and statistics

    @property
    def keys(self) -> list[str]:
        """Those asked for outright, or by 何月が多い."""
        question = self._question
        if question.has(Cue.COMMON) and (key := _KEY_OF_UNIT.get(question.asked_unit or "")):
            return [key]
        if question.has(Cue.COMMON) and question.has(Cue.WHEN) and not question.keys:
            return self.units_of_time(self._when("count"))[:1]
        return question.keys[:2]

    def units_of_time(self, when: When | None) -> list[str]:
        """The keys of `by:` that give a readable number of rows, the best first."""
        if (held := self._holdings.period) is None:
            return ["year"]
        since, until = when[:2] if when else (None, None)
        days = (min(until or date.max, held.end) - max(since or date.min, held.start)).days
        units = [unit for unit, fewest in _FEWEST_DAYS_FOR.items() if days >= fewest]
        return units[:2] or ["day"]

    def _wants_a_count(self) -> bool:
        has = self._question.has
        varies = has(Cue.HOW_MUCH, Cue.TREND, Cue.COMPARE, Cue.DISTRIBUTION) or bool(self.keys)
        return has(Cue.HOW_MANY) or (has(Cue.ARTICLES, Cue.NEWS) and varies)

    def _counts(self) -> list[Draft]:
        question = self._question
        total = Draft("count", self.compared())
        if not (total.subjects or self.keys or question.times or question.filters):
            return [total, Draft("status")] if question.has(Cue.TREND) else [Draft("status")]
        drafts = self._divided(total, over_time=question.has(Cue.TREND, Cue.COURSE))
        if len(total.subjects) > 1 and not question.has(Cue.COMPARE):
            both = (self.pattern(),)
            drafts.append(replace(drafts[0], subjects=both, label=_("Articles with all of them")))
        if len(question.wanted) == 1 and not question.has(Cue.ARTICLES, Cue.NEWS):
            names = [question.wanted[0].text + ending for ending in ("件数", "数")]
            drafts += [Draft("graph", (n,)) for n in names if self._holdings.lists_statistic(n)][:1]
        return drafts

    def _divided(self, total: Draft, over_time: bool) -> list[Draft]:
        if self.keys:
            return [total.adding(by_option(self.keys))]
        closed = [when for when in self._question.times if when.since and when.until]
        if len(closed) > 1 and (first := closed[0]).since and first.until:  # 去年と今年
            days = (first.until - first.since).days
            year = "fiscal" if first.since.month == 4 else "year"
            unit = year if days > 300 else "month" if days > 20 else "week" if days else "day"
            return [total.adding(by_option([unit]))]
        if not over_time:
            return [total]
        first_unit, *finer = self.units_of_time(self._when("count"))
        more_finely = (
            replace(total, label=_("In shorter periods")).adding(f"by:{u}") for u in finer
        )
        return [total.adding(f"by:{first_unit}"), *more_finely]

    def _trend(self) -> list[Draft]:
        """A statistic's if the corpus has one by that name, else that of the term's coverage."""
        question, names = self._question, self.names()
        graph = Draft("graph", tuple(map(quote_if_needed, names)))
        over_time = question.has(Cue.TREND)
        counts = self._divided(Draft("count", self.compared()), over_time)
        if question.quantity:
            return counts
        asks_for_a_value = question.asked_unit is not None and not self.keys
        if any(map(self.is_statistic, names)) or (over_time and all(map(_MEASURE.search, names))):
            if not self.keys or all(map(_MEASURE.search, names)):
                return [graph, counts[0]]
            return [counts[0], graph]
        if asks_for_a_value or "いくら" in question.line.text:
            number = f"[..]{_spelled_unit(question.asked_unit or '円')}"
            beside = Draft("search", (f"{self.pattern()} NEAR {number}",))
            return [graph, beside] if self._holdings.has_points(names[0]) else [beside]
        return [*counts, *self._story()[:1]] if over_time and len(names) == 1 else counts

    def _figures(self) -> list[Draft]:
        """A statistic with a range, a list or an order: 負債総額が100億円以上, 視聴率の一覧."""
        question, quantity = self._question, self._question.quantity
        names = [each for each in question.wanted if not each.quantity]
        if not names or question.has(Cue.SEARCH, Cue.ARTICLES, Cue.NEWS, Cue.STORY, Cue.TREND):
            return []
        if not (quantity or question.has(Cue.LIST, Cue.LARGEST, Cue.SMALLEST)):
            return []
        name = names[0].text if quantity else self.names()[0]
        runs_on = quantity is not None and names[0].end == quantity.start and not quantity.unit
        if runs_on or not self.is_statistic(name):  # 震度5以上 is how articles write it
            return []
        figures = Draft("figures", (quote_if_needed(name),), quantity.range if quantity else "")
        return [figures, *(self._hits()[:1] if quantity else [replace(figures, command="graph")])]

    def is_statistic(self, name: str) -> bool:
        is_likely = _MEASURE.search(name) or self._holdings.lists_statistic(name)
        return bool(is_likely) and self._holdings.has_points(name)

    # Stories and articles

    def _story(self) -> list[Draft]:
        name = self._name()
        note = _("No story is about {term}, so these are its articles.").format(term=name)
        drafts = [Draft("topic track", (name,), if_empty=note), self._articles()[0]]
        if not self.is_statistic(self.names()[0]):
            return drafts
        graph = Draft("graph", tuple(map(quote_if_needed, self.names())))
        return [graph, drafts[0]] if _MEASURE.search(self.names()[0]) else [*drafts, graph]

    def _whatever_is_held(self) -> list[Draft]:
        """The question names a subject, and says little of what it wants."""
        question = self._question
        if question.has(Cue.ARTICLES, Cue.NEWS, Cue.LIST, Cue.TITLE):
            return self._articles()
        if question.quantity or any(
            question.line.text[each.start] in '["' for each in question.wanted
        ):
            return self._hits()
        name = self.names()[0]
        if _MEASURE.search(name) and self.is_statistic(name):
            return [Draft("graph", tuple(map(quote_if_needed, self.names()))), self._articles()[0]]
        if not question.has(Cue.REQUEST, Cue.WHEN) and not question.is_asked and not question.times:
            return self._hits()
        return [*self._articles(), Draft("topic track", (self._name(),))]

    def _articles(self) -> list[Draft]:
        return self._matching("articles")

    def _hits(self) -> list[Draft]:
        phrase, question = self._question.phrase, self._question
        is_whole = phrase and all(
            phrase.start <= s.start and s.end <= phrase.end for s in question.subjects
        )
        is_simple = not question.quantity and all(s.link == "AND" for s in question.subjects)
        if (
            phrase
            and is_whole
            and is_simple
            and len(question.subjects) > 1
            and " " not in phrase.text
            and holds(phrase.pattern, self._holdings)
        ):
            return [Draft("search", (phrase.pattern,))]
        return self._matching("search")

    def _matching(self, command: str) -> list[Draft]:
        draft, wanted = Draft(command, (self.pattern(),)), self._question.wanted
        if all(each.link != "list" for each in wanted[1:]) or self._question.has(Cue.BOTH):
            return [draft]
        note = _("No article has all of them, so these have any.")
        either = Draft(
            command, (self.pattern(lists_are="OR"),), label=_("Articles with any of them")
        )
        return [replace(draft, if_empty=note), either]

    def _without_subject(self) -> list[Draft]:
        question = self._question
        has, when = question.has, self._when("articles")
        is_one_day = when is not None and when.since == when.until
        topics, articles, brief = Draft("topic list"), Draft("articles"), Draft("brief")
        if has(Cue.CORPUS) and not has(Cue.STATISTICS, Cue.TOPICS):
            return [Draft("status")]
        if has(Cue.STATISTICS) or (has(Cue.TREND) and not when):
            return [Draft("graph")]
        if has(Cue.BRIEF) or (has(Cue.STORY) and (is_one_day or not when) and not has(Cue.TOPICS)):
            return [brief, topics]
        if has(Cue.TOPICS, Cue.STORY, Cue.COURSE, Cue.RISING, Cue.TREND) or has(
            Cue.MAIN, Cue.LARGEST
        ):
            return [topics, brief if is_one_day else articles]
        if has(Cue.NEWS) and when and not is_one_day and not has(Cue.LIST, Cue.ARTICLES):
            return [topics, articles]
        if has(Cue.NEWS, Cue.ARTICLES, Cue.LIST, Cue.TITLE) or when or question.filters:
            return [articles, brief if is_one_day or not when else topics]
        if self.keys:
            return self._counts()
        return (
            [Draft("search", (question.phrase.pattern,))]
            if question.phrase and has(Cue.SEARCH)
            else []
        )

    # The subjects, as each kind of command takes them

    def pattern(self, lists_are: str = "AND", subjects: list[Subject] | None = None) -> str:
        question = self._question
        groups: list[list[str]] = []  # AND between groups, and OR within each
        previous = None
        for subject in question.wanted if subjects is None else subjects:
            link = lists_are if subject.link == "list" else subject.link
            if previous is None:
                groups.append([subject.pattern])
            elif link == "OR":
                groups[-1].append(subject.pattern)
            elif subject.quantity and holds(groups[-1][-1] + subject.pattern, self._holdings):
                groups[-1][-1] += subject.pattern  # 震度[5..]
            elif link == "NEAR" or subject.quantity or previous.quantity:
                groups[-1][-1] += f" NEAR {subject.pattern}"
            else:
                groups.append([subject.pattern])
            previous = subject
        unwanted = [f"NOT {each.pattern}" for each in question.subjects if each.link == "NOT"]
        is_alone = len(groups) + len(unwanted) == 1
        spelled = [
            " OR ".join(group) if is_alone or len(group) == 1 else f"({' OR '.join(group)})"
            for group in groups
        ]
        return " ".join([*spelled, *unwanted]) if groups else ""

    def compared(self) -> tuple[str, ...]:
        """A pattern for each subject of a list, unless the articles are to have them all."""
        question = self._question
        if question.has(Cue.BOTH, Cue.TOGETHER) and not question.has(Cue.COMPARE):
            return self._pattern_if_any()
        return tuple(self.pattern(subjects=run) for run in self._listed())

    def names(self) -> list[str]:
        """Of statistics. One keeps its grammar, as in トヨタの営業利益."""
        line, names = self._question.line, []
        for run in self._listed():
            is_unbroken = all(line.text[a.end : b.start] == "の" for a, b in pairwise(run))
            names.append(("の" if is_unbroken else " ").join(each.text for each in run))
        return names

    def _listed(self) -> list[list[Subject]]:
        question = self._question
        runs: list[list[Subject]] = []
        has_list = any(each.link == "list" for each in question.wanted[1:])
        for subject in question.wanted:
            is_rival = question.has(Cue.COMPARE) and not has_list and not subject.quantity
            if not runs or subject.link == "list" or is_rival:
                runs.append([])
            runs[-1].append(subject)
        return runs

    def _name(self) -> str:
        return " ".join(quote_if_needed(each.text) for each in self._question.wanted)

    def _term(self) -> str | None:
        """One word of a pattern, for the commands about words."""
        question = self._question
        if question.quantity or (question.wanted and not question.phrase):
            return question.wanted[0].pattern if question.wanted else None
        if (
            question.phrase
            and question.wanted
            and not holds(question.phrase.pattern, self._holdings)
        ):
            return question.wanted[0].pattern
        return question.phrase.pattern if question.phrase else None

    def _pattern_if_any(self) -> tuple[str, ...]:
        return (self.pattern(),) if self._question.wanted else ()

    def _when(self, command: str) -> When | None:
        """Several periods make one, from the first day of any to the last."""
        times = self._question.times
        if "vs" in COMMANDS[command].options:
            times = [when for when in times if not when.is_baseline]
        if not times:
            return None
        since = min(filter(None, (when.since for when in times)), default=None)
        until = max(filter(None, (when.until for when in times)), default=None)
        return When(since, None if since and until and until < since else until)


def by_option(keys: list[str]) -> str:
    return f"by:{','.join(map(quote_if_needed, keys))}"


def _spelled_unit(unit: str) -> str:
    return "%" if unit == "パーセント" else unit and spell_literal(unit)
