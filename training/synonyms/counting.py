"""Word vectors from counts: positive pointwise mutual information, reduced by SVD."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from kazoe_query.fold import fold
from kazoe_server.store.arrays import Array
from kazoe_server.text.compounds import compound_spans, role_of
from kazoe_server.text.morphology import morphology, read_token

FEWEST_USES, FEWEST_USES_OF_A_CONTEXT = 6, 20
LONGEST_COMPOUND = 3
WINDOW = 5
DIMENSIONS = 200
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "副詞")


class Counted(NamedTuple):
    words: list[str]
    uses: Array
    by_grammar: Array
    """From the one or two words on either side."""
    by_subject: Array
    """From the content words within `WINDOW`."""


class _Text(NamedTuple):
    spellings: list[str]
    numbers: Array
    """Of each token's spelling."""
    is_content: Array
    words: Array
    """A row a use of a content word or a compound: its spelling, first token and end."""


def count_words(texts: Iterable[str]) -> Counted:
    text = _read(texts)
    uses = np.bincount(text.words[:, 0])
    kept = np.flatnonzero(uses >= FEWEST_USES)
    spellings, firsts, ends = text.words[uses[text.words[:, 0]] >= FEWEST_USES].T
    rows = kept.searchsorted(spellings)

    def table(rows: Array, contexts: Array, weight: float = 1) -> sparse.csr_matrix:
        counts = np.full(len(rows), weight, np.float32)
        return sparse.csr_matrix((counts, (rows, contexts)), (len(kept), len(text.spellings)))

    numbers, beside = np.pad(text.numbers, 2), []
    for near, far in ((firsts + 1, firsts), (ends + 2, ends + 3)):  # places in the padded text
        beside.append(table(rows, numbers[near]))
        # A particle says little without the word beyond it.
        is_grammar = ~np.pad(text.is_content, 2)[near]
        pairs = (numbers[near] * len(text.spellings) + numbers[far])[is_grammar]
        columns = np.unique(pairs, return_inverse=True)[1]
        ones = np.ones(len(columns), np.float32)
        shape = len(kept), columns.max() + 1
        beside.append(sparse.csr_matrix((ones, (rows[is_grammar], columns)), shape))

    content, before = text.numbers[text.is_content], np.append(0, text.is_content.cumsum())
    around = sum(
        table(rows, content.take(places, mode="clip"), 2 / (2 + distance))
        for distance in range(WINDOW)
        for places in (before[firsts] - 1 - distance, before[ends] + distance)
    )
    words = [text.spellings[number] for number in kept.tolist()]
    return Counted(words, uses[kept], _reduced(sparse.hstack(beside).tocsr()), _reduced(around))


def _read(texts: Iterable[str]) -> _Text:
    token_number: dict[str, int] = defaultdict(count().__next__)
    every_token = chain.from_iterable(morphology().tokens(fold(text) + "。") for text in texts)
    tokens = np.fromiter(map(token_number.__getitem__, every_token), np.int32)
    kinds = list(map(read_token, token_number))

    number_of: dict[str, int] = defaultdict(count().__next__)
    numbers = np.array([number_of["0" if pos2 == "数詞" else word] for word, _, pos2, _ in kinds])
    is_content = np.array(
        [pos1 in _CONTENT and pos2 != "数詞" and word.isalnum() for word, pos1, pos2, _ in kinds]
    )[tokens]
    singles = np.flatnonzero(is_content)
    roles = np.array([ord(role_of(*kind)) for kind in kinds], np.uint8)[tokens].tobytes().decode()
    compounds = [
        (number_of["".join(kinds[token][0] for token in tokens[first:end].tolist())], first, end)
        for first, end in compound_spans(roles)
        if 2 <= end - first <= LONGEST_COMPOUND
    ]
    words = np.vstack(
        [np.column_stack([numbers[tokens[singles]], singles, singles + 1]), compounds]
    )
    return _Text(list(number_of), numbers[tokens], is_content, words)


def _reduced(counts: sparse.csr_matrix) -> Array:
    """With the smoothing and the weights of Levy, Goldberg and Dagan (2015)."""
    cells = counts[:, np.ravel(counts.sum(axis=0)) >= FEWEST_USES_OF_A_CONTEXT].tocoo()
    of_words, of_contexts = np.ravel(cells.sum(axis=1)), np.ravel(cells.sum(axis=0)) ** 0.75
    expected = of_words[cells.row] * of_contexts[cells.col] / of_contexts.sum()
    cells.data = np.log(cells.data / expected).clip(0)
    cells.eliminate_zeros()
    left, values, _ = randomized_svd(normalize(cells.tocsr()), DIMENSIONS, n_iter=2, random_state=0)
    return np.asarray(left * np.sqrt(values), np.float32)
