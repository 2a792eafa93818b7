"""Topics joined with the search index, which knows the articles' outlets, fields and spellings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kazoe_query.errors import KazoeError
from kazoe_query.fold import written_forms
from kazoe_query.language import _
from kazoe_query.syntax import Options
from kazoe_query.terms import literal_pieces
from kazoe_server.commands.hints import filter_notes
from kazoe_server.commands.result import Row
from kazoe_server.commands.topic_finding import Found, StoryFinder
from kazoe_server.search.filters import articles_in, filters_articles, scope_of
from kazoe_server.search.index.excerpts import spellings
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.store.arrays import Array
from kazoe_server.store.progress import progress_note
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import morphology
from kazoe_server.topics.catalog import Articles, Catalog, date_of
from kazoe_server.topics.features.vectors import joined

_READ_AT_ONCE = 250
_HAS_CASE = re.compile("[a-zα-ωа-я]")
_TO_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


class _Join(NamedTuple):
    row: Array
    """For each article of the index, its row in the catalog, or -1."""
    number: Array
    """The other way round."""


def _join(snapshot: Snapshot) -> _Join:
    articles, index = snapshot.cached(Articles.load), snapshot.cached(Index.load)
    row = articles.rows_of_keys(index.keys)
    number = np.full(len(articles.key), -1)
    number[row[row >= 0]] = np.flatnonzero(row >= 0)
    return _Join(row, number)


class TopicScope:
    """The dated articles that a query's filters leave."""

    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        if snapshot.built_at("topics") is None:
            message = _(
                "This corpus was indexed for search only, so it has no topics. "
                "Run kazoe index again without --only search."
            )
            raise KazoeError(progress_note(snapshot.store) or message)
        self.snapshot, self.is_filtered = snapshot, filters_articles(options)
        self.catalog, self._index = snapshot.cached(Catalog.load), snapshot.cached(Index.load)
        self.articles = self.catalog.articles
        self._join, self._scope = snapshot.cached(_join), scope_of(snapshot, options)
        self.notes = filter_notes(snapshot, options)
        if snapshot.is_behind("topics"):
            note = _("Articles indexed with --only search are in no topic yet.")
            self.notes.append(progress_note(snapshot.store) or note)
        if not len(self.articles.key):
            self.notes.append(_("Topics need dated articles, and the corpus has none."))

    def rows(self) -> Array:
        """Ascending."""
        if not self.is_filtered:
            return np.arange(len(self.articles.key))
        passes = np.zeros(len(self.articles.key) + 1, bool)
        passes[self._join.row[articles_in(self._scope)]] = True
        return np.flatnonzero(passes[:-1])

    def rows_of_topics(self, topics: Array | list[int]) -> Array:
        """Ascending."""
        rows = np.sort(joined(map(self.catalog.rows_of_topic, topics)))
        number, scope = self._join.number[rows], self._scope
        inside = (number >= scope.first) & (number < scope.last)
        if len(scope.allowed):
            inside[inside] = scope.allowed[number[inside] - scope.first]
        return np.asarray(rows[inside])

    def in_reading_order(self, rows: Array) -> Array:
        """By day, time and id. The index has the articles of one minute by id."""
        keys = self._join.number[rows], self.articles.minute[rows], self.articles.day[rows]
        return np.asarray(rows[np.lexsort(keys)])

    def headlines(self, rows: Array) -> Iterator[Row]:
        """Each article's id, date, time and title, read as they are asked for."""
        for start in range(0, len(rows), _READ_AT_ONCE):
            keys = self.articles.key[rows[start : start + _READ_AT_ONCE]].tolist()
            for article, date, time, title in self.snapshot.headlines(keys):
                yield {"id": article, "date": date, "time": time, "title": title}

    def find(self, term: str) -> Found:
        tagger = morphology(self.snapshot.words)
        return StoryFinder(self.catalog, self._index, self._scope, self._join.row, tagger).find(
            term
        )

    def summary(self, topic: int, is_latest: bool = False) -> Row:
        """A row of `topic list`, under the headline that best tells the topic, or the latest."""
        rows = self.rows_of_topics([topic])
        best = len(rows) - 1 if is_latest else self.articles.typicality[rows].argmax()
        [headline] = self.headlines(rows[best : best + 1])
        return {
            "topic": self.catalog.topic_id(topic),
            "labels": self.as_written(self.articles.labels(rows), rows),
            "start": date_of(self.articles.day[rows[0]]),
            "end": date_of(self.articles.day[rows[-1]]),
            "size": len(rows),
            "headline": headline["title"],
            "article": headline["id"],
        }

    def as_written(self, words: list[str], rows: Array) -> list[str]:
        """Folded words as these articles spell them: WBC for wbc, and 朝青龍 for 朝青竜."""
        doubtful = [word for word in words if _HAS_CASE.search(word) or written_forms(word)]
        spelled, scope = {}, self._scope_of_rows(rows) if doubtful else self._scope
        for word in doubtful:
            hits, _every = self._index.sample(literal_pieces(word), scope, size=8)
            for text in spellings(self._index, hits.starts[:1], hits.ends[:1]):
                if len(text) == len(word):
                    spelled[word] = text.translate(_TO_HALF_WIDTH)
        return [spelled.get(word, word) for word in words]

    def mentioning(self, words: list[str], rows: Array) -> list[Array]:
        """For each folded word, those of the rows that have it."""
        scope = self._scope_of_rows(rows)
        place = self._join.number[rows] - scope.first
        return [rows[self._index.mark(literal_pieces(word), scope)[place]] for word in words]

    def _scope_of_rows(self, rows: Array) -> Scope:
        numbers = self._join.number[rows]
        first, last = int(numbers.min()), int(numbers.max()) + 1
        allowed = np.zeros(last - first, bool)
        allowed[numbers - first] = True
        return Scope(first, last).only(allowed)


def story_keys(snapshot: Snapshot, term_or_id: str) -> Array:
    """The keys of the articles that `topic show` or `topic track` gives; none if there is none."""
    scope = TopicScope(snapshot, Options())
    topic = scope.catalog.find(term_or_id)
    topics = scope.find(term_or_id).ranking.story if topic is None else [topic]
    return np.asarray(scope.articles.key[scope.rows_of_topics(topics)], int)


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
    topics = np.flatnonzero(added)
    topics = topics[np.lexsort((-total[topics], -added[topics]))]

    def summaries(chosen: Array) -> Iterator[Row]:
        for topic in chosen.tolist():
            yield history.summary(topic, is_latest=True) | {"added": int(added[topic])}

    is_new = added[topics] == total[topics]
    return summaries(topics[is_new]), summaries(topics[~is_new])
