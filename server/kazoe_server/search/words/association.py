"""The sentences of a pattern, and the network of the terms that share them."""

from collections.abc import Iterator

import numpy as np

from kazoe_query.syntax import Pattern, Phrase
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Scope
from kazoe_server.search.words.index import WordIndex
from kazoe_server.store.arrays import Array

LINKS_A_TERM = 1.5


class Sentences:
    """Those with a hit, as columns in result order."""

    def __init__(self, index: WordIndex, pattern: Pattern, scope: Scope) -> None:
        starts = matching.find(index, pattern, scope).starts
        sentences = index.sentences_at(starts)
        is_first = np.diff(sentences, prepend=-2) > 0
        sentences, starts = sentences[is_first], starts[is_first]
        self._index, self._numbers = index, sentences
        self.articles = index.articles_at(starts)
        self.places = sentences - index.sentences_at(index.starts[self.articles])
        """Each one's number within its article."""
        having = np.zeros(scope.last - scope.first, bool)
        having[self.articles - scope.first] = True
        self._scope, self.article_count = scope.only(having), int(np.count_nonzero(having))

    def articles_with(self, phrase: Phrase) -> int:
        """How many articles have the phrase in one of these sentences."""
        index, found = self._index, []
        for wording in index.wordings(phrase):
            # Most candidates are in other sentences, and need not be checked for whole words.
            hits = index.candidates(wording, self._scope)
            places = matching.places_among(index.sentences_at(hits.starts), self._numbers)
            shared = places >= 0
            articles = self.articles[places[shared]]
            found.append(articles[index.are_words(wording, hits.take(shared), articles)])
        ascending = np.sort(np.concatenate(found), kind="stable")  # merges the sorted runs
        return int(np.count_nonzero(np.diff(ascending, prepend=-1)))


def strongest_links(shared: Array) -> Iterator[tuple[int, int, float]]:
    """Pairs of terms and their Jaccard coefficient, given how many sentences each two share.

    As in KH Coder's network, only the strongest are kept, so that clusters show.
    """
    own = shared.diagonal()
    ones, others = np.nonzero(np.triu(shared, 1))
    both = shared[ones, others]
    jaccard = both / (own[ones] + own[others] - both)
    for link in np.argsort(-jaccard, kind="stable")[: round(LINKS_A_TERM * len(shared))]:
        yield int(ones[link]), int(others[link]), float(jaccard[link])
