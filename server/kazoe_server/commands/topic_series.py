"""`topic relate` and `topic predict`: topics against a series file or a corpus's statistic."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kazoe_query.language import _, translatable
from kazoe_query.syntax import Query
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.series import Series, is_volume, named_series
from kazoe_server.commands.topic_scope import TopicScope
from kazoe_server.search.index.index import Index
from kazoe_server.search.written import as_written
from kazoe_server.store.arrays import Array
from kazoe_server.topics.articles import Words
from kazoe_server.topics.catalog import date_of
from kazoe_server.topics.features.vectors import distinct, with_values
from kazoe_server.topics.series import predicting, relating
from kazoe_server.topics.series.themes import LEAST_ARTICLES, Themes, find_themes, openings

THEMES_FROM_DAYS = 730
MOST_TOPICS = 2000
SIGNIFICANT = 0.05
LATEST_ARTICLES = 100
SHOWN_THEMES = 5
SHOWN_WORDS = 10

_UNITS = {
    "day": translatable("days"),
    "week": translatable("weeks"),
    "month": translatable("months"),
    "year": translatable("years"),
}


def relate(query: Query, context: Context) -> Result:
    scope, series = TopicScope(context.snapshot, query.options), _series(query, context)
    catalog, rows = scope.catalog, scope.rows()
    if not len(rows):
        return _too_short("relations", scope, series, 0, relating.LEAST_PERIODS)
    middle = (series.start + series.end) // 2
    order = np.argsort(middle, kind="stable")
    periods = relating.common_periods(middle[order], series.value[order], scope.articles.day[rows])
    dated = periods.of_article >= 0
    rows, periods = rows[dated], periods._replace(of_article=periods.of_article[dated])
    if (covered := len(distinct(periods.of_article))) < relating.LEAST_PERIODS:
        return _too_short("relations", scope, series, covered, relating.LEAST_PERIODS)

    broad = np.ptp(scope.articles.day[rows]) >= THEMES_FROM_DAYS
    themes = find_themes(openings(scope.articles, rows), catalog.topic[rows]) if broad else None
    tried, group = _largest(themes.of_article if themes else catalog.topic[rows])
    found = relating.relate(periods, group, len(tried))

    def ranked() -> Iterator[Row]:
        for number in np.argsort(-np.abs(found.correlation), kind="stable").tolist():
            members = rows[group == number]
            labels = (
                _usually_written(scope, themes.labels[tried[number]])
                if themes
                else scope.as_written(scope.articles.labels(members))
            )
            yield {
                "topic": _largest_topic(scope, members),
                "labels": labels,
                "lag": int(found.lag[number]),
                "correlation": round(float(found.correlation[number]), 4),
                "p": float(found.p[number]),
                "size": len(members),
            }

    compared = _(
        "{name} over {periods:,} {units}; tried against it: {tried:,}. "
        "A positive lag is the {units} by which coverage comes first."
    )
    units = _(_UNITS[periods.unit])
    notes = [
        compared.format(
            name=series.name, periods=len(periods.values), units=units, tried=len(tried)
        )
    ]
    if broad:
        notes.append(_("A row is a theme: topics that read alike. Its id is that of the largest."))
    if not (found.p < SIGNIFICANT).any():
        notes.append(_("Nothing moves with the series more than chance would have it."))
    return Result("relations", ranked(), scope.notes + notes, {"lag_unit": periods.unit})


def predict(query: Query, context: Context) -> Result:
    scope, series = TopicScope(context.snapshot, query.options), _series(query, context)
    catalog, rows = scope.catalog, scope.rows()
    start, firsts, figure = np.unique(series.start, return_index=True, return_inverse=True)
    value = np.bincount(figure, series.value) / np.bincount(figure)
    known = np.maximum.accumulate(np.maximum.reduceat(series.end, firsts))

    day = scope.articles.day[rows]
    today = day[-min(LATEST_ARTICLES, len(day) // 5 + 1)] if len(day) else 0
    step = predicting.following_figures(day, start)
    past = (step >= 0) & (known[step] < today)
    if (covered := len(distinct(step[past]))) < predicting.LEAST_STEPS:
        return _too_short("predictions", scope, series, covered, predicting.LEAST_STEPS)
    used = past | (day >= today)
    rows, day, step = rows[used], day[used], step[used]
    bags = openings(scope.articles, rows)
    themes = find_themes(bags, catalog.topic[rows])
    words = with_values(bags.entries, np.ones_like(bags.entries.data))
    rose = np.diff(value, prepend=value[0]) > 0
    history = predicting.Precedents(day, words, themes.of_article, step, rose, known)

    model, test = predicting.learn(history, today), predicting.backtest(history, today)
    latest = np.flatnonzero(day >= today)
    scores = predicting.score(model, history, latest)
    order = np.argsort(-scores, kind="stable")
    probability = np.clip(model.base_rate + test.trust * scores[order], 0.01, 0.99)

    outcome = _(
        "Back-test: {name} rose after {precision:.1%} of the top ten articles, "
        "against a base rate of {base_rate:.1%}."
    )
    verdict = _("That is no better than chance (p = {p:.3f}).")
    if test.p < SIGNIFICANT:
        verdict = _("That is better than chance (p = {p:.3f}).")
    note = f"{outcome} {verdict}".format(name=series.name, **test._asdict())
    figures = {name: round(getattr(test, name), 4) for name in ("precision", "base_rate", "p")}
    meta: dict[str, Any] = {
        "backtest": figures | {"folds": test.folds, "learned_until": date_of(today - 1)},
        "themes": list(_rising_themes(scope, rows, themes, model)),
    }
    if not is_volume(series.name):
        meta["polarity"] = _polarity(scope, bags.words, model)
    predictions = _predictions(scope, rows[latest[order]], probability)
    return Result("predictions", predictions, [*scope.notes, note], meta)


def _series(query: Query, context: Context) -> Series:
    return named_series(context, query.argument, query.options.column, query.argument_span)


def _too_short(kind: str, scope: TopicScope, series: Series, found: int, needed: int) -> Result:
    """`found` figures can be compared with articles."""
    note = _(
        "This takes at least {needed} figures on different dates with articles before them, and "
        "{name} has {found}. It runs from {first} to {last}."
    )
    first, last = date_of(series.start[0]), date_of(series.end.max())
    note = note.format(needed=needed, name=series.name, found=found, first=first, last=last)
    if len(days := scope.articles.day[scope.rows()]):
        span = _("The articles run from {first} to {last}.")
        note += " " + span.format(first=date_of(days[0]), last=date_of(days[-1]))
    return Result(kind, [], [*scope.notes, note])


def _usually_written(scope: TopicScope, words: list[str]) -> list[str]:
    return [as_written(scope.snapshot.cached(Index.load), word) for word in words]


def _largest(group: Array) -> tuple[Array, Array]:
    """The groups that are worth trying, and each article's place among them, or -1."""
    sizes = np.bincount(group[group >= 0])
    tried = np.argsort(-sizes, kind="stable")[:MOST_TOPICS]
    tried = tried[sizes[tried] >= LEAST_ARTICLES]
    place = np.full(len(sizes) + 1, -1)
    place[tried] = np.arange(len(tried))
    return tried, place[group]


