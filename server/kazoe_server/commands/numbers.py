"""`numbers`: the ranges that a pattern's values fall into."""

from itertools import pairwise

import numpy as np

from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.numerals import plain_number
from kazoe_query.syntax import Query, Range, Term, ranges_of, reported_range, wanted_terms
from kazoe_query.terms import spell_range
from kazoe_server.commands.hints import why_no_hits
from kazoe_server.commands.result import Context, Result
from kazoe_server.commands.selection import select
from kazoe_server.search.index import matching
from kazoe_server.search.ranges import YEAR_UNIT, histogram


def numbers(query: Query, context: Context) -> Result:
    pattern = query.pattern
    assert pattern is not None
    term = next(filter(ranges_of, wanted_terms(pattern)), None)
    if term is None:
        start = query.argument_span[0]
        fix = f"{query.text[:start]}[..]{query.text[start:]}" if isinstance(pattern, Term) else None
        message = _("numbers needs a number range in the pattern, as in [..]円.")
        raise QueryError(message, query.argument_span, fix)
    selection = select(context.snapshot, query.options)
    ranges, column, notes = ranges_of(term), reported_range(pattern), selection.notes
    if phrase := matching.single_phrase(pattern):
        values = selection.index.values(phrase, selection.scope, column)
    else:
        values = matching.find(selection.index, pattern, selection.scope).values[:, column]
        values = values[~np.isnan(values)]
    if not len(values):
        notes = notes or why_no_hits(selection.index, pattern, query.options)
    elif len(ranges) > 1:
        spelled = spell_range(ranges[column].low, ranges[column].high)
        note = _("These are the values of range {number} of {count}, {range}.")
        notes.append(note.format(number=column + 1, count=len(ranges), range=spelled))
    rows = [
        {
            "low": plain_number(low),
            "high": plain_number(high),
            "count": size,
            "commonest": plain_number(commonest),
        }
        for low, high, size, commonest in histogram(values, _counts_years(term, ranges[column]))
    ]
    return Result("numbers", rows, notes)


def _counts_years(term: Term, asked: Range) -> bool:
    return any(
        piece is asked and not isinstance(unit, Range) and unit.text.startswith(YEAR_UNIT)
        for phrase in term.phrases
        for piece, unit in pairwise(phrase)
    )
