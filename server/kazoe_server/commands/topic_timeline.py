"""The timeline of some articles: its phases, who and where it names, and its figures."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.numerals import plain_number
from kazoe_server.commands.result import Row
from kazoe_server.commands.topic_scope import TopicScope
from kazoe_server.figures.graphs.catalogue import statistic_name
from kazoe_server.figures.graphs.highlights import figures_of_articles
from kazoe_server.figures.record import Figure
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology
from kazoe_server.topics.cast import cast_of
from kazoe_server.topics.catalog import Mentions
from kazoe_server.topics.timeline import Phase, tell

MOST_FIGURES = 4
ARTICLES_FOR_FIGURES = 40
"""Of a larger story, the most typical and the latest, half and half."""


def timeline(
    scope: TopicScope, rows: Array, term: str = ""
) -> tuple[Iterator[Row], dict[str, Any]]:
    """The rows and the meta of an answer, for ascending rows of the catalog."""
    labels = scope.articles.labels(rows)
    phases, mentions = tell(scope.articles, rows, [*labels[:1], *fold(term).split()])
    meta = {
        "labels": scope.as_written(labels, rows),
        "topics": len(np.unique(scope.catalog.topic[rows])),
        "names": _names(scope, rows, mentions),
        "figures": _figures(scope, rows),
    }
    return (_phase(scope, rows, phase) for phase in phases), meta


def _phase(scope: TopicScope, story: Array, phase: Phase) -> Row:
    rows, headline = scope.in_reading_order(story[phase.articles]), int(story[phase.headline])
    articles = list(scope.headlines(rows))
    return {
        "topic": scope.catalog.topic_id(scope.catalog.topic[headline]),
        "cluster": scope.catalog.cluster_id(headline),
        "start": articles[0]["date"],
        "end": articles[-1]["date"],
        "labels": scope.as_written(phase.labels, rows),
        "headline": articles[rows.tolist().index(headline)],
        "articles": articles,
    }


def _names(scope: TopicScope, rows: Array, mentions: Mentions) -> list[Row]:
    """In the order of their first mentions."""
    names = cast_of(mentions, morphology(scope.snapshot.words))
    having = scope.mentioning([name.core for name in names], scope.in_reading_order(rows))
    written = scope.as_written([name.text for name in names], rows)
    named = [each for each in zip(names, written, having, strict=True) if len(each[2])]
    named.sort(key=lambda each: each[2][0])
    firsts = scope.headlines(np.array([its_rows[0] for _, _, its_rows in named], int))
    return [
        {"name": text, "kind": name.role, "articles": len(its_rows), "first": first}
        for (name, text, its_rows), first in zip(named, firsts, strict=True)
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
