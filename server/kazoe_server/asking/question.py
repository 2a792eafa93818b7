"""The pieces of a line, gathered into subjects and bounds."""

import re
from itertools import pairwise
from typing import TypeVar

from kazoe_query.lexer import quote_if_needed
from kazoe_query.quantities import SpokenRange
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.holdings import names_a_measure
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import AskedUnit, Filter, Key, Limit, LinePiece
from kazoe_server.asking.statistics import broken_down
from kazoe_server.asking.subjects import Subject, find_phrase
from kazoe_server.asking.times import When

_ENDS_A_QUESTION = re.compile(
    "(?:\\?|(?:です|ます|でした|ました|でしょう|ません)か|かな|っけ)[ 。!?]*$"
)

_T = TypeVar("_T")


class Question:
    def __init__(self, line: Line, pieces: list[LinePiece], subjects: list[Subject]) -> None:
        self.line, self.holdings, self.pieces = line, line.holdings, pieces
        self.subjects = subjects
        self.wanted = [subject for subject in subjects if subject.link != "NOT"]
        self.phrase = find_phrase(line, pieces)
        self.times = self._all(When)
        self.filters = [each.option for each in self._all(Filter)]
        self.keys = list(dict.fromkeys(key.name for key in self._all(Key)))[:2]
        self.limit = next((limit.rows for limit in self._all(Limit)), None)
        self.asked_unit = next((asked.unit for asked in self._all(AskedUnit)), None)
        self.quantity = next(iter(self._all(SpokenRange)), None)

    def has(self, *cues: Cue) -> bool:
        """Whether it has any of them."""
        return any(cue in cues for cue in self._all(Cue))

    def said(self, cue: Cue) -> str:
        """The words of a cue that it has."""
        piece = next(piece for piece in self.pieces if piece.meaning == cue)
        return self.line.text[piece.start : piece.end]

    @property
    def is_asked(self) -> bool:
        return _ENDS_A_QUESTION.search(self.line.text) is not None

    def pattern(self, lists_are: str = "AND") -> str:
        """All the subjects as one pattern; empty if none is wanted."""
        return self._pattern_of(self.wanted, lists_are)

    def compared(self) -> tuple[str, ...]:
        """A pattern for each subject of a list."""
        return tuple(self._pattern_of(rival, "AND") for rival in _rivals(self.wanted))

    def names(self) -> list[str]:
        """The subjects as names of statistics, which keep their の: トヨタの営業利益."""
        return self.with_breakdown(self._plain_names())

    def with_breakdown(self, names: list[str]) -> list[str]:
        if not self.has(Cue.BREAKDOWN):
            return names
        parts = (part for name in names for part in broken_down(name, self.said(Cue.BREAKDOWN)))
        return list(dict.fromkeys(parts))

    def _plain_names(self) -> list[str]:
        rivals = _rivals([subject for subject in self.wanted if not subject.quantity])
        names = [self._name(rival) for rival in rivals]
        if len(rivals) < 2:
            return names
        if len(rivals[-1]) > 1 and not any(map(names_a_measure, names[:-1])):
            measure = self._name(rivals[-1][1:])  # トヨタとホンダの営業利益
            return [*(f"{owner}の{measure}" for owner in names[:-1]), names[-1]]
        if len(rivals[0]) > 1 and all(len(rival) == 1 for rival in rivals[1:]):
            owner = self._name(rivals[0][:-1])  # トヨタの売上高と営業利益
            return [names[0], *(f"{owner}の{measure}" for measure in names[1:])]
        return names

    def story_name(self) -> str:
        return " ".join(quote_if_needed(subject.text) for subject in self.wanted)

    def word(self) -> str | None:
        """The subject as one word of a pattern, which need not be a noun."""
        if self.phrase and self.holdings.holds(self.phrase.pattern):
            return self.phrase.pattern
        return self.wanted[0].pattern if self.wanted else None

    def _name(self, subjects: list[Subject]) -> str:
        measures = [at for at, each in enumerate(subjects) if names_a_measure(each.text)]
        subjects = subjects[: measures[-1] + 1] if measures else subjects  # 最低気温の記録
        gaps = {self.line.text[left.end : right.start] for left, right in pairwise(subjects)}
        return ("の" if gaps == {"の"} else " ").join(each.text for each in subjects)

    def _all(self, kind: type[_T]) -> list[_T]:
        """But what is taken back: the 去年 of 去年じゃなくて2016年."""
        meanings = [piece.meaning for piece in self.pieces]
        return [
            meaning
            for meaning, following in pairwise([*meanings, None])
            if isinstance(meaning, kind) and (kind is Cue or following != Cue.CORRECTION)
        ]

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


def _rivals(subjects: list[Subject]) -> list[list[Subject]]:
    """Parted where a list sets them side by side."""
    rivals: list[list[Subject]] = []
    for subject in subjects:
        if not rivals or subject.link == "list":
            rivals.append([])
        rivals[-1].append(subject)
    return rivals