def _largest_topic(scope: TopicScope, rows: Array) -> str:
    topics, sizes = np.unique(scope.catalog.topic[rows], return_counts=True)
    return scope.catalog.topic_id(topics[sizes.argmax()])


def _rising_themes(
    scope: TopicScope, rows: Array, themes: Themes, model: predicting.Model
) -> Iterator[Row]:
    for theme in np.argsort(-model.themes.effect, kind="stable")[:SHOWN_THEMES].tolist():
        if (effect := float(model.themes.effect[theme])) > 0:
            members = rows[themes.of_article == theme]
            yield {
                "topic": _largest_topic(scope, members),
                "labels": _usually_written(scope, themes.labels[theme]),
                "effect": round(effect, 3),
            }


def _polarity(scope: TopicScope, words: Words, model: predicting.Model) -> dict[str, float]:
    """The words that lean most toward a rise, and toward a fall."""
    effect = model.words.effect
    order = np.argsort(-effect, kind="stable")
    ends = np.r_[order[:SHOWN_WORDS], order[-SHOWN_WORDS:]].tolist()
    written = _usually_written(scope, [words[word] for word in ends])
    return {text: round(float(effect[word]), 3) for text, word in zip(written, ends, strict=True)}


def _predictions(scope: TopicScope, rows: Array, probability: Array) -> Iterator[Row]:
    columns = zip(rows.tolist(), scope.headlines(rows), probability.tolist(), strict=True)
    for row, article, chance in columns:
        yield {
            "article": article["id"],
            "date": article["date"],
            "title": article["title"],
            "topic": scope.catalog.topic_id(scope.catalog.topic[row]),
            "probability": round(chance, 4),
        }
