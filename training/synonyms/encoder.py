"""Vectors in which a dictionary's synonyms are close: a linear map, fitted by a contrastive loss.

It sees a word's counted vectors and the parts of its spelling, so what it learns of 衣 and 服 holds
for words that the dictionary lacks.
"""

from itertools import pairwise

import numpy as np
import torch
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from torch.nn import functional
from training.synonyms.counting import Counted
from training.synonyms.dictionary import Synonyms

from kazoe_query.scripts import is_kanji, is_katakana
from kazoe_server.search.synonyms.vectors import DIMENSIONS, WordVectors
from kazoe_server.search.synonyms.words import NOUN_FOLLOWER, look_up
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology

STEPS, LEARNING_RATE, DROPOUT, TEMPERATURE = 400, 0.003, 0.2, 0.08
COUNTED_PAIRS, SPELLED_PAIRS, OTHER_WORDS = 256, 128, 256
"""In a batch: pairs with counted vectors, pairs with only their kanji, and wrong answers."""
MOST_PARTS = 6


class Encoder:
    def __init__(self, counted: Counted, dictionary: Synonyms) -> None:
        self._counted, self._dictionary = counted, dictionary
        others = sorted(word for word in set(dictionary) - set(counted.words) if _kanji(word))
        words = counted.words + others
        self._numbers = {word: number for number, word in enumerate(words)}

        use = np.hstack([normalize(counted.by_grammar), normalize(counted.by_subject)])
        kanji = CountVectorizer(analyzer=_kanji, dtype=np.float32).fit_transform(words)
        is_short = np.array([len(word) <= 3 for word in counted.words])
        weights = (is_short * np.log(counted.uses)).astype(np.float32)
        use_of_kanji = normalize(kanji[: len(use)].T @ (use * weights[:, None]))
        use = np.pad(use, ((0, len(others)), (0, 0)))
        self._inputs = torch.tensor(np.hstack([use, normalize(kanji @ use_of_kanji)]))

        parts = CountVectorizer(analyzer=_parts, min_df=2).fit_transform(words).tolil().rows
        self._parts = torch.zeros((len(words), MOST_PARTS), dtype=torch.int64)
        for row, own in zip(self._parts.numpy(), parts, strict=True):
            row[: len(own)] = np.array(own[:MOST_PARTS]) + 1  # 0 is no part

    def vectors(self, kept_out: set[str]) -> WordVectors:
        """Fitted to the pairs that have none of some words."""
        torch.manual_seed(0)
        random, known = np.random.default_rng(0), len(self._counted.words)
        linear = torch.nn.Linear(self._inputs.shape[1], DIMENSIONS, bias=False)
        spelling = torch.nn.Embedding(int(self._parts.max()) + 1, DIMENSIONS)
        spelling.weight.data *= 0.02

        def encode(words: Array, is_training: bool = True) -> torch.Tensor:
            parts = self._parts[words]
            shares = functional.normalize((parts > 0).float())
            shares = functional.dropout(shares, DROPOUT, is_training)[..., None]
            by_use = linear(functional.dropout(self._inputs[words], DROPOUT, is_training))
            return functional.normalize(by_use + (spelling(parts) * shares).sum(1) / 2)

        pairs = self._pairs(kept_out)
        is_counted = (pairs < known).all(axis=1)
        optimizer = torch.optim.AdamW([linear.weight, spelling.weight], weight_decay=0.1)
        for step in range(STEPS):
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / STEPS)
            counted = random.choice(pairs[is_counted], COUNTED_PAIRS)
            words, synonyms = np.vstack(
                [counted, random.choice(pairs[~is_counted], SPELLED_PAIRS)]
            ).T
            answers = np.append(synonyms, random.integers(known, size=OTHER_WORDS))
            logits = encode(words) @ encode(answers).T / TEMPERATURE
            logits = logits.masked_fill(torch.tensor(words[:, None] == answers), -torch.inf)
            optimizer.zero_grad()
            functional.cross_entropy(logits, torch.arange(len(words))).backward()  # type: ignore[no-untyped-call]
            optimizer.step()
        with torch.no_grad():
            by_meaning = encode(np.arange(known), is_training=False).numpy()
        spaces = self._counted.by_grammar, self._counted.by_subject, by_meaning
        return WordVectors.rounded(self._counted.words, spaces)

    def _pairs(self, kept_out: set[str]) -> Array:
        usable = {word for word in self._numbers if not word.isascii()} - kept_out
        return np.array(
            [
                (self._numbers[word], self._numbers[other])
                for word in sorted(usable & set(self._dictionary))
                for other in sorted(self._dictionary[word] & usable)
            ]
        )


def _kanji(word: str) -> list[str]:
    return sorted(set(filter(is_kanji, word)))


def _parts(word: str) -> list[str]:
    """Its kanji, or pairs of katakana, and its lemma, which other spellings share."""
    entry = look_up(word, NOUN_FOLLOWER, morphology())
    pairs = map("".join, pairwise(entry.loose_kana)) if is_katakana(word) else ()
    return [f" {''.join(entry.lemmas)}", *_kanji(word), *pairs]
