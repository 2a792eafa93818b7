"""A story's articles as a few phases that follow one another, each with a headline and labels.

Clusters overlap in time, and a long story has hundreds. So the story is cut wherever the cluster or
the day changes, and neighbouring pieces are merged by the paper's class model (section 3.1): those
whose merging loses the least likelihood go first, until a suitable number is left.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.topics.articles import Articles, Labels, Mentions, shown_words
from kazoe_server.topics.features.bags import IN_TITLE, emphasis
from kazoe_server.topics.features.vectors import best_of, descending, distinct
from kazoe_server.topics.ranking import IN_A_TITLE

MOST_PHASES = 12
MOST_TRACKED = 1000
"""Articles on a term's timeline. Only a standing subject, over years, has more."""
SELECTED = 300
"""Of such a subject's articles."""
PHASE_LABELS = 4
MOST_PIECES = 48
READ_ARTICLES = 150
"""Of a larger story, the words of only the fittest articles of each piece are read."""
CUT_WORDS = 200
WITHIN_A_CLUSTER = 0.2
"""The share of the loss that counts, where the pieces meet inside one cluster."""
WITHOUT_THE_TERM = 0.1
"""How well an article can tell a story whose term it lacks. One in its title adds 1."""
STRAY = 0.3
"""A title without the term is a stray if it is less typical than this, against the story's mean."""
_MINUTES_A_DAY = 24 * 60


class Phase(NamedTuple):
    articles: slice
    """Of the story's rows."""
    headline: int
    """A place in the story's rows."""
    labels: Labels


class Timeline(NamedTuple):
    phases: list[Phase]
    mentions: Mentions
    """Of the articles that were read."""
    read: Array
    """Their rows."""


def tell(
    articles: Articles, rows: Array, prominence: Array | float, story_names: Sequence[str]
) -> Timeline:
    """Of ascending rows. No phase is labelled by one of `story_names`, unless it has no other.

    The articles in which the story's term has the most `prominence` are the first to tell it.
    """
    day, cluster = articles.day[rows], articles.clusters(rows)
    starts = _piece_starts(day, articles.minute[rows], cluster)
    relevance = np.zeros(len(rows)) + prominence + WITHOUT_THE_TERM
    fitness = _fitness(articles, rows, relevance)
    starts = _without_strays(starts, articles.typicality[rows], prominence)
    read = _fittest(starts, fitness)
    mentions = articles.mentions(rows[read])

    # While there is room, no day's news is hidden behind another's headline.
    wanted = min(max(len(distinct(cluster)), len(distinct(day))), MOST_PHASES)
    piece = starts.searchsorted(read, "right") - 1
    reluctance = 1 + np.log1p(day[starts[1:]] - day[starts[1:] - 1])
    reluctance[cluster[starts[1:]] == cluster[starts[1:] - 1]] *= WITHIN_A_CLUSTER
    starts = starts[_merge_pieces(_counts(mentions, piece), reluctance, wanted)]

    phase = starts.searchsorted(read, "right") - 1
    weights = _word_weights(mentions, phase, relevance[read])
    headlines = read[_headlines(mentions, phase, weights, fitness[read])]
    headlines[0] = read[_opening_report(articles, rows[read[phase == 0]])]
    labels = _labels(mentions, weights, story_names if len(starts) > 1 else ())
    spans = map(slice, starts.tolist(), [*starts[1:].tolist(), len(rows)])
    return Timeline(list(map(Phase, spans, headlines.tolist(), labels)), mentions, rows[read])


def most_telling(articles: Articles, rows: Array, prominence: Array) -> Array:
    """Places in ascending rows: all, or the best of each of `SELECTED` equal stretches."""
    if len(rows) <= MOST_TRACKED:
        return np.arange(len(rows))
    fitness = _fitness(articles, rows, prominence + WITHOUT_THE_TERM)
    stretch = np.arange(len(rows)) * SELECTED // len(rows)
    return best_of(stretch, fitness)


def _fitness(articles: Articles, rows: Array, relevance: Array) -> Array:
    """To stand for the story. The most typical title only repeats its name, hence the root."""
    return np.asarray(np.sqrt(articles.typicality[rows], dtype=np.float32) * relevance)


