"""Topics joined with the search index, which knows the articles' outlets, fields and spellings."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

import numpy as np

from kazoe_query.errors import KazoeError
from kazoe_query.fold import fold, written_forms
from kazoe_query.language import _
from kazoe_query.scripts import to_half_width
from kazoe_query.syntax import Options
from kazoe_server.commands.hints import filter_notes
from kazoe_server.commands.result import Row
from kazoe_server.commands.topic_finding import Found, StoryFinder
from kazoe_server.search.filters import filters_articles, scope_of
from kazoe_server.search.index.excerpts import headlines, spellings
from kazoe_server.search.index.index import Index
from kazoe_server.store.arrays import Array
from kazoe_server.store.progress import progress_note
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import morphology
from kazoe_server.topics.articles import Articles, Labels
from kazoe_server.topics.catalog import Catalog, date_of, day_of
from kazoe_server.topics.features.bags import READ_CHARACTERS
from kazoe_server.topics.features.vectors import descending, groups

_TIMES = [*(f"{hour:02}:{minute:02}" for hour in range(24) for minute in range(60)), ""]
"""By the minute of the day, which is -1 if it is not known."""


class _Join(NamedTuple):
    row: Array
    """For each article of the index, its row in the catalog, or -1."""
    number: Array
    """The other way round. Topics may lack articles, but have none that the index lacks."""


def _join(snapshot: Snapshot) -> _Join:
    articles, index = snapshot.cached(Articles.load), snapshot.cached(Index.load)
    row = articles.rows_of_keys(index.keys)
    number = np.full(len(articles), -1, np.int32)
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
        self.snapshot, self._options = snapshot, options
        self.is_filtered = filters_articles(options)
        self.catalog, self._index = snapshot.cached(Catalog.load), snapshot.cached(Index.load)
        self.articles = self.catalog.articles
        self._join, self._scope = snapshot.cached(_join), scope_of(snapshot, options)
        self.notes = filter_notes(snapshot, options)
        if snapshot.is_behind("topics"):
            note = _("Articles indexed with --only search are in no topic yet.")
            self.notes.append(progress_note(snapshot.store) or note)
        if not len(self.articles):
            self.notes.append(_("Topics need dated articles, and the corpus has none."))

    def rows(self) -> Array:
        """Ascending."""
        articles, since, until = self.articles, self._options.since, self._options.until
        first = articles.rows_before(day_of(since)) if since else 0
        end = articles.rows_before(day_of(until) + 1) if until else len(articles)
        if not len(self._scope.allowed):
            return np.arange(first, end)
        return first + np.flatnonzero(self._passes(self._join.number[first:end]))

    def within(self, rows: Array) -> Array:
        """Those of some rows that pass the filters."""
        if not self.is_filtered:
            return rows
        return np.asarray(rows[self._passes(self._join.number[rows])])

    def in_reading_order(self, rows: Array) -> Array:
        """By day, time and id. The index has the articles of one minute by id."""
        keys = self._join.number[rows], self.articles.minute[rows], self.articles.day[rows]
        return np.asarray(rows[np.lexsort(keys)])

    def headlines(self, rows: Array) -> list[Row]:
        """Each article's id, date, time and title."""
        ids, titles = headlines(self._index, self._join.number[rows])
        dates = map(date_of, self.articles.day[rows].tolist())
        times = map(_TIMES.__getitem__, self.articles.minute[rows].tolist())
        return [
            {"id": article, "date": date, "time": time, "title": title}
            for article, date, time, title in zip(ids, dates, times, titles, strict=True)
        ]

    def find(self, term: str) -> Found:
        tagger = morphology(self.snapshot.words)
        finder = StoryFinder(self.catalog, self._index, self._scope, self._join.row, tagger)
        return finder.find(term)

    def summary(self, topic: int, is_latest: bool = False) -> Row:
        """A row of `topic list`, under the headline that best tells the topic, or the latest."""
        rows = self.within(self.catalog.rows_of_topic(topic))
        best = len(rows) - 1 if is_latest else self.articles.typicality[rows].argmax()
        [headline] = self.headlines(rows[best : best + 1])
        return {
            "topic": self.catalog.topic_id(topic),
            "labels": self.as_written(self.articles.labels(rows)),
            "start": date_of(self.articles.day.item(rows[0])),
            "end": date_of(self.articles.day.item(rows[-1])),
            "size": len(rows),
            "headline": headline["title"],
            "article": headline["id"],
        }

    def as_written(self, labels: Labels) -> list[str]:
        """As their articles spell them: WBC for wbc, and 朝青龍 for 朝青竜."""
        spans = np.array(list(starmap(self._span_of, labels.items())), int).reshape(-1, 2)
        written = spellings(self._index, spans[:, 0], spans[:, 1])
        return [
            to_half_width(text) if text != word and fold(text) == word else word
            for word, text in zip(labels, written, strict=True)
        ]

    def _span_of(self, word: str, rows: Sequence[int]) -> tuple[int, int]:
        """Where in the index the first of some articles has a folded word. Empty if none has, or
        if there is only one way to write it."""
        symbols, start = word.encode("utf-16-le"), 0
        for row in rows if _has_other_spellings(word) else ():
            start, text = self._symbols(row)
            if (found := text.find(symbols)) >= 0:
                return start + found // 2, start + (found + len(symbols)) // 2
        return start, start

    def folded_text(self, row: int) -> str:
        """The article's title and body, as far as its words were read."""
        return self._symbols(row)[1].decode("utf-16-le", "replace")

    def _symbols(self, row: int) -> tuple[int, bytes]:
        """Where an article starts in the index, and its beginning in UTF-16."""
        index, number = self._index, self._join.number.item(row)
        start = index.article_starts.item(number)
        length = min(index.lengths.item(number), 2 * READ_CHARACTERS)
        return start, index.symbols_between(start, start + length).tobytes()

    def _passes(self, numbers: Array) -> Array:
        scope = self._scope
        inside = (numbers >= scope.first) & (numbers < scope.last)
        if len(scope.allowed):
            inside[inside] = scope.allowed[numbers[inside] - scope.first]
        return np.asarray(inside)


