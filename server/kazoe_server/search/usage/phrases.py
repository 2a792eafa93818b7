"""Usage examples: Kiwi on the Number Suffix Array (Yoshida and others, section 3.1.1).

The paper walks a suffix array in each direction. Here an even sample of the hits is sorted into a
trie, which serves the right, the left and a gap alike and keeps the cost flat for frequent phrases;
the phrases that come of it are then counted in the whole index. Kiwi cuts by branching alone. These
cuts must also fall between words, and a phrase that many outlets use outranks one outlet's habit.
"""

from collections.abc import Iterator
from math import log1p
from typing import NamedTuple

import numpy as np

from kazoe_query.syntax import Term
from kazoe_server.search.index.contexts import LEFT, NUMBER, RIGHT
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.ranges import range_numbers
from kazoe_server.search.usage.boundaries import LOOKAHEAD, Boundary, Strength, cuts_beside
from kazoe_server.search.usage.sample import Sample, sample_beside, sample_between
from kazoe_server.search.usage.spelling import Choice, Usage, spell_out
from kazoe_server.search.usage.trie import LONGEST, REPEATED, Node, Trie, kiwi_score
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology

FEWEST_ROWS, MOST_ROWS = 10, 2000
"""A lower limit takes the first rows of so many."""
HITS_A_ROW = 120
SPARE_ROWS = 1.2
"""Exact counts reorder what a sample ranked, so some more phrases are counted than are shown."""
OUTLET_EXPONENT = 0.8
LIKELIEST_NEXT = {Strength.IN_COMPOUND: 0.35, Strength.MID_CLAUSE: 0.7, Strength.CLEAN: 1.0}
"""The weaker a boundary, the more must the text branch there: the share of one next character."""
CHANCE = 0.7
"""Taken off every frequency, so that a phrase seen once trails one seen twice by far."""
ONLY_PARTICLES, SAME_WORDS, LONGER, OTHER_NUMBERS = 0.4, 0.2, 0.6, 0.6
"""What is left of the score of a phrase that says little, or little more than a better one."""
COVERED = 0.6
"""A phrase gives way to a better, longer one that has this share of its hits."""
OVERLAP, TRIED_NODES = 1.3, 8
"""For each phrase wanted: how many to find, since some overlap, and how many nodes to try."""
CHECKED_HITS = 8
"""Of a string that is a word in only some of its hits, to find in how many."""
TAGGING_STEP = 3
"""A hit's text is tagged only as far as it is needed, in steps of so many tokens."""
LONGEST_DOUBTFUL = 2
"""A beginning of so few characters ends too many words for one typical hit to speak for it."""
_FIRST_KATAKANA = ord("ァ")


class _Candidate(NamedTuple):
    score: float
    node: Node
    content: int
    is_whole: bool = True
    """False where its hits are mostly those of a longer word."""


class UsualPhrases(NamedTuple):
    usages: list[Usage]
    """The best first."""
    every: int
    """They were drawn from one hit in so many."""
    begin_inside_words: bool = False


def usual_phrases(
    index: Index, morphology: Morphology, term: Term, scope: Scope, limit: int | None
) -> UsualPhrases:
    """The term has at most one gap. Without one, the phrases go on to the right."""
    wanted = min(max(MOST_ROWS if limit is None else limit, FEWEST_ROWS), MOST_ROWS)
    size, spare = wanted * HITS_A_ROW, int(wanted * SPARE_ROWS)
    before, after = (*term.phrases, ())[:2]
    if before and after:
        sample = sample_between(index, before, after, scope, size)
    else:
        sample = sample_beside(index, before or after, RIGHT if before else LEFT, scope, size)
    if not len(sample.starts):
        return UsualPhrases([], sample.every)
    of_fragments = False
    if before and after:
        phrases = _fillings(sample, spare)
    elif not (phrases := _Kiwi(index, morphology, sample, of_fragments=False).best(spare)):
        phrases = _Kiwi(index, morphology, sample, of_fragments=True).best(spare)
        of_fragments = bool(phrases)
    choices = [choice for phrase in phrases for choice in _by_ranges(sample, phrase)]
    choices.sort(key=lambda choice: -choice.score)
    usages = spell_out(index, term, scope, sample, choices[:spare])
    usages.sort(key=lambda usage: -usage.score)
    return UsualPhrases(usages[:wanted], sample.every, of_fragments)


