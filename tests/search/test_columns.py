"""Columns that stand for an array over all articles give what that array would."""

import numpy as np
import pytest

from kazoe_server.search.index.columns import RunColumn, Scattered, recoded

PARTS = [np.array(part, np.int32) for part in ([7, 7, 5], [], [5, 5, 9, 7], [2_000_000_000])]
WHOLE = np.concatenate(PARTS)
PLACES = np.array([7, 0, 3, 3, 6, 2])


@pytest.mark.parametrize("places", [PLACES, PLACES[:0], 4, slice(1, 6), slice(0), slice(2, 99)])
def test_runs_read_as_the_whole_array(places):
    assert RunColumn(PARTS)[places].tolist() == WHOLE[places].tolist()


def test_runs_keep_a_value_once():
    assert RunColumn([np.repeat([3, 1], 1000)]).values.tolist() == [3, 1]
    assert RunColumn([])[:1].tolist() == []


def test_scattered_values_read_as_the_whole_array():
    column = Scattered(map(len, PARTS), lambda file, rows: PARTS[file][rows])
    assert column.whole().tolist() == list(map(column.item, range(len(WHOLE)))) == WHOLE.tolist()
    # BM25 multiplies a length by the number of articles, which 32 bits do not hold.
    assert (column[PLACES] * 1000).tolist() == [1000 * value for value in WHOLE[PLACES].tolist()]


def test_codes_are_as_narrow_as_their_values_allow():
    few, many = ([1, 0], np.array([0, 1, 1])), ([300], np.array([0]))
    assert recoded([few]).itemsize == 1
    assert recoded([few, many]).tolist() == [1, 0, 0, 300]
