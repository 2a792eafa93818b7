"""Keeps a corpus's tables of figures up to date with its articles."""

import numpy as np

from kazoe_query.language import _
from kazoe_server.figures.reading.model import reading_model
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.figures.record import Figure
from kazoe_server.figures.table import Table, columns_of, table_names
from kazoe_server.store.article import Article
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.update import Changes, Update
from kazoe_server.text.morphology import morphology

_ARTICLES_A_JOB = 500
_FULL_TABLE = 50_000  # figures
_ABSORBED = 3
"""New figures take in the last table while it is at most so many times as large as they are."""

_Batch = tuple[tuple[str, ...], list[tuple[int, Article]]]


def update(update: Update, changes: Changes, jobs: Jobs) -> None:
    if changes.removed:
        _remove(update, changes.removed)
    batches = [
        changes.added[at : at + _ARTICLES_A_JOB]
        for at in range(0, len(changes.added), _ARTICLES_A_JOB)
    ]
    work = ((update.words, list(zip(keys, update.articles(keys), strict=True))) for keys in batches)
    waiting: list[Figure] = []
    for figures in jobs.map(_("Figures"), read_batch, work, len(batches)):
        waiting += figures
        if len(waiting) >= _FULL_TABLE:
            _add(update, waiting)
            waiting = []
    if waiting:
        _add(update, waiting)


def read_batch(batch: _Batch) -> list[Figure]:
    words, articles = batch
    tagger, model = morphology(words), reading_model()
    return [one for key, article in articles for one in read_figures(key, article, tagger, model)]


def _remove(update: Update, keys: list[int]) -> None:
    for name in table_names(update):
        table = Table(update.arrays(name))
        kept = np.flatnonzero(~np.isin(table.columns["key"], keys))
        if len(kept) == 0:
            update.drop_arrays(name)
        elif len(kept) < len(table):
            update.put_arrays(name, columns_of(table.figures(kept, with_terms=True)))


def _add(update: Update, figures: list[Figure]) -> None:
    for name in reversed(table_names(update)):
        table = Table(update.arrays(name))
        if len(table) > min(_ABSORBED * len(figures), _FULL_TABLE - len(figures)):
            break
        figures = table.figures(np.arange(len(table)), with_terms=True) + figures
        update.drop_arrays(name)
    update.put_arrays(f"figures-{figures[-1].key:012}", columns_of(figures))