def _piece_starts(day: Array, minute: Array, cluster: Array) -> Array:
    """Never between two articles of which nobody knows which came first."""
    new_moment_and_cluster = (np.diff(minute) != 0) & (np.diff(cluster) != 0)
    starts = np.flatnonzero((np.diff(day) != 0) | new_moment_and_cluster) + 1
    if len(starts) > MOST_PIECES:
        longest_pauses = np.argsort(day[starts - 1] - day[starts], kind="stable")[
            : MOST_PIECES // 2
        ]
        evenly_spread = np.linspace(0, len(starts) - 1, MOST_PIECES // 2).astype(int)
        starts = starts[distinct(np.r_[longest_pauses, evenly_spread])]
    return np.asarray(np.r_[0, starts])


def _without_strays(starts: Array, typicality: Array, prominence: Array | float) -> Array:
    """A piece whose titles say next to nothing of the story goes with the piece before it."""
    tells = (typicality >= STRAY * typicality.mean()) | (prominence == IN_A_TITLE)
    return np.asarray(np.r_[0, starts[np.logical_or.reduceat(tells, starts)][1:]])


def _fittest(starts: Array, fitness: Array) -> Array:
    """Ascending places: of each piece at least one, and all in all about `READ_ARTICLES`."""
    total, sizes = len(fitness), np.diff(np.r_[starts, len(fitness)])
    piece = np.repeat(np.arange(len(starts)), sizes)
    order = np.lexsort((-fitness, piece))
    quota = np.ceil(sizes * READ_ARTICLES / total)
    return np.sort(order[np.arange(total) - starts[piece] < quota[piece]])


def _counts(mentions: Mentions, piece: Array) -> Array:
    """A row for each piece: its use of each of the story's weightiest words, and of the rest."""
    weight = emphasis(mentions.flags)
    totals = np.bincount(mentions.word, weight * mentions.aptness[mentions.word])
    column = np.minimum(descending(totals).argsort(), CUT_WORDS)
    cells = piece[mentions.article] * (CUT_WORDS + 1) + column[mentions.word]
    counts = np.bincount(cells, weight, (piece[-1] + 1) * (CUT_WORDS + 1))
    return counts.astype(np.float32).reshape(-1, CUT_WORDS + 1)


def _merge_pieces(counts: Array, reluctance: Array, wanted: int) -> Array:
    """The pieces that begin a phase. `reluctance` multiplies the loss at each border."""
    firsts = np.arange(len(counts))
    while (surplus := len(firsts) - wanted) > 0:
        merged = np.add.reduceat(counts, firsts)
        alone = _log_likelihood(merged)
        loss = alone[:-1] + alone[1:] - _log_likelihood(merged[:-1] + merged[1:])
        loss = (loss + 1) * reluctance[firsts[1:] - 1]
        # Borders that are not neighbours do not affect each other, so several go in one round.
        gone: set[int] = set()
        for border in np.argsort(loss, kind="stable")[: (surplus + 1) // 2].tolist():
            if not gone & {border - 1, border + 1}:
                gone.add(border)
        firsts = np.delete(firsts, [border + 1 for border in gone])
    return firsts


def _log_likelihood(counts: Array) -> Array:
    """Of each row's words, under that row's own P(w|c)."""
    shares = (counts + 1e-9) / (counts.sum(axis=1, keepdims=True) + 1e-9)
    return np.asarray((counts * np.log(shares)).sum(axis=1))


def _word_weights(mentions: Mentions, phase: Array, relevance: Array) -> Array:
    """A row for each phase: a word's use in it, times the share of the word's use that is in it."""
    shape = phase[-1] + 1, len(mentions.words)
    cells = phase[mentions.article] * shape[1] + mentions.word
    weight = emphasis(mentions.flags) * relevance[mentions.article]
    use = np.bincount(cells, weight, shape[0] * shape[1]).reshape(shape)
    return np.asarray(use * np.sqrt(use / use.sum(axis=0)) * mentions.aptness)


def _headlines(mentions: Mentions, phase: Array, weights: Array, fitness: Array) -> Array:
    """For each phase, the article whose title says most of what is particular to it."""
    in_title = mentions.flags & IN_TITLE > 0
    article, word = mentions.article[in_title], mentions.word[in_title]
    told = np.bincount(article, weights[phase[article], word], len(phase))
    merit = fitness * told / np.sqrt(np.bincount(article, minlength=len(phase)) + 2)
    return best_of(phase, merit)


def _opening_report(articles: Articles, rows: Array) -> int:
    """The first line has to say what happened, which an early report does best, even if it was
    written before the story had its name."""
    moment = articles.day[rows].astype(int) * _MINUTES_A_DAY + articles.minute[rows]
    earlier_reports = moment.searchsorted(moment)
    return int((articles.typicality[rows] / (earlier_reports + 2)).argmax())


def _labels(mentions: Mentions, weights: Array, story_names: Sequence[str]) -> list[Labels]:
    """A word labels only the phase in which it weighs most."""
    order = descending(weights.max(axis=0))
    phase = weights.argmax(axis=0)[order]

    def rows_of(word: int) -> list[int]:
        return [mentions.first.item(word)]

    labels = []
    for number, of_phase in enumerate(weights):
        own = order[phase == number].tolist()
        shown = shown_words(mentions.words, own, rows_of, PHASE_LABELS, story_names)
        if not shown and of_phase.any():
            shown = {mentions.words[best := of_phase.argmax()]: rows_of(best)}
        labels.append(shown)
    return labels
