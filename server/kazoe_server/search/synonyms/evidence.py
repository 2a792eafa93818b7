"""What speaks for and against each candidate: named figures, which the ranker weighs."""

from collections.abc import Callable

import numpy as np

from kazoe_query.scripts import is_hiragana, is_kanji, is_katakana
from kazoe_server.search.index.contexts import LEFT, RIGHT
from kazoe_server.search.synonyms.contexts import TermContexts
from kazoe_server.search.synonyms.hits import CandidateHits
from kazoe_server.search.synonyms.thesaurus import Thesaurus
from kazoe_server.search.synonyms.vectors import SPACES, WordVectors
from kazoe_server.search.synonyms.words import KANJI, SCRIPTS, Analysis
from kazoe_server.store.arrays import Array
from kazoe_server.text.names import usual_name

Measures = dict[str, Array]
"""By name, a figure for each candidate."""

_SIDE_NAMES = {LEFT: "left", RIGHT: "right"}
_SCRIPTS: dict[str, Callable[[str], bool]] = {
    "kanji": is_kanji,
    "hiragana": is_hiragana,
    "katakana": is_katakana,
    "Latin": str.isascii,
}
_FRONT_RUNNERS = 5
_NEAR, _NEAR_WITH_KANJI = 0.15, 0.25  # cosines
_NO_SHARE = 0.01  # keeps a logarithm finite
_ALIKE_RANKS = 40
"""What shared characters count for falls to a third over this many places in the order by use."""


def shared_contexts(hits: CandidateHits, contexts: TermContexts) -> tuple[Array, Array]:
    """What each context adds for each candidate, and the most that it could add.

    A context counts for more the fewer candidates have it.
    """
    times = hits.times_in_contexts().astype(np.float32)
    rarity = np.log((len(times) + 2) / (np.count_nonzero(times, axis=0) + 1), dtype=np.float32)
    own = (contexts.counts / contexts.hits).astype(np.float32)
    times /= hits.counts.clip(1)[:, None]
    return np.sqrt(np.minimum(own, times)) * rarity, np.sqrt(own) * rarity


def from_use(
    hits: CandidateHits, contexts: TermContexts, shared: Array, most: Array, has_term: Array
) -> Measures:
    """What the corpus shows. `shared` and `most` are those of `shared_contexts`."""

    def share_of(wanted: Array) -> Array:
        return np.asarray(np.log(shared @ wanted / (most @ wanted + 1e-9) + _NO_SHARE))

    count, has_words = len(hits.counts), np.asarray(contexts.is_letter.any(axis=1))
    left, right = share_of(contexts.sides == LEFT), share_of(contexts.sides == RIGHT)
    sampled, subjects = np.log(hits.counts + 10), hits.cosine_of_subjects()
    frequency = np.log(hits.counts * hits.every + 1)
    own_frequency = np.log(contexts.hits * contexts.every + 10)
    evidence = {
        "left contexts": left,
        "right contexts": right,
        "contexts with words": share_of(has_words),
        "contexts of particles": share_of(~has_words),
        "contexts behind the best": np.sort(left + right)[-_FRONT_RUNNERS:][0] - left - right,
        # More hits share more contexts by chance.
        "rank by contexts": _log_rank(left + right - sampled / 3),
        "subjects": subjects,
        "subjects above the mean": (subjects - subjects.mean()) / (subjects.std() + 1e-9),
        "rank by subjects": _log_rank(subjects),
        "articles": np.sqrt(hits.cosine_of_articles(has_term)),
        "sampled hits": sampled,
        "frequency": frequency,
        "the term's frequency": np.full(count, own_frequency),
        "gap in frequency": abs(frequency - own_frequency),
        "stands alone": hits.share_alone,
    }
    for side, name in _SIDE_NAMES.items():
        own = (SCRIPTS[contexts.beside[side].tokens[:, 0]] >= KANJI).mean()
        other = hits.share_in_compounds(side)
        evidence[f"in compounds, {name}"] = other
        evidence[f"the term in compounds, {name}"] = np.full(count, own)
        evidence[f"gap in compounds, {name}"] = abs(other - own)
    return evidence


def from_vectors(vectors: WordVectors, term: Analysis, entries: list[Analysis]) -> Measures:
    """What other text has shown of common words."""
    cosines = vectors.cosines(term.text, [entry.text for entry in entries])
    evidence = {
        "has vectors": np.array([term.text in vectors and e.text in vectors for e in entries]),
        "rank by vectors": _log_rank(cosines.sum(axis=1)),
    }
    for space, column in zip(SPACES, cosines.T, strict=True):
        evidence[f"{space} vectors"] = column
        evidence[f"rank by {space} vectors"] = _log_rank(column)
    return evidence


