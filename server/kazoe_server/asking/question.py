"""The pieces of a line, gathered into what is wanted, of what, and within which bounds."""

import re
from itertools import pairwise
from typing import TypeVar

from kazoe_query.lexer import quote_if_needed
from kazoe_query.quantities import Quantity
from kazoe_server.asking.cues import ORDERS, WANTS, Cue
from kazoe_server.asking.holdings import names_a_measure
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import AskedUnit, Filter, Key, Limit, Piece
from kazoe_server.asking.subjects import Subject, find_phrase, find_subjects, with_set_phrases
from kazoe_server.asking.terms import settled_pieces
from kazoe_server.asking.times import When

_ENDS_A_QUESTION = re.compile(
    "(?:\\?|(?:です|ます|でした|ました|でしょう|ません)か|かな|っけ)[ 。!?]*$"
)
_UNIT_OF_MEASURE = {"年齢": "歳", "年": "歳", "金額": "円", "額": "円", "値段": "円", "価格": "円"}
_UNIT_OF_MEASURE |= {
    "人数": "人",
    "割合": "%",
    "歳": "歳",
    "円": "円",
    "ages": "歳",
    "amounts": "円",
}
_MARKS_A_NOUN = ("の", "は", "を", "に", "って", "という")
_RANKS = re.compile("(?:トップ|ベスト|ワースト|上位|top )[0-9一二三五十]")
_ANY_AFFAIR = ("事件", "問題", "騒動", "話", "議論")

_Kind = TypeVar("_Kind")


