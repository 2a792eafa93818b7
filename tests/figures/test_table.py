"""Figures stored as columns."""

import random

import numpy as np
import pytest

from figures.records import random_figures
from kazoe_server.figures.record import NameTerm
from kazoe_server.figures.table import FigureTable, columns_of, joined


@pytest.mark.parametrize("seed", range(5))
def test_a_table_gives_back_its_figures(seed):
    figures = list(random_figures(random.Random(seed)))
    table = FigureTable(columns_of(figures))
    without_terms = [one._replace(terms={}, lead=[]) for one in figures]
    assert table.figures(np.arange(len(table))) == without_terms
    assert table.rows_under(table.terms.index("来場")).tolist() == list(range(len(figures)))


def spelled_out(table):
    """Everything in it, with strings in place of their numbers."""
    terms = np.array(table.terms)
    return (
        table.figures(np.arange(len(table))),
        [terms[table.columns[field]].tolist() for field in ("terms", "setting")],
        [table.columns[field].tolist() for field in ("percents", "tokens")],
        {term: table.rows_under(at).tolist() for at, term in enumerate(table.terms) if at},
        sorted(table.texts),
    )


@pytest.mark.parametrize("seed", range(10))
def test_joined_tables_are_the_table_of_their_figures(seed):
    chooser = random.Random(seed)
    pieces, kept = [], []
    for _ in range(3):
        figures = [
            one._replace(
                terms={
                    str(chooser.randrange(30)): NameTerm(
                        [0.9, 0, 0, 0, 0.9], token=chooser.randrange(999)
                    )
                },
                setting=[one.place or "所"],
            )
            for one in random_figures(chooser)
        ]
        rows = sorted(chooser.sample(range(len(figures)), chooser.randint(1, len(figures))))
        pieces.append((FigureTable(columns_of(figures)), np.array(rows)))
        kept += [figures[row] for row in rows]
    assert spelled_out(FigureTable(joined(pieces))) == spelled_out(FigureTable(columns_of(kept)))
