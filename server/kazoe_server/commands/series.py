"""The series that a query names: a file that came with it, or a statistic of the corpus."""

import re
from collections import Counter
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from kazoe_query.errors import QueryError, Span
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_server.commands.result import Context
from kazoe_server.figures.graphs.lookup import find_graph
from kazoe_server.readers.series import read_series
from kazoe_server.store.arrays import Array

_VOLUME = re.compile("vol|turnover|出来高|売買高|取引高|売買代金")
_FILE_SUFFIX = re.compile(r"\.[A-Za-z]{2,7}")
_LONGEST_NAME = 100


class Series(NamedTuple):
    """Columns with a row a figure, in time order. Days count from 1970."""

    name: str
    start: Array
    end: Array
    value: Array


def named_series(context: Context, name: str, column: str | None, span: Span) -> Series:
    """Raises a `QueryError` at `span` if there is no such series."""
    figures = []
    if name in context.files:
        name, values = read_series(name, context.files[name], column)
        # In a column of volumes, 0 is a day without trading.
        figures = [tuple(figure) for figure in values if figure.value or not is_volume(name)]
        problem = _("The column {name} has no figures.")
    elif _FILE_SUFFIX.fullmatch(PurePath(name).suffix) or len(name) > _LONGEST_NAME:
        problem = _("There is no file {name}.")
    elif column:
        problem = _("There is no file {name}, and column: is for files only.")
    else:
        points = find_graph(context.snapshot, name).points
        # Its other lines may be other companies' or in other units.
        lines = Counter(point.series for point in points)
        longest = max(lines, key=lines.__getitem__, default=name)
        figures = sorted(
            (*point.period, point.value) for point in points if point.series == longest
        )
        name = longest if len(lines) > 1 else name
        problem = _("{name} is neither a file nor a statistic of this corpus. `graph` lists those.")
    if not figures:
        raise QueryError(problem.format(name=name), span, code="series")
    starts, ends, numbers = zip(*figures, strict=True)
    start, end = np.array([starts, ends], "datetime64[D]").astype(int)
    return Series(name, start, end, np.array(numbers, float))


def is_volume(name: str) -> bool:
    """True if a series is named as a volume of trade."""
    return bool(_VOLUME.search(fold(name)))
