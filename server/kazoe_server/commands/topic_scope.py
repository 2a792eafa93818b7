"""Topics joined with the search index, which knows the articles' outlets and words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kazoe_query.errors import KazoeError
from kazoe_query.fold import fold
from kazoe_query.syntax import Options, Phrase
from kazoe_query.terms import literal_pieces
from kazoe_server.commands.hints import filter_notes
from kazoe_server.commands.result import Row
from kazoe_server.search.filters import scope_of
from kazoe_server.search.index.index import FIELDS, Index
from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import morphology
from kazoe_server.text.names import spellings
from kazoe_server.topics.catalog import Catalog, date_of
from kazoe_server.topics.features.vectors import best_of
from kazoe_server.topics.ranking import about, joint_prominence, prominence, words_of

_READ_AT_ONCE = 250


class _Join(NamedTuple):
    row: Array
    """For each article of the index, its row in the catalog, or -1."""
    place: Array
    """The other way round."""


def _join(snapshot: Snapshot) -> _Join:
    catalog, index = snapshot.cached(Catalog.load), snapshot.cached(Index.load)
    row = catalog.rows_of_keys(index.keys)
    place = np.full(len(catalog.key), -1)
    place[row[row >= 0]] = np.flatnonzero(row >= 0)
    return _Join(row, place)


class TopicScope:
    """The dated articles that a query's `since:`, `until:` and `source:` leave."""

    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        if snapshot.built_at("topics") is None:
            raise KazoeError(
                "This corpus was indexed for search only, so it has no topics. "
                "Run kazoe index again without --only search."
            )
        self.snapshot = snapshot
        self.catalog, self._index = snapshot.cached(Catalog.load), snapshot.cached(Index.load)
        self._join, self._scope = snapshot.cached(_join), scope_of(snapshot, options)
        self.notes = filter_notes(snapshot, options)
        if snapshot.is_behind("topics"):
            self.notes.append("Articles indexed with --only search are in no topic yet.")
        if not len(self.catalog.key):
            self.notes.append("Topics need dated articles, and the corpus has none.")

    def within(self, rows: Array) -> Array:
        first, last, _, allowed = self._scope
        place = self._join.place[rows]
        inside = (place >= first) & (place < last)
        if len(allowed):
            inside[inside] = allowed[place[inside] - first]
        return np.asarray(rows[inside])

    def rows(self) -> Array:
        return self.within(np.arange(len(self.catalog.key)))

    def rows_of_topic(self, topic: int) -> Array:
        return self.within(self.catalog.rows_of_topic(topic))

    def headings(self, rows: Array) -> Iterator[tuple[str, str | None, str]]:
        """Each article's id, date and title, read as they are asked for."""
        for start in range(0, len(rows), _READ_AT_ONCE):
            keys = self.catalog.key[rows[start : start + _READ_AT_ONCE]].tolist()
            for article, date, _time, title in self.snapshot.headlines(keys):
                yield article, date, title

    def summary(self, topic: int, rows: Array) -> Row:
        """A row of `topic list`, for these articles of the topic."""
        [(article, _, headline)] = self.headings(rows[-1:])
        return {
            "topic": self.catalog.topic_id(topic),
            "labels": self.catalog.labels(rows),
            "start": date_of(self.catalog.day[rows[0]]),
            "end": date_of(self.catalog.day[rows[-1]]),
            "size": len(rows),
            "headline": headline,
            "article": article,
        }

    def mentions(self, term: str) -> tuple[Array, Array]:
        """The articles that hold a term, whole or word by word, and its prominence in each."""
        if not (term := fold(term).strip()):
            return np.empty(0, int), np.empty(0)
        rows, prominences = map(np.concatenate, zip(*map(self._find, spellings(term)), strict=True))
        best = best_of(rows, prominences) if len(spellings(term)) > 1 else slice(None)
        return rows[best], prominences[best]

    def _find(self, term: str) -> tuple[Array, Array]:
        words = words_of(term, morphology(self.snapshot.words)) or [term]
        phrases = list(map(literal_pieces, words))
        counts = np.array([self._index.estimate(phrase, self._scope)[0] for phrase in phrases])
        tallies = [self._index.tally(phrase, self._scope) for phrase in phrases]
        rarest = np.where(counts > 0, counts, np.inf).argmin()
        found = np.flatnonzero(tallies[rarest] > 0)
        prominences = [
            self._prominence(*each, found) for each in zip(phrases, tallies, strict=True)
        ]
        best = prominences[0]
        if words != [term]:
            rarities = np.log(2 + self._index.articles / np.maximum(counts, counts[rarest]).clip(1))
            whole = literal_pieces(term)
            best = np.maximum(
                joint_prominence(words, rarities, np.array(prominences)),
                self._prominence(whole, self._index.tally(whole, self._scope), found),
            )
        rows = self._join.row[found + self._scope.first]
        return rows[rows >= 0], best[rows >= 0]

    def _prominence(self, phrase: Phrase, tally: Array, found: Array) -> Array:
        titles = self._scope._replace(field=FIELDS.index("title"))
        in_title = self._index.tally(phrase, titles)[found]
        return prominence(in_title, tally[found] - in_title)


def story_keys(snapshot: Snapshot, term_or_id: str) -> Array:
    """The keys of the articles that `topic show` or `topic track` gives; none if there is none."""
    scope = TopicScope(snapshot, Options())
    catalog = scope.catalog
    topic = catalog.find(term_or_id)
    found = about(catalog, fold(term_or_id), *scope.mentions(term_or_id))[:1]
    topics = found.tolist() if topic is None else [topic]
    return catalog.key[np.flatnonzero(np.isin(catalog.topic, topics))]


def stories_of_period(snapshot: Snapshot, options: Options) -> tuple[Iterator[Row], Iterator[Row]]:
    """The stories that began within the filters' dates, and those that went on from before.

    Each is a row of `topic list` over the whole story up to `until:`, with its latest headline and
    `added`, its articles within the period. Those with the most come first.
    """
    period = TopicScope(snapshot, options)
    history = TopicScope(snapshot, options._replace(since=None))
    topic_of = period.catalog.topic
    added = np.bincount(topic_of[period.rows()], minlength=len(period.catalog.size))
    total = np.bincount(topic_of[history.rows()], minlength=len(added))
    topics = np.lexsort((-total, -added))[: np.count_nonzero(added)]

    def summaries(chosen: Array) -> Iterator[Row]:
        for topic in chosen.tolist():
            summary = history.summary(topic, history.rows_of_topic(topic))
            yield summary | {"added": int(added[topic])}

    is_new = added[topics] == total[topics]
    return summaries(topics[is_new]), summaries(topics[~is_new])
