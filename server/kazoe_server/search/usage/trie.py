"""Kiwi's trie of continuations (Tanaka-Ishii and Nakagawa), as a sorted table of contexts.

A node is a run of rows that share their first tokens. A phrase may end where branching rises, that
is where no one token takes most of what follows, and it scores by frequency and length. Unlike in
the paper, frequency is a sum of weights, so that repeated text can count for less.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kazoe_server.search.index.contexts import END
from kazoe_server.store.arrays import Array

LONGEST = 14
PREDICTABLE = 0.8
REPEATED = 1.9
"""The least weight of a usual phrase: two hits, unless one is a copy of the other."""


class Node(NamedTuple):
    first: int
    last: int
    depth: int

    @property
    def size(self) -> int:
        return self.last - self.first


def sorted_order(tokens: Array) -> Array:
    return tokens.astype(">u2").view(f"S{2 * tokens.shape[1]}").ravel().argsort(kind="stable")


def kiwi_score(frequency: Array | float, length: Array | int) -> Array:
    return np.asarray(frequency * np.log2(1 + length))


class Trie:
    def __init__(self, tokens: Array, weights: Array) -> None:
        """`tokens` are in `sorted_order`, and have more than `LONGEST` columns."""
        rows = len(tokens)
        self.lengths = np.count_nonzero(tokens, axis=1)
        differs = (tokens[1:] != tokens[:-1]) | (tokens[1:] == END)
        differs[:, LONGEST] = True
        shared = np.append(0, differs.argmax(axis=1))
        # The nodes of all depths in one list: a row starts one wherever it shares less than that.
        self._keys = np.flatnonzero(shared < np.arange(1, LONGEST + 2)[:, None])
        self._key_list = self._keys.data  # for looking up one at a time
        self._sizes = np.diff(self._keys, append=rows * (LONGEST + 1))
        self._rows, self._running = rows, np.append(0, weights.cumsum())

    def branching_nodes(self) -> Iterator[tuple[float, Node]]:
        """Repeated phrases, best first, each with the share of its likeliest next token."""
        repeated = np.flatnonzero(self._sizes > 1)
        keys, sizes = self._keys[repeated], self._sizes[repeated]
        depths, firsts = np.divmod(keys, self._rows)
        weights = self._running[firsts + sizes] - self._running[firsts]
        parents = keys.searchsorted(keys[depths > 0] - self._rows, "right") - 1
        heaviest = np.zeros(len(keys))
        np.maximum.at(heaviest, parents, weights[depths > 0])
        shares = np.maximum(heaviest / weights, 1 / sizes)
        shares[depths == LONGEST - 1] = PREDICTABLE  # cut for its length alone
        scores = kiwi_score(weights, depths + 1)
        cuts = np.flatnonzero((shares <= PREDICTABLE) & (weights >= REPEATED))
        for cut in cuts[np.argsort(-scores[cuts], kind="stable")].tolist():
            first = int(firsts[cut])
            node = Node(first, first + int(sizes[cut]), int(depths[cut]) + 1)
            yield float(shares[cut]), node

    def node_at(self, row: int, depth: int) -> Node:
        base = (depth - 1) * self._rows
        at = bisect_right(self._key_list, base + row) - 1
        first = self._key_list[at] - base
        return Node(first, first + self._sizes.item(at), depth)

    def ancestors(self, node: Node) -> list[Node]:
        return [self.node_at(node.first, depth) for depth in range(1, node.depth)]

    def typical_row(self, node: Node) -> int:
        """The row that goes on from a node in the most usual way."""
        return node.first + int(self._popularity[node.first : node.last].argmax())

    @cached_property
    def _popularity(self) -> Array:
        return np.asarray(np.repeat(self._sizes, self._sizes).reshape(-1, self._rows).sum(axis=0))
