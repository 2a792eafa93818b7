"""What a figure says beyond the name that was typed: whose it is, where, and of which group."""

import re
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from kazoe_query.fold import fold, fold_characters
from kazoe_query.scripts import HIRAGANA
from kazoe_server.figures.graphs.matching import Match
from kazoe_server.figures.graphs.question import GraphQuestion
from kazoe_server.figures.graphs.spelling import bare
from kazoe_server.figures.record import PARTS
from kazoe_server.text.names import (
    JAPAN,
    canonical_name,
    canonical_place,
    is_prefecture,
    same_name,
    usual_name,
)

_SUBJECTS = [part for part in PARTS if part != "measure"]
_THE_OUTLET = frozenset(["本社", "本紙"])
_VERB = re.compile(f"(?!り)[{HIRAGANA}]$")  # 盆踊り is a noun
_HONORIFIC = re.compile("(?:氏|さん|選手)$")


class Qualifier(NamedTuple):
    part: str
    identity: str
    """The same for all wordings of one owner or place."""
    text: str
    is_telling: bool = False
    """Whether the statistic's own name would have it, as a temperature's does its city."""


class Qualifiers:
    """Reads the figures of one graph, and remembers their owners so that each gets one identity."""

    def __init__(self, question: GraphQuestion) -> None:
        self._question = question
        self._long_words = [word.term for word in question.words if len(word.term) > 2]
        self._owners: dict[str, list[str]] = defaultdict(list)
        self._known: dict[tuple[str, str], Qualifier | None] = {}

    def of(self, match: Match) -> list[Qualifier]:
        qualifiers: dict[str, Qualifier] = {}
        for part, texts in self._phrases(match).items():
            found = [one for text in texts if (one := self._remembered(part, text))]
            for one in found:
                # Of ミナトヤ and 旅館ミナトヤ, the shorter will do.
                if not any(other.identity in one.identity != other.identity for other in found):
                    telling = one._replace(is_telling=_tells(match, one.text))
                    qualifiers.setdefault(one.identity, telling)
        return list(qualifiers.values())

    def _phrases(self, match: Match) -> dict[str, list[str]]:
        """By part, those that may set the figure apart."""
        figure, tells = match.figure, partial(_tells, match)
        owners = [figure.source if one in _THE_OUTLET else one for one in figure.owner.split()]
        # Beside the owner that was asked for, another is mostly the source or a misreading.
        if not all(self._remembered("owner", one) for one in owners):
            owners = list(filter(tells, owners))
        places = [one for one in figure.place.split() if tells(one) or _is_region(one)]
        measures = [one for one in figure.measure.split() if tells(one) and not _VERB.search(one)]
        return {part: getattr(figure, part).split() for part in _SUBJECTS} | {
            "owner": owners,
            "place": places[-1:],  # of 埼玉県 熊谷市, the last
            "measure": measures,
        }

    def _remembered(self, part: str, text: str) -> Qualifier | None:
        if (part, text) not in self._known:
            identity = self._identity(part, _HONORIFIC.sub("", fold(text)))
            wording = _HONORIFIC.sub("", text) if part == "owner" else text
            self._known[part, text] = Qualifier(part, identity, wording) if identity else None
        return self._known[part, text]

    def _identity(self, part: str, phrase: str) -> str:
        """Empty where the phrase adds nothing to the typed name."""
        if self._is_asked(part, phrase) or (len(phrase) < 2 and not canonical_place(phrase)):
            return ""
        if part == "measure":
            return usual_name(phrase)
        if place := canonical_place(phrase):
            if place == JAPAN and self._question.breakdown != "国":
                return ""
            town = place.rstrip("市町村")  # 熊谷 is 熊谷市, but 大阪 is not 大阪市
            return town if town and not is_prefecture(town) else place
        return self._owner(canonical_name(phrase)) if part == "owner" else phrase

    def _is_asked(self, part: str, phrase: str) -> bool:
        if any(same_name(typed, phrase) for typed in self._question.owner_phrases):
            return True
        if part == "place":
            return phrase in self._question.terms
        # MERSコロナウイルス is asked for by MERS.
        return phrase in self._question.text or any(word in phrase for word in self._long_words)

    def _owner(self, name: str) -> str:
        """A short form has only characters of the long one, so few need a closer look."""
        known, own = self._owners[name[:1]], set(name)
        for other in known:
            is_related = own.issuperset(other) or own.issubset(other)
            if is_related and same_name(other, name):
                return other
        known.append(name)
        return name


def _tells(match: Match, phrase: str) -> bool:
    return any(term in bare(phrase) for term in match.telling)


def _is_region(phrase: str) -> bool:
    return canonical_place(fold_characters(phrase)) is not None


def contradict(one: list[Qualifier], other: list[Qualifier]) -> bool:
    """True if both name an owner, a place or a group, and not the same."""
    for part in _SUBJECTS:
        first, second = ([it.identity for it in some if it.part == part] for some in (one, other))
        if first and second and not any(is_piece(a, b) for a in first for b in second):
            return True
    return False


def is_piece(one: str, other: str) -> bool:
    """True for 東京都心 and 都心, in either order, but false for two places that are known."""
    if canonical_place(one) and canonical_place(other):
        return one == other
    return one in other or other in one
