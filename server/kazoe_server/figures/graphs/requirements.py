"""What no score can make up for: another company's profit is never the answer."""

import numpy as np

from kazoe_query.fold import fold
from kazoe_server.figures.graphs.candidates import Candidates
from kazoe_server.figures.graphs.evidence import IN_LEAD, IN_SETTING, OWNED, SPELLED, MatchEvidence
from kazoe_server.figures.graphs.lexicon import Lexicon
from kazoe_server.figures.graphs.question import GraphQuestion
from kazoe_server.figures.record import PARTS
from kazoe_server.store.arrays import Array
from kazoe_server.text.names import JAPAN, canonical_place, is_abroad, is_country, is_prefecture

_STANDS_FOR = 0.2
_NEARLY_THE_SAME = 0.6
_POSSIBLE, _FIRM = 0.2, 0.5


def meets_requirements(
    question: GraphQuestion, found: list[Candidates], evidence: MatchEvidence, lexicon: Lexicon
) -> Array:
    """For each candidate, whether it has every owner and place that the question names."""
    elsewhere = np.concatenate([_is_elsewhere(question, one) for one in found])
    meets: Array = _has_names(question, evidence, lexicon) & ~elsewhere
    return meets


def _has_names(question: GraphQuestion, evidence: MatchEvidence, lexicon: Lexicon) -> Array:
    possessors = [word for at, word in enumerate(question.words) if question.is_possessor(at)]
    # 自動車メーカーの asks for any of them, even if some figure's owner is worded just so.
    if all(lexicon.is_common_noun(word.term) and not word.is_proper for word in possessors):
        return np.ones(len(evidence.terms), bool)
    same, holds, _within, instead, typed_instead = evidence.likeness.transpose(2, 0, 1)
    is_written = (same > 0) | (holds == 1)
    # Seen from both sides, since 新車 often stands where 日産 was typed, and yet is not its name.
    stands_for = is_written | (np.sqrt(instead * typed_instead) >= _STANDS_FOR)
    is_owner = evidence.fit[..., OWNED] > 0
    is_named = (evidence.parts[..., : len(PARTS)] >= _POSSIBLE).any(axis=2, keepdims=True)
    in_name = is_owner | (evidence.fit[..., SPELLED] > 0)
    in_name |= (is_written[evidence.terms] & is_named).any(axis=1)
    reworded = in_name | (stands_for[evidence.terms] & is_named).any(axis=1)
    nearby = stands_for[evidence.terms].any(axis=1)
    nearby |= evidence.fit[..., [IN_SETTING, IN_LEAD]].max(axis=2) >= _NEARLY_THE_SAME
    is_ownerless = evidence.parts[..., PARTS.index("owner")].max(axis=1) < _FIRM
    passes = np.ones(len(in_name), bool)
    for at, word in enumerate(question.words):
        if is_owner[:, at].any() and question.is_possessor(at):
            passes &= in_name[:, at]
        elif word.is_proper and canonical_place(word.term) != JAPAN:
            passes &= reworded[:, at] | (nearby[:, at] & (word.is_place | is_ownerless))
    return passes


def _is_elsewhere(question: GraphQuestion, candidates: Candidates) -> Array:
    """Whether each is of another country than the one asked for, or of another prefecture."""
    phrases = [one for one in question.owner_phrases if f"{one}の" in question.text]
    asked = set(filter(None, map(canonical_place, phrases)))
    places, which = candidates.distinct("place")
    own = (canonical_place(fold(place.rpartition(" ")[2])) for place in places)
    is_other = [bool(one) and one not in asked and _is_peer(str(one), asked) for one in own]
    elsewhere: Array = np.array(is_other)[which]
    return elsewhere


def _is_peer(place: str, asked: set[str]) -> bool:
    if is_prefecture(place):
        return any(is_prefecture(one) or is_abroad(one) for one in asked)
    return is_abroad(place) and any(map(_has_no_countries, asked))


def _has_no_countries(place: str) -> bool:
    return is_prefecture(place) or is_country(place)