def from_thesaurus(thesaurus: Thesaurus, term: Analysis, entries: list[Analysis]) -> Measures:
    listed = thesaurus.rewordings(term)
    theirs = [thesaurus.synonyms(entry.text) for entry in entries]
    closeness = np.array([listed.get(entry.text, 0) for entry in entries])
    return {
        "listed": closeness > 0,
        "closeness in the thesaurus": np.sqrt(closeness),
        "synonyms in common": np.log1p([len(listed.keys() & other) for other in theirs]),
        "listed synonyms": np.log1p([len(other) for other in theirs]),
        "the term's listed synonyms": np.full(len(entries), np.log1p(len(listed))),
    }


def from_spelling(term: Analysis, entries: list[Analysis], use: Measures) -> Measures:
    """What the letters and UniDic show.

    A shared character counts only as far as the two are used alike.
    """

    def each(figure: Callable[[Analysis], float]) -> Array:
        return np.fromiter(map(figure, entries), float, len(entries))

    rank_by_use = np.expm1(_log_rank(-use["rank by contexts"] - use["rank by subjects"]))
    alike = np.exp(-rank_by_use / _ALIKE_RANKS)
    letters, origin, reading, kana = set(term.text), term.origin, term.reading, term.loose_kana
    part_of_speech, name, size = term.part_of_speech, usual_name(term.text), term.size
    kanji = each(lambda e: len(e.kanji & term.kanji) / max(len(term.kanji), 1))
    evidence = {
        "same lemma": each(lambda e: e.lemmas == term.lemmas),
        "original spelling": each(lambda e: e.text == origin or e.origin == term.text),
        "same reading": each(lambda e: e.reading == reading),
        "same kana": each(lambda e: e.loose_kana == kana),
        "same name": each(lambda e: usual_name(e.text) == name),
        "any kanji": (kanji > 0) * alike,
        "share of kanji": kanji * alike,
        "first letter": each(lambda e: e.text[0] == term.text[0]) * alike,
        "last letter": each(lambda e: e.text[-1] == term.text[-1]) * alike,
        "letters": each(lambda e: len(letters & set(e.text)) / len(letters | set(e.text))) * alike,
        "same part of speech": each(lambda e: e.part_of_speech == part_of_speech),
        "same kind of noun": each(lambda e: e.words[-1].pos2 == part_of_speech[1]),
        "proper": each(lambda e: e.words[-1].pos2 == "固有名詞"),
        "the term is proper": np.full(len(entries), part_of_speech[1] == "固有名詞"),
        "unknown": each(lambda e: not e.words[0].reading),
        "more words": each(lambda e: e.size) > size,
        "further words": (each(lambda e: len(e.words)) - len(term.words)).clip(0),
        "one character": each(lambda e: len(e.text) == 1 < len(term.text)),
        "length": np.log(each(lambda e: len(e.text)) / len(term.text)),
    }
    for script, is_in_script in _SCRIPTS.items():
        evidence[script] = np.array([is_in_script(entry.text) for entry in entries])
        evidence[f"the term is {script}"] = np.full(len(entries), is_in_script(term.text))
    return evidence


def may_be_listed(evidence: Measures) -> Array:
    """True for another spelling of the term, a word of the thesaurus, and one that is used like it.

    Particles alone do not show that. Nor does a kanji: 出産 has one of 倒産, but not its subjects.
    """
    ways = ("same lemma", "original spelling", "same kana", "same name", "listed")
    is_known = np.any([evidence[way] for way in ways], axis=0)
    subjects = evidence["subject vectors"]
    is_used_alike = (evidence["contexts with words"] > np.log(1.01 * _NO_SHARE)) | (
        subjects >= _NEAR
    )
    is_apart = np.where(
        evidence["has vectors"],
        subjects < _NEAR_WITH_KANJI,
        evidence["subjects above the mean"] <= 0,
    )
    only_looks_alike = is_apart & (evidence["articles"] == 0) & (evidence["any kanji"] > 0)
    return np.asarray(is_known | (is_used_alike & ~only_looks_alike))


def _log_rank(figures: Array) -> Array:
    return np.asarray(np.log1p((-figures).argsort(kind="stable").argsort()))