class _Kiwi:
    def __init__(
        self, index: Index, morphology: Morphology, sample: Sample, of_fragments: bool
    ) -> None:
        """`of_fragments` is for a pattern that occurs only inside words."""
        self.of_fragments = of_fragments
        self.index, self.morphology, self.sample = index, morphology, sample
        self.trie = Trie(sample.contexts.tokens, sample.weights)
        self._cuts: dict[int, dict[int, Boundary]] = {}
        self._tagged_depths: dict[int, int] = {}

    def best(self, count: int) -> list[_Candidate]:
        phrases: dict[Node, _Candidate] = {}
        for tried, (share, node) in enumerate(self.trie.branching_nodes()):
            if len(phrases) >= OVERLAP * count or tried >= TRIED_NODES * count:
                break
            row = self._likeliest_to_end(node)
            for depth, cut in reversed(self._cuts_of(row, node.depth).items()):
                branches = depth == node.depth and share <= LIKELIEST_NEXT[cut.strength]
                if depth <= node.depth and (branches or cut.strength == Strength.CLEAN):
                    self._add(phrases, row, depth, cut)
                    break
        if len(phrases) < OVERLAP * count:
            self._add_rare(phrases, count)
        return self._varied(list(phrases.values()))[:count]

    def _likeliest_to_end(self, node: Node) -> int:
        """The typical row, or else one that goes on with a stop or hiragana, which sort first.

        To the left most hits must agree, so there an exception is not worth looking for.
        """
        row, following = self.trie.typical_row(node), self.sample.contexts.tokens[:, node.depth]
        if self.sample.side == LEFT or self._has_cut(row, node.depth):
            return row
        may_end = following[node.first] < min(following[row], _FIRST_KATAKANA)
        return node.first if may_end and self._has_cut(node.first, node.depth) else row

    def _add(self, phrases: dict[Node, _Candidate], row: int, depth: int, cut: Boundary) -> None:
        node = self.trie.node_at(row, depth)
        if node in phrases or not (share := self._share_as_word(node)):
            return
        frequency = _frequency(self.sample, node) * share
        length = cut.content if frequency + CHANCE >= REPEATED else min(cut.content, 1)
        if cut.is_bare:
            frequency = log1p(frequency) / 3  # any noun has thousands of が
        score = kiwi_score(frequency, length) or frequency * ONLY_PARTICLES
        phrases[node] = _Candidate(float(score), node, cut.content, share == 1)

    def _share_as_word(self, node: Node) -> float:
        """男 ends a word in 男が, but most of its hits are 男性. One hit alone may be a slip.

        A phrase that begins inside a word reads as broken, so there most hits must agree.
        """
        is_left = self.sample.side == LEFT
        is_sure = not is_left or node.depth > LONGEST_DOUBTFUL
        if is_sure and self._has_cut(self.trie.typical_row(node), node.depth):
            return 1
        rows = range(node.first, node.last, -(-node.size // CHECKED_HITS))
        first_half, second_half = rows[::2], rows[1::2]
        whole = sum(self._has_cut(row, node.depth) for row in first_half)
        all_agree = whole in (0, len(first_half))
        if all_agree and len(rows) > CHECKED_HITS // 2 + 1:
            return min(whole, 1)
        whole += sum(self._has_cut(row, node.depth) for row in second_half)
        too_few = len(rows) / 2 if is_left else 1
        return whole / len(rows) if whole > too_few else 0

    def _add_rare(self, phrases: dict[Node, _Candidate], count: int) -> None:
        """Give the hits that no phrase accounts for their shortest one."""
        unused = self.trie.lengths > 0
        for _, node, content, is_whole in phrases.values():
            unused[node.first : node.last] &= not (content and is_whole)
        rows = np.flatnonzero(unused)
        for row in rows[self.sample.starts[rows].argsort()][:count].tolist():
            cuts = self._cuts_of(row, LONGEST)
            clean = [depth for depth, cut in cuts.items() if cut.strength == Strength.CLEAN]
            if clean:
                depth = next((depth for depth in clean if cuts[depth].content), clean[-1])
                self._add(phrases, row, depth, cuts[depth])

    def _varied(self, phrases: list[_Candidate]) -> list[_Candidate]:
        """Best first, with less for a phrase that repeats a better one."""
        kept: dict[Node, _Candidate] = {}
        covered: dict[Node, int] = {}
        for score, node, content, is_whole in sorted(phrases, key=lambda phrase: -phrase.score):
            shorter = self.trie.ancestors(node)
            above = [kept[other] for other in shorter if other in kept]
            better = [other.node for other in above if other.content and other.is_whole]
            repeats = any(other.size == node.size for other in better)
            if repeats or (is_whole and covered.get(node, 0) >= COVERED * node.size):
                continue
            for other in better:
                score *= SAME_WORDS if content <= other.depth else LONGER
            kept[node] = _Candidate(score, node, content, is_whole)
            covered |= {other: max(covered.get(other, 0), node.size) for other in shorter}
        return sorted(kept.values(), key=lambda phrase: -phrase.score)

    def _has_cut(self, row: int, depth: int) -> bool:
        return depth in self._cuts_of(row, depth)

    def _cuts_of(self, row: int, depth: int) -> dict[int, Boundary]:
        """By ascending depth, at least as far as the given one."""
        if self._tagged_depths.get(row, 0) < depth:
            deepest = self._tagged_depths[row] = min(depth + -depth % TAGGING_STEP, LONGEST)
            sample = self.sample
            hit = sample.starts.item(row), sample.ends.item(row)
            reach = sample.contexts.reach[row, : deepest + LOOKAHEAD + 1].tolist()
            self._cuts[row] = cuts_beside(
                self.index, self.morphology, hit, sample.side, reach, self.of_fragments
            )
        return self._cuts[row]


def _fillings(sample: Sample, count: int) -> list[_Candidate]:
    """What stands in a gap needs no cutting."""
    tokens = sample.contexts.tokens
    firsts = np.flatnonzero(np.append(True, (tokens[1:] != tokens[:-1]).any(axis=1)))
    lasts, depths = np.append(firsts[1:], len(tokens)), np.count_nonzero(tokens[firsts], axis=1)
    weights = np.add.reduceat(sample.weights, firsts)
    # Among equals the shortest come first: a long gap seen once is seldom a phrase.
    best = np.lexsort((depths, -weights))[:count]
    nodes = map(Node, *(column[best].tolist() for column in (firsts, lasts, depths)))
    return [_Candidate(_frequency(sample, node), node, node.depth) for node in nodes]


def _frequency(sample: Sample, node: Node) -> float:
    """The weight of a node's hits, and somewhat more where several outlets share them."""
    rows = slice(node.first, node.last)
    by_outlet = np.bincount(sample.sources[rows], sample.weights[rows]).tolist()
    damped = sum(weight**OUTLET_EXPONENT for weight in by_outlet if weight)
    return float(damped ** (1 / OUTLET_EXPONENT)) - CHANCE


def _by_ranges(sample: Sample, phrase: _Candidate) -> Iterator[Choice]:
    """A phrase once for each combination of the ranges that its numbers fall into."""
    first, last, depth = phrase.node
    columns = np.flatnonzero(sample.contexts.tokens[first, :depth] == NUMBER).tolist()
    rows = np.arange(first, last)
    if not columns and not sample.values.shape[1]:
        yield Choice(phrase.score, rows, depth, columns, sample.values[first:last])
        return
    values = np.hstack([sample.values[first:last], sample.contexts.values[first:last, columns]])
    groups = [rows - first]
    for column in values.T:
        groups = [part for group in groups for part in _split(group, column[group])]
    groups.sort(key=len, reverse=True)
    for rank, group in enumerate(groups):
        score = phrase.score * len(group) / len(rows) * OTHER_NUMBERS**rank
        yield Choice(score, rows[group], depth, columns, values[group])


def _split(group: Array, values: Array) -> list[Array]:
    if values.min() == values.max():
        return [group]
    numbers = range_numbers(values)
    return [group[numbers == number] for number in range(numbers.max() + 1)]
