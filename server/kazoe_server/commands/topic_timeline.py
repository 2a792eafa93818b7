"""The timeline of some articles: its phases, who and where it names, and its figures."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.numerals import plain_number
from kazoe_server.commands.result import Row
from kazoe_server.commands.topic_scope import TopicScope
from kazoe_server.figures.graphs.highlights import figures_of_articles
from kazoe_server.figures.naming import statistic_name
from kazoe_server.figures.record import Figure
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology
from kazoe_server.topics.cast import cast_of
from kazoe_server.topics.features.vectors import distinct
from kazoe_server.topics.timeline import Timeline, tell

MOST_FIGURES = 4
ARTICLES_FOR_FIGURES = 40
"""Of a larger story, the most typical and the latest, half and half."""


def timeline(
    scope: TopicScope, rows: Array, term: str = "", prominence: Array | float = 0
) -> tuple[Iterator[Row], dict[str, Any]]:
    """The rows and the meta of an answer, for ascending rows of the catalog.

    `prominence` is that of the term in each of them.
    """
    labels = scope.articles.labels(rows)
    told = tell(scope.articles, rows, prominence, [*list(labels)[:1], *fold(term).split()])
    meta = {
        "labels": scope.as_written(labels),
        "topics": len(distinct(scope.catalog.topic[rows])),
        "names": _names(scope, rows, told),
        "figures": _figures(scope, rows),
    }
    return _phases(scope, rows, told), meta


def _phases(scope: TopicScope, story: Array, told: Timeline) -> Iterator[Row]:
    catalog = scope.catalog
    headlines = story[[phase.headline for phase in told.phases]]
    clusters = catalog.cluster_ids(headlines)
    # No phase ends within a minute, so each keeps its articles in this order.
    ordered = scope.in_reading_order(story)
    everything = scope.headlines(ordered)
    for phase, headline, cluster in zip(told.phases, headlines.tolist(), clusters, strict=True):
        rows, articles = ordered[phase.articles], everything[phase.articles]
        yield {
            "topic": catalog.topic_id(catalog.topic[headline]),
            "cluster": cluster,
            "start": articles[0]["date"],
            "end": articles[-1]["date"],
            "labels": scope.as_written(phase.labels),
            "headline": articles[(rows == headline).argmax()],
            "articles": articles,
        }


def _names(scope: TopicScope, rows: Array, told: Timeline) -> list[Row]:
    """In the order of their first mentions."""

    @cache
    def text_of(article: int) -> str:
        return scope.folded_text(told.read.item(article))

    names = cast_of(told.mentions, text_of, morphology(scope.snapshot.words))
    written = scope.as_written({name.text: [row] for name, row in names.items()})
    ordered = scope.in_reading_order(rows)
    holds = scope.articles.holding(rows, [name.core for name in names])
    holds = holds[:, rows.searchsorted(ordered)]
    first, counts = holds.argmax(axis=1), holds.sum(axis=1).tolist()
    firsts, roles = scope.headlines(ordered[first]), [name.role for name in names]
    return [
        {"name": written[at], "kind": roles[at], "articles": counts[at], "first": firsts[at]}
        for at in first.argsort(kind="stable").tolist()
        if counts[at]
    ]


def _figures(scope: TopicScope, rows: Array) -> list[Row]:
    """The latest value of each of the statistics that the most articles report."""
    half = ARTICLES_FOR_FIGURES // 2
    typical = np.argsort(scope.articles.typicality[rows[:-half]], kind="stable")[-half:]
    keys = scope.articles.key[np.r_[rows[typical], rows[-half:]]]
    reports: dict[tuple[str, str], dict[str, Figure]] = {}
    for figure in figures_of_articles(scope.snapshot, keys):
        if name := statistic_name(figure.measure):
            # An article's first figure of a statistic is its news; the rest are comparisons.
            reports.setdefault((name, figure.unit), {}).setdefault(figure.article, figure)
    most_reported = sorted(reports, key=lambda statistic: -len(reports[statistic]))
    figures = []
    for name, unit in most_reported[:MOST_FIGURES]:
        *_, latest = reports[name, unit].values()
        value, date = plain_number(latest.value), latest.day.isoformat()
        figures.append(
            {"name": name, "value": value, "unit": unit, "date": date, "article": latest.article}
        )
    return figures
