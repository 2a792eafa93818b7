"""What a figure says beyond the name that was typed: whose it is, where, and of which group."""

import re
from typing import NamedTuple

from kazoe_query.fold import fold
from kazoe_server.figures.graphs.lexicon import Lexicon
from kazoe_server.figures.graphs.question import Question
from kazoe_server.figures.record import Figure
from kazoe_server.text.names import JAPAN, canonical_name, canonical_place, same_name

_THE_OUTLET = frozenset(["本社", "本紙"])
_HONORIFIC = re.compile("(?:氏|さん|選手)$")
_NOUN = re.compile(".*[^ぁ-ん]")
_TELLING = 0.65  # a word that is typed this often, where a figure has it, tells figures apart
_EXPLAINED = 0.12


class Qualifier(NamedTuple):
    part: str
    identity: str
    """The same for all wordings of one owner or place."""
    text: str


class Qualifiers:
    """Reads the figures of one graph, and remembers their owners so that each gets one identity."""

    def __init__(self, question: Question, lexicon: Lexicon) -> None:
        self._question, self._lexicon = question, lexicon
        self._other_wordings = [
            written
            for word in question.words
            for written, (share, _) in lexicon.wordings.get(word.term, {}).items()
            if share >= _EXPLAINED and len(written) > 1
        ]
        self._telling_words = [word.term for word in question.words if len(word.term) > 2]
        self._owners: dict[str, list[str]] = {}
        self._known: dict[tuple[str, str], Qualifier | None] = {}

    def of(self, figure: Figure) -> list[Qualifier]:
        owners = [figure.source if one in _THE_OUTLET else one for one in figure.owner.split()]
        # Of 埼玉県 熊谷市 the last is the place.
        phrases = [("owner", one) for one in owners] + [
            ("place", one) for one in figure.place.split()[-1:]
        ]
        phrases += [("group", one) for one in figure.group.split()]
        phrases += [("measure", one) for one in figure.measure.split()]
        for phrase in phrases:
            if phrase not in self._known:
                self._known[phrase] = self._qualifier(*phrase)
        found = {one.identity: one for one in map(self._known.get, reversed(phrases)) if one}
        # Of ミナトヤ and 旅館ミナトヤ, the shorter will do.
        kept = [
            one
            for identity, one in found.items()
            if not any(other in identity for other in found.keys() - {identity})
        ]
        return kept[::-1]

    def _qualifier(self, part: str, text: str) -> Qualifier | None:
        folded = _HONORIFIC.sub("", fold(text))
        if len(folded) < 2 or folded in self._question.text:
            return None
        if part != "place" and any(word in folded for word in self._telling_words):
            return None  # MERSコロナウイルス for MERS
        if part == "measure":
            return Qualifier(part, folded, text) if self._tells_apart(folded) else None
        identity = canonical_name(folded)
        is_asked = any(same_name(phrase, folded) for phrase in self._question.openings)
        if is_asked or canonical_place(folded) == JAPAN:
            return None
        if part == "owner":
            known = self._owners.setdefault(identity[:1], [])
            identity = next((one for one in known if same_name(one, identity)), identity)
            if identity not in known:
                known.append(identity)
        elif not canonical_place(folded):
            identity = identity.rstrip("市町村") or identity
        return Qualifier(part, identity.removesuffix("市") or identity, text)

    def _tells_apart(self, phrase: str) -> bool:
        """True for the 参院選 of a graph of 投票率, and false for another wording of the name."""
        if not _NOUN.fullmatch(phrase):
            return False
        is_reworded = any(written in phrase for written in self._other_wordings)
        shared = sum(character in self._question.text for character in phrase)
        typed_share = self._lexicon.written.get(phrase, [1.0])[0]
        return not is_reworded and 2 * shared < len(phrase) and typed_share >= _TELLING


def contradict(one: list[Qualifier], other: list[Qualifier]) -> bool:
    """True if both name an owner, a place or a group, and not the same."""
    for part in ("owner", "place", "group"):
        first, second = ({it.identity for it in some if it.part == part} for some in (one, other))
        if first and second and not any(a in b or b in a for a in first for b in second):
            return True
    return False
