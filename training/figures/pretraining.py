"""Teaches the reader's LSTM some Japanese before it sees a label: it guesses hidden words."""

import logging
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from training.figures.network import Encoder
from training.figures.vectors import WordVectors

from kazoe_server.figures.reading.inputs import TRAITS, traits_of_word
from kazoe_server.figures.terms import Lexeme

_WORDS_READ = 28_000_000
_STRETCHES_A_BATCH, _STRETCH = 24, 96
_HIDDEN_SHARE = 0.22
_LEARNING_RATE = 6e-3


class Guesser(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.term = nn.Linear(Encoder.STATE, Encoder.EMBEDDING)
        self.word_class = nn.Linear(Encoder.STATE, TRAITS["word class"])

    def forward(self, words: Tensor) -> Tensor:
        """The loss on some stretches of text, each word given by its own traits."""
        is_hidden = torch.rand(words.shape[:2]) < _HIDDEN_SHARE
        shown = words * ~is_hidden[..., None]
        traits = nn.functional.pad(shown, (0, len(TRAITS) - words.shape[2]))
        terms = torch.where(shown[..., 0] > 0, shown[..., 0], -1 - torch.arange(_STRETCH))
        states = self.encoder(traits, terms)[1][is_hidden]
        hidden_terms, *_characters, classes = words[is_hidden].unbind(-1)
        # It chooses among the batch's hidden terms, as among all would take too long.
        choices, answers = hidden_terms.unique(return_inverse=True)
        guesses = self.term(states) @ self.encoder.embed_terms(choices).T / 4
        return cross_entropy(guesses, answers) + cross_entropy(self.word_class(states), classes) / 2


def pretrain(documents: Iterable[list[Lexeme]], vocabulary: WordVectors) -> Encoder:
    torch.manual_seed(0)
    rows = [traits_of_word(word, vocabulary) for words in documents for word in words]
    text = torch.from_numpy(np.array(rows))
    guesser = Guesser(Encoder(torch.from_numpy(vocabulary.vectors)))
    guesser.encoder.dropout.eval()  # there is too much text to learn by heart
    steps = _WORDS_READ // (_STRETCHES_A_BATCH * _STRETCH)
    optimizer = torch.optim.AdamW(guesser.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _LEARNING_RATE, total_steps=steps, pct_start=0.05, anneal_strategy="linear"
    )
    for step in range(steps):
        starts = torch.randint(len(text) - _STRETCH, (_STRETCHES_A_BATCH, 1))
        loss = guesser(text[starts + torch.arange(_STRETCH)])
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(guesser.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        if step % (steps // 10 + 1) == 0:
            logging.info("pretraining, step %d of %d: loss %.2f", step, steps, loss.item())
    return guesser.encoder.train()
