"""A sample of each candidate's hits, and where they meet a term's contexts and articles."""

import numpy as np

from kazoe_server.search.index.contexts import LEFT, NUMBER, RIGHT
from kazoe_server.search.index.excerpts import spellings
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.synonyms.contexts import (
    LONGEST_CONTEXT,
    SIDES,
    TermContexts,
    read_beside,
    stands_alone,
)
from kazoe_server.search.synonyms.strings import locate
from kazoe_server.search.synonyms.subjects import subject_cosines
from kazoe_server.search.synonyms.words import KANJI, SCRIPTS, Analysis
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.symbols import from_symbols

CANDIDATE_HITS, CHECKED_HITS = 40, 3
_TAGGED_AROUND = 5  # tokens


class CandidateHits:
    def __init__(
        self, index: Index, scope: Scope, entries: list[Analysis], contexts: TermContexts
    ) -> None:
        self._index, self._entries, self._contexts = index, entries, contexts
        texts = [entry.text for entry in entries]
        self._places, frequencies = locate(index, texts, scope, CANDIDATE_HITS)
        owners = self._places.owners
        self._beside = read_beside(index, self._places.starts, self._places.ends, LONGEST_CONTEXT)
        alone = stands_alone(texts, owners, self._beside)
        self._rows = np.flatnonzero(alone)
        self._matches = contexts.matches(self._beside).among(alone)
        self.counts = np.bincount(owners[alone], minlength=len(texts))
        sampled = np.bincount(owners, minlength=len(texts)).clip(1)
        self.share_alone = self.counts / sampled
        self.every = frequencies / sampled
        """For each candidate, one in how many hits the sample holds."""

    def share_in_compounds(self, side: int) -> Array:
        """Of each candidate's hits, those with a letter other than hiragana beside them."""
        is_letter = SCRIPTS[self._beside[side].tokens[self._rows, 0]] >= KANJI
        times = np.bincount(self._places.owners[self._rows], is_letter, len(self.counts))
        return np.asarray(times / self.counts.clip(1))

    def cosine_of_subjects(self) -> Array:
        """Between the words around each candidate and those around the term."""
        places, term = self._places.take(self._rows), self._contexts
        starts = np.concatenate([term.edges[LEFT], places.starts])
        ends = np.concatenate([term.edges[RIGHT], places.ends])
        return subject_cosines(self._index, starts, ends, np.append(term.hits, self.counts))

    def times_in_contexts(self) -> Array:
        """A row a candidate and a column a context."""
        height, width = len(self.counts), len(self._contexts.counts)
        cells = self._places.owners[self._matches.rows] * width + self._matches.contexts
        return np.bincount(cells, minlength=height * width).reshape(height, width)

    def cosine_of_articles(self, others: Array) -> Array:
        """Between each candidate's articles and those that have a flag."""
        places, count = self._places.take(self._rows), len(self.counts)
        pairs = np.sort(places.owners * len(others) + places.articles)
        owners, articles = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(others))
        every = self.every.clip(1)
        own = np.bincount(owners, minlength=count).clip(1) * every
        shared = np.bincount(owners[others[articles]], minlength=count)
        # One shared article in a sample may be chance, so it stands for no others.
        shared = shared + (shared - 1).clip(0) * (every - 1)
        return np.asarray(np.minimum(shared / np.sqrt(own * np.count_nonzero(others)), 1))

    def values_in(self, context: int, candidate: int) -> Array:
        """`Contexts.values` of a candidate's hits in one context."""
        rows = self._matches.rows[self._matches.contexts == context]
        rows = rows[self._places.owners[rows] == candidate]
        return np.asarray(self._beside[self._contexts.sides[context]].values[rows])

    def spelling_as_word(self, candidate: int, morphology: Morphology) -> str:
        """A candidate's usual spelling; nothing if in the text it is only part of other words."""
        first = self.counts[:candidate].sum()
        rows = self._rows[first : first + self.counts[candidate]]
        rows = rows[:: len(rows) // CHECKED_HITS + 1]
        entry = self._entries[candidate]
        if not any(self._is_word(entry, row, morphology) for row in rows.tolist()):
            return ""
        found = spellings(self._index, self._places.starts[rows], self._places.ends[rows])
        return max(found, key=found.count)

    def _is_word(self, entry: Analysis, row: int, morphology: Morphology) -> bool:
        left, right = (_as_text(self._beside[side].tokens[row])[::side] for side in SIDES)
        start, end = len(left), len(left + entry.text)
        words = morphology.words(left + entry.text + right)
        inside = [word for word in words if word.end > start and word.start < end]
        fits = (inside[0].start, inside[-1].end) == (start, end) and len(inside) <= len(entry.words)
        return fits and inside[0].pos1 not in ("助詞", "助動詞")


def _as_text(tokens: Array) -> str:
    return from_symbols(tokens[:_TAGGED_AROUND]).rstrip("\0").replace(chr(NUMBER), "0")
