"""Keeps a corpus's tables of figures up to date with its articles."""

from itertools import islice

import numpy as np

from kazoe_query.language import _
from kazoe_server.figures.naming import with_statistics
from kazoe_server.figures.reading.model import reading_model
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.figures.table import FigureTable, columns_of, joined, table_names
from kazoe_server.store.arrays import Arrays
from kazoe_server.store.article import Article
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.update import Changes, Update
from kazoe_server.text.morphology import morphology

_SMALLEST_JOB, _LARGEST_JOB = 25, 500  # articles
_FEWEST_JOBS = 8  # so that a day's articles keep several cores busy
_RECORDS_AT_ONCE = 5000  # as objects, they take far more memory than as columns
_FULL_TABLE = 50_000  # figures
_ABSORBED = 3
"""New figures take in the last table while it is at most so many times as large as they are."""

_Reading = tuple[tuple[str, ...], list[tuple[int, Article]]]


def update(update: Update, changes: Changes, jobs: Jobs) -> None:
    if changes.removed:
        _remove(update, changes.removed)
    size = min(max(len(changes.added) // _FEWEST_JOBS, _SMALLEST_JOB), _LARGEST_JOB)
    batches = [changes.added[at : at + size] for at in range(0, len(changes.added), size)]
    work = ((update.words, list(zip(keys, update.articles(keys), strict=True))) for keys in batches)
    waiting: list[FigureTable] = []
    for tables in jobs.map(_("Figures"), read_batch, work, len(batches)):
        waiting += map(FigureTable, tables)
        if sum(map(len, waiting)) >= _FULL_TABLE:
            _add(update, waiting)
            waiting = []
    if waiting:
        _add(update, waiting)


def read_batch(batch: _Reading) -> list[Arrays]:
    words, articles = batch
    tagger, model = morphology(words), reading_model()
    figures = (
        one for key, article in articles for one in read_figures(key, article, tagger, model)
    )
    tables = []
    while some := list(islice(figures, _RECORDS_AT_ONCE)):
        tables.append(columns_of(some))
    return tables


def _remove(update: Update, keys: list[int]) -> None:
    for name in table_names(update):
        table = FigureTable(update.arrays(name))
        kept = np.flatnonzero(~np.isin(table.columns["key"], keys))
        if len(kept) == 0:
            update.drop_arrays(name)
        elif len(kept) < len(table):
            update.put_arrays(name, with_statistics(joined([(table, kept)])))


def _add(update: Update, tables: list[FigureTable]) -> None:
    for name in reversed(table_names(update)):
        last, count = FigureTable(update.arrays(name)), sum(map(len, tables))
        if len(last) > min(_ABSORBED * count, _FULL_TABLE - count):
            break
        tables = [last, *tables]
        update.drop_arrays(name)
    columns = joined(table.whole() for table in tables)
    update.put_arrays(f"figures-{columns['key'][-1]:012}", with_statistics(columns))