class Question:
    def __init__(self, line: Line, filters_are_terms: bool = False) -> None:
        self.line, self.holdings = line, line.holdings
        self.pieces = settled_pieces(line, filters_are_terms)
        self.cues = set(self._all(Cue))
        self.times = self._all(When)
        self.filters = [each.option for each in self._all(Filter)]
        self.keys = list(dict.fromkeys(key.name for key in self._all(Key)))[:2]
        self.limit = next((limit.rows for limit in self._all(Limit)), None)
        self.cues |= {Cue.LARGEST} if self.limit and _RANKS.search(line.text) else set()
        self.order = next((order for order in ORDERS if order in self.cues), None)
        self.asked_unit = next((asked.unit for asked in self._all(AskedUnit)), None)
        self.quantity = next(iter(self._all(Quantity)), None)
        self.phrase = find_phrase(line, self.pieces)
        self.subjects = self._without_generic(find_subjects(line, self.pieces))
        if not self.subjects and self.phrase and _stands_as_a_noun(line, self.pieces, self.phrase):
            self.subjects = [self.phrase]
        if not self.has(Cue.COMPARE, Cue.BOTH, Cue.EITHER):
            self.subjects = with_set_phrases(line, self.subjects)
        self.wanted = [subject for subject in self.subjects if subject.link != "NOT"]

    def has(self, *cues: Cue) -> bool:
        """Whether it has any of them."""
        return not self.cues.isdisjoint(cues)

    def said(self, cue: Cue) -> str:
        """The words of a cue that it has."""
        piece = next(piece for piece in self.pieces if piece.meaning == cue)
        return self.line.text[piece.start : piece.end]

    @property
    def is_asked(self) -> bool:
        return _ENDS_A_QUESTION.search(self.line.text) is not None

    @property
    def is_plain(self) -> bool:
        """True for a word, phrase or pattern that asks nothing."""
        has_bounds = self.times or self.keys or self.quantity or self.limit or self.asked_unit
        leaves_out = self.has(Cue.WITHOUT) and len(self.wanted) < len(self.subjects)
        asks = self.has(*WANTS, *ORDERS, Cue.REQUEST, Cue.TITLE) or self.is_asked
        return not (asks or has_bounds or leaves_out)

    def pattern(self, lists_are: str = "AND") -> str:
        """All the subjects as one pattern; empty if none is wanted."""
        return self._pattern_of(self.wanted, "OR" if self.has(Cue.EITHER) else lists_are)

    def compared(self) -> tuple[str, ...]:
        """A pattern for each subject of a list, unless the articles are to have all or any."""
        if self.has(Cue.BOTH, Cue.TOGETHER, Cue.EITHER) and not self.has(Cue.COMPARE):
            return (self.pattern(),) if self.wanted else ()
        return tuple(self._pattern_of(rival, "AND") for rival in self._rivals())

    def names(self) -> list[str]:
        """The subjects as names of statistics, which keep their の: トヨタの営業利益."""
        names = []
        for rival in self._rivals():
            measures = [at for at, each in enumerate(rival) if names_a_measure(each.text)]
            rival = rival[: measures[-1] + 1] if measures else rival  # 最低気温の記録
            gaps = {self.line.text[left.end : right.start] for left, right in pairwise(rival)}
            names.append(("の" if gaps == {"の"} else " ").join(each.text for each in rival))
        return names

    def story_name(self) -> str:
        return " ".join(quote_if_needed(subject.text) for subject in self.wanted)

    def word(self) -> str | None:
        """The subject as one word of a pattern, which need not be a noun."""
        phrase = None if self.quantity else self.phrase
        if phrase and (not self.wanted or self.holdings.holds(phrase.pattern)):
            return phrase.pattern
        return self.wanted[0].pattern if self.wanted else None

    def _all(self, kind: type[_Kind]) -> list[_Kind]:
        return [piece.meaning for piece in self.pieces if isinstance(piece.meaning, kind)]

    def _without_generic(self, subjects: list[Subject]) -> list[Subject]:
        """Here 金額 only names a unit, and 事件 only says that a story is meant."""
        generic: list[str] = []
        if self.quantity or self.has(Cue.COMMON, Cue.DISTRIBUTION):
            generic += _UNIT_OF_MEASURE
            measures = (_UNIT_OF_MEASURE.get(subject.text) for subject in subjects)
            if not self.quantity:
                self.asked_unit = self.asked_unit or next(filter(None, measures), None)
        if self.has(Cue.TOPICS, Cue.MAIN) or (self.has(Cue.STORY, Cue.COURSE) and subjects[1:]):
            generic += _ANY_AFFAIR
        return [subject for subject in subjects if subject.text not in generic]

    def _rivals(self) -> list[list[Subject]]:
        """The wanted subjects, parted where a list or a comparison sets them side by side."""
        has_list = any(subject.link == "list" for subject in self.wanted[1:])
        all_are_rivals = self.has(Cue.COMPARE) and not has_list
        rivals: list[list[Subject]] = []
        for subject in self.wanted:
            if not rivals or subject.link == "list" or (all_are_rivals and not subject.quantity):
                rivals.append([])
            rivals[-1].append(subject)
        return rivals

    def _pattern_of(self, subjects: list[Subject], lists_are: str) -> str:
        if not subjects:
            return ""
        groups = [[subjects[0].pattern]]  # AND between the groups, and OR within each
        for previous, subject in pairwise(subjects):
            link = lists_are if subject.link == "list" else subject.link
            if link == "OR":
                groups[-1].append(subject.pattern)
            elif subject.quantity and self.holdings.holds(groups[-1][-1] + subject.pattern):
                groups[-1][-1] += subject.pattern  # 震度[5..]
            elif link == "NEAR" or subject.quantity or previous.quantity:
                groups[-1][-1] += f" NEAR {subject.pattern}"
            else:
                groups.append([subject.pattern])
        unwanted = [f"NOT {each.pattern}" for each in self.subjects if each.link == "NOT"]
        if len(groups) == 1 and not unwanted:
            return " OR ".join(groups[0])
        spelled = [f"({' OR '.join(group)})" if group[1:] else group[0] for group in groups]
        return " ".join(spelled + unwanted)


def _stands_as_a_noun(line: Line, pieces: list[Piece], phrase: Subject) -> bool:
    """True for the verb of 上がるの類義語, and the greeting of ありがとうは何回."""
    first = line.word_at(phrase.start)
    cue = next((piece for piece in pieces if piece.start >= phrase.end), None)
    is_marked = cue is not None and line.text[phrase.end : cue.start] in _MARKS_A_NOUN
    return is_marked and first.pos1 in ("動詞", "形容詞", "副詞", "感動詞")
