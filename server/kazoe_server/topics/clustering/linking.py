"""Articles into topics (section 3.3): the two groups with the strongest bond merge, repeatedly.

The paper links every two clusters that are similar enough, so one stray link joins two stories for
good. Here a bond sums the ties of all the compared pairs between two groups. Average linkage would
divide that by both sizes, and leave an affair's angles apart: few of their articles are each
other's neighbours. So it is divided by less.
"""

import heapq

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled
from kazoe_server.topics.features.vectors import number_by_first

# These are set. `python -m training.topics score` shows what a change does.
LARGER_POWER, SMALLER_POWER = 0.4, 0.7
LEAST_BOND = 0.024


def link(
    pairs: tuple[Array, Array],
    strengths: Array,
    group: Array,
    whole_size: Array | None = None,
) -> Array:
    """Each article's group after merging, numbered as its first article.

    `strengths` are those of the ties of the pairs of articles. Where the articles are a selection,
    `whole_size` is that of each one's group.
    """
    total, group = len(group), number_by_first(group)
    one, other = group[pairs[0]], group[pairs[1]]
    both_ways = np.tile(strengths.astype(float), 2), (np.r_[one, other], np.r_[other, one])
    ties = csr_array(both_ways, (total, total))
    # Each group's ties are a linked list, so that two groups' lists are joined in one step.
    following = np.r_[np.arange(1, ties.nnz + 1), np.full(total, -1)]
    tied = np.flatnonzero(np.diff(ties.indptr))
    following[ties.nnz + tied], following[ties.indptr[tied + 1] - 1] = ties.indptr[tied], -1

    into = np.arange(total)
    size = np.bincount(group, minlength=total) if whole_size is None else whole_size.copy()
    _merge(ties.indices.astype(np.int32), ties.data, following.astype(np.int32), size, into)
    while (into[into] != into).any():
        into = into[into]
    return number_by_first(into[group])


@compiled()
def bond(ties: float, size: int, other_size: int) -> float:
    larger, smaller = max(size, other_size), min(size, other_size)
    return float(ties / larger**LARGER_POWER / smaller**SMALLER_POWER)


@compiled()
def _merge(target: Array, strengths: Array, following: Array, size: Array, into: Array) -> None:
    """Fills in the group that each merges `into`. A tie has a `target` group, a sum of `strengths`
    and the tie `following` it. After all the ties, `following` has each group's first one."""
    ties, total = len(target), len(size)
    last, tie_to = np.empty(total, np.int64), np.full(total, -1)
    # The queue has each group's strongest bond, as it was at the group's latest visit.
    queue, queued = [(0.0, 0, 0, 0)][:0], np.zeros(total)  # empty, but numba can tell its type
    unvisited = total
    while unvisited or queue:
        # Every group is visited once, and then again whenever its bond's turn has come.
        if unvisited:
            group = unvisited = unvisited - 1
        else:
            negated, group, other, joint_size = heapq.heappop(queue)
            if into[group] != group or queued[group] != -negated:
                continue
            if into[other] == other and size[group] + size[other] == joint_size:
                if size[other] > size[group]:
                    group, other = other, group
                into[other], size[group] = group, joint_size
                following[last[group]] = following[ties + other]

        # Leave it one tie to each other group.
        previous = ties + group
        while following[previous] >= 0:
            tie = following[previous]
            while into[target[tie]] != target[tie]:
                target[tie] = into[target[tie]]
            twin = tie_to[target[tie]]
            if twin < 0 and target[tie] != group:
                tie_to[target[tie]], previous = tie, tie
                continue
            following[previous] = following[tie]
            if twin >= 0:
                strengths[twin] += strengths[tie]
        last[group] = previous

        strongest, partner = LEAST_BOND, -1
        tie = following[ties + group]
        while tie >= 0:
            other = target[tie]
            tie_to[other] = -1
            if strengths[tie] > strongest:  # a bond is never more, and takes longer to work out
                of_bond = bond(strengths[tie], size[group], size[other])
                if of_bond > strongest:
                    strongest, partner = of_bond, other
            tie = following[tie]
        queued[group] = strongest
        if partner >= 0:
            heapq.heappush(queue, (-strongest, group, partner, size[group] + size[partner]))
