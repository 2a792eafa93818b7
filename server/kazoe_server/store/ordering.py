"""Sorts any number of articles by when they appeared, with little more than their ids in memory."""

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.store.volumes import Volumes

_KEYS_AT_ONCE = 20_000
_TIMES_A_DAY = 10_000


def in_result_order(volumes: Volumes, keys: Array) -> tuple[Array, Array]:
    """By newest day, latest time and then id; and each one's characters, with two for the ends."""
    keys, moments, lengths = _by_id(volumes, keys)
    order = np.argsort(-moments, kind="stable")
    return keys[order], lengths[order]


def dated_in_order(volumes: Volumes, keys: Array) -> Array:
    """Those that have a date, by oldest day and then id."""
    keys, moments, _lengths = _by_id(volumes, keys)
    days = moments // _TIMES_A_DAY
    undated = np.count_nonzero(days == 0)
    ordered: Array = keys[np.argsort(days, kind="stable")]
    return ordered[undated:]


def _by_id(volumes: Volumes, keys: Array) -> Array:
    """Three rows: the key, a number that grows with the date and time, and the length."""
    keys = np.sort(keys)
    table = np.stack([keys, keys, keys])
    ids: list[str] = []
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        some = slice(start, start + _KEYS_AT_ONCE)
        own_ids, dates, times, titles, body_lengths = volumes.columns(
            keys[some].tolist(), ("id", "date", "time", "title", "body_length")
        )
        ids += own_ids
        table[1, some] = _as_numbers(dates) * _TIMES_A_DAY + _as_numbers(times)
        table[2, some] = np.add(list(map(len, titles)), body_lengths) + 2
    order = sorted(range(len(ids)), key=ids.__getitem__)
    return table[:, order]


def _as_numbers(values: list[str | None]) -> Array:
    """Dates or times as numbers in the same order. A missing one is 0, and midnight 1."""
    numbers = {
        value: int(value.replace("-", "").replace(":", "")) + 1 if value else 0
        for value in set(values)
    }
    return np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))