@lru_cache(maxsize=1 << 14)
def _has_other_spellings(word: str) -> bool:
    return word != word.upper() or bool(written_forms(word))


def story_keys(snapshot: Snapshot, term_or_id: str) -> Array:
    """The keys of the articles that `topic show` or `topic track` gives; none if there is none."""
    scope = TopicScope(snapshot, Options())
    topic = scope.catalog.find(term_or_id)
    if topic is None:
        rows = scope.find(term_or_id).ranking.story
    else:
        rows = scope.catalog.rows_of_topic(topic)
    return np.asarray(scope.articles.key[scope.within(rows)], int)


class Stories(NamedTuple):
    total: int
    rows: Iterator[Row]


def stories_of_period(snapshot: Snapshot, options: Options) -> tuple[Stories, Stories]:
    """The stories that began within the filters' dates, and those that went on from before.

    Each is a row of `topic list` over the whole story up to `until:`, with its latest headline and
    `added`, its articles within the period. Those with the most come first.
    """
    period = TopicScope(snapshot, options)
    history = TopicScope(snapshot, options._replace(since=None))
    catalog, rows = period.catalog, period.rows()
    first, place = groups(catalog.topic[rows])
    topics, added = catalog.topic[rows[first]], np.bincount(place)
    whole = catalog.topic[history.within(catalog.rows_of_topics(topics))]
    total = np.bincount(groups(whole)[1])
    order = descending(total)
    order = order[descending(added[order])]

    def stories(chosen: Array) -> Stories:
        summaries = (
            history.summary(topics[each], is_latest=True) | {"added": int(added[each])}
            for each in chosen
        )
        return Stories(len(chosen), summaries)

    is_new = (added == total)[order]
    return stories(order[is_new]), stories(order[~is_new])
