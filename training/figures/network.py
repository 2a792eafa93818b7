"""The network that reads a passage once and points at the parts of each figure.

A two-layer LSTM reads the words. Each figure then scores every word, for each of its parts and
for the two expressions of its period. In a second round it also sees what the other figures
chose, since 去年は3万人 takes its name from an earlier figure, and the items of a list
exclude each other.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from training.figures.vectors import STEPS

from kazoe_server.figures.reading.inputs import FIGURE_RELATIONS, TRAITS
from kazoe_server.figures.reading.structure import COUNTS
from kazoe_server.figures.record import BASES, KINDS, ROLES

_EMBEDDING = 112
_HIDDEN = 96
_PAIR = 48
_FIGURE = 128
_OWN_EMBEDDINGS = 2000  # the commonest terms; the rest have only their word vector
_CHANNELS = len(ROLES) + 2
_ATTENTION_HEADS = 2
_CUES = 2
_NAMING = 160
_NAMING_ROLES = [ROLES.index(role) for role in ("measure", "owner", "typed")]
_RARELY = 6  # the logit of an implied term starts so far below zero
_MOST_IMPLIED = 8
_DROPOUT = 0.2
_DISTANCES = (1, 2, 3, 4, 5, 6, 7, 9, 11, 14, 18, 24, 32, 48, 80, 150)
_RELATIONS, _RELATION_VALUES = 5, 300
_FARTHEST = _DISTANCES[-1]
_FIRST = COUNTS.index("first of its term")


class Scores(NamedTuple):
    """Logits, a row a figure."""

    parts: Tensor
    """For each token, that its term has each of `ROLES`."""
    occurrences: Tensor
    """The same, for this occurrence of the term alone."""
    times: Tensor
    """For each token, that it ends the own and the base expression. The last token is none."""
    kinds: Tensor
    flags: Tensor
    """Each of `BASES`; that the value is negative; and that its period cannot be told."""
    implied: Tensor
    """For each of the reader's `implied_terms`, that a typed name of the figure has it."""


class PassageDropout(nn.Module):
    """Drops the same channels all along a passage, which an LSTM cannot average away."""

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        return states * nn.functional.dropout(torch.ones_like(states[:, :1]), _DROPOUT)


class Relations(nn.Module):
    """Where each token stands, seen from each figure."""

    def __init__(self) -> None:
        super().__init__()
        steps = torch.arange(-_FARTHEST, _FARTHEST + 1)
        bands = torch.bucketize(steps.abs(), torch.tensor(_DISTANCES), right=True) * steps.sign()
        self.register_buffer("bands", bands + len(_DISTANCES))
        self.register_buffer("offsets", torch.arange(_RELATIONS) * _RELATION_VALUES)
        self.embedding = _embedding(_RELATIONS * _RELATION_VALUES, _PAIR)

    def forward(self, counts: Tensor, figures: Tensor) -> Tensor:
        own = counts[torch.arange(figures.shape[0]), figures][:, None]
        sentence, quantities, levels, phrases, times, subjects, commas, brackets, item, _ = (
            counts - own
        ).unbind(-1)
        steps = torch.arange(counts.shape[1])[None] - figures[:, None]
        distance = self.bands[steps.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST]
        is_listed = (counts[..., COUNTS.index("item")] > 0).long()
        listing = is_listed + is_listed * (item == 0).long()
        # 0 in another sentence, 1 before the figure in its own, and 2 after it.
        side = (sentence == 0).long() * (1 + (steps > 0).long())
        relations = [
            (distance * 3 + side) * 3 + listing,
            _band(sentence, 4) * 9 + _band(levels, 4),
            ((side * 6 + phrases.abs().clamp(max=5)) * 4 + levels.abs().clamp(max=3)) * 4
            + subjects.abs().clamp(max=3),
            ((side * 4 + times.abs().clamp(max=3)) * 4 + quantities.abs().clamp(max=3)) * 3
            + _band(brackets, 1),
            (side * 4 + commas.abs().clamp(max=3)) * 4 + levels.abs().clamp(max=3),
        ]
        return _summed(self.embedding, torch.stack(relations, -1) + self.offsets)


def _embedding(rows: int, width: int) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=0.1)
    return embedding


def _summed(embedding: nn.Embedding, numbers: Tensor) -> Tensor:
    """The sum of the embeddings along the last axis, without holding them all at once."""
    if not embedding.training:  # ONNX would make a loop of the bag
        return sum(map(embedding, numbers.unbind(-1)))
    bags = nn.functional.embedding_bag(numbers.flatten(0, -2), embedding.weight, mode="sum")
    return bags.unflatten(0, numbers.shape[:-1])


def _read(lstm: nn.LSTM, inputs: Tensor) -> Tensor:
    """Short floats train an LSTM faster. Elsewhere each new shape would cost a compilation."""
    with torch.autocast("cpu", torch.bfloat16, enabled=lstm.training):
        return lstm(inputs)[0].float()


def _band(difference: Tensor, reach: int) -> Tensor:
    return difference.clamp(-reach, reach) + reach


class Encoder(nn.Module):
    """Reads the words of a passage, whatever its figures."""

    EMBEDDING, STATE = _EMBEDDING, 2 * _HIDDEN

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        sizes = [_OWN_EMBEDDINGS, *list(TRAITS.values())[1:]]
        self.register_buffer("vectors", (vectors * STEPS).round().to(torch.int8))
        self.register_buffer("offsets", torch.tensor([0, *sizes[:-1]]).cumsum(0))
        self.from_vector = nn.Linear(vectors.shape[1], _EMBEDDING)
        self.traits = _embedding(sum(sizes), _EMBEDDING)
        self.lower = nn.LSTM(_EMBEDDING, _HIDDEN, batch_first=True, bidirectional=True)
        self.upper = nn.LSTM(2 * _HIDDEN, _HIDDEN, batch_first=True, bidirectional=True)
        self.to_share, self.from_shared = nn.Linear(2 * _HIDDEN, 32), nn.Linear(32, 2 * _HIDDEN)
        self.dropout = PassageDropout()

    def forward(self, traits: Tensor, sameness: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's embedding and state. `sameness` is equal for the occurrences of a term."""
        others = _summed(self.traits, traits[..., 1:] + self.offsets[1:])
        embedded = self.dropout(self.embed_terms(traits[..., 0]) + others)
        lower = self.dropout(_read(self.lower, embedded))
        # What is said of a word anywhere in the passage is known at each of its occurrences.
        is_same = (sameness[:, :, None] == sameness[:, None]).float()
        elsewhere = is_same @ self.to_share(lower) / is_same.sum(-1, keepdim=True)
        upper = _read(self.upper, lower + self.from_shared(torch.relu(elsewhere)))
        return embedded, self.dropout(lower + upper)

    def embed_terms(self, terms: Tensor) -> Tensor:
        own = self.traits(terms * (terms < _OWN_EMBEDDINGS))
        return own + self.from_vector(self.vectors[terms].float() / 16)


class Reader(nn.Module):
    def __init__(self, encoder: Encoder, implied_terms: Tensor) -> None:
        """`implied_terms` has the numbers of those that people type and articles often lack."""
        super().__init__()
        self.encoder = encoder
        self.register_buffer("implied_terms", implied_terms)
        self.relations = Relations()
        width = 2 * _HIDDEN
        self.as_word = nn.Linear(width + _EMBEDDING, 2 * _PAIR)
        self.as_figure = nn.Linear(width, 2 * _PAIR)
        self.gate = nn.Linear(_PAIR, _PAIR)
        self.first_round = nn.Linear(_PAIR, _CHANNELS)
        self.cues = nn.Linear(_PAIR, _CUES)
        self.as_cue = nn.Linear(_EMBEDDING, _PAIR)
        self.summary = nn.Linear(width + (3 + 2 * _CUES) * _PAIR, _FIGURE)
        self.asking, self.answering = nn.Linear(_FIGURE, _PAIR), nn.Linear(_FIGURE, _PAIR)
        self.figure_relations = _embedding(FIGURE_RELATIONS, _PAIR)
        self.attention = nn.Linear(_PAIR, _ATTENTION_HEADS)
        self.revision = nn.Linear((1 + _ATTENTION_HEADS) * _FIGURE, _FIGURE)
        self.from_choices = nn.Linear((1 + _ATTENTION_HEADS) * _CHANNELS, _PAIR)
        self.as_revised = nn.Linear(_FIGURE, 2 * _PAIR)
        self.second_round = nn.Linear(_PAIR, _CHANNELS)
        self.no_time = nn.Linear(_FIGURE, 2)
        self.classes = nn.Linear(_FIGURE, len(KINDS) + len(BASES) + 2)
        self.naming = nn.Linear(_FIGURE + len(_NAMING_ROLES) * _EMBEDDING, _NAMING)
        self.implied = nn.Linear(_NAMING, len(implied_terms))
        for layer in (self.first_round, self.second_round):
            nn.init.constant_(layer.bias, -4)

    def forward(
        self, traits: Tensor, counts: Tensor, passages: Tensor, figures: Tensor, relations: Tensor
    ) -> tuple[Scores, Tensor]:
        """`passages` has each figure's row of the batch. Round one's parts come too."""
        embedded, states = self.encoder(traits, counts[..., _FIRST])
        counts, is_token = counts[passages], (traits[..., 1] > 0)[passages]
        own = states[passages, figures]
        word, word_key = self.as_word(torch.cat([states, embedded], -1))[passages].chunk(2, -1)
        figure, figure_key = self.as_figure(own)[:, None].chunk(2, -1)
        placed = self.relations(counts, figures)
        gate = self.gate(placed)
        pairs = torch.relu(word + figure + word_key * (figure_key + gate) + placed)
        first = self.first_round(pairs).float() - 30 * ~is_token[..., None]
        first_parts = _pool_terms(first[..., : len(ROLES)], counts)
        shares = torch.softmax(first, 1)
        choices = torch.cat([torch.sigmoid(first_parts), shares[..., len(ROLES) :]], -1)

        # What it found for its measure and its two times tells what kind of figure it is.
        found = shares[..., [0, -2, -1]].transpose(1, 2) @ pairs
        # So may a far word of its sentence that is in none of its parts: 下げ幅, 予報, 見込み.
        is_beside = counts[..., 0] == counts[torch.arange(figures.shape[0]), figures][:, :1]
        cues = torch.softmax(self.cues(pairs) - 30 * ~(is_token & is_beside)[..., None], 1)
        cued = cues.transpose(1, 2) @ torch.cat([pairs, self.as_cue(embedded)[passages]], -1)
        summary = torch.relu(self.summary(torch.cat([own, found.flatten(1), cued.flatten(1)], -1)))
        summary = nn.functional.dropout(summary, _DROPOUT, self.training)
        attention = self._attend(summary, placed[:, figures], passages, relations)
        revised = summary + torch.relu(
            self.revision(torch.cat([summary, *(attention @ summary)], -1))
        )
        inherited = (attention @ choices.flatten(1)).reshape(_ATTENTION_HEADS, *choices.shape)
        figure, figure_key = self.as_revised(revised)[:, None].chunk(2, -1)
        news = self.from_choices(torch.cat([choices, *inherited], -1))
        pairs = torch.relu(pairs + news + figure + word_key * figure_key)
        second = self.second_round(pairs).float() - 30 * ~is_token[..., None]

        occurrences = second[..., : len(ROLES)]
        no_time = self.no_time(revised).float()[:, None]
        classes = self.classes(revised).float()
        chosen = torch.sigmoid(occurrences[..., _NAMING_ROLES]).detach().transpose(1, 2)
        wording = (chosen @ embedded[passages]).flatten(1) / 2
        naming = torch.relu(self.naming(torch.cat([revised, wording], -1)))
        scores = Scores(
            parts=_pool_terms(occurrences, counts),
            occurrences=occurrences,
            times=torch.cat([second[:, :-1, len(ROLES) :] + 4, no_time], 1),
            kinds=classes[:, : len(KINDS)],
            flags=classes[:, len(KINDS) :],
            implied=self.implied(naming).float() - _RARELY,
        )
        return scores, first_parts

    def _attend(
        self, summary: Tensor, placed: Tensor, passages: Tensor, relations: Tensor
    ) -> Tensor:
        """For each head, how much each figure draws on each other one. It may draw on none."""
        asking, answering = self.asking(summary)[:, None], self.answering(summary)[None]
        pairs = asking + answering + asking * answering + placed + self.figure_relations(relations)
        order = torch.arange(passages.shape[0])
        is_other = (passages[:, None] == passages[None]) & (order[:, None] != order[None])
        logits = self.attention(torch.relu(pairs)).float().permute(2, 0, 1) - 30 * ~is_other
        return torch.softmax(nn.functional.pad(logits, (0, 1)), -1)[..., :-1]


def _pool_terms(logits: Tensor, counts: Tensor) -> Tensor:
    """Labels name words, not places, so the odds of a term's occurrences are added up."""
    firsts = counts[..., _FIRST, None].expand_as(logits)
    odds = torch.zeros_like(logits).scatter_add(1, firsts, logits.clamp(-30, 15).exp())
    return odds.gather(1, firsts).log()


class OnePassage(nn.Module):
    """The reader as it is shipped: it takes the `Inputs` of one passage."""

    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader

    def forward(
        self, traits: Tensor, counts: Tensor, figures: Tensor, relations: Tensor
    ) -> tuple[Tensor, ...]:
        scores, _ = self.reader(traits[None], counts[None], figures * 0, figures, relations)
        kinds = torch.softmax(scores.kinds, -1)
        implied, likeliest = scores.implied.topk(_MOST_IMPLIED)
        return (
            scores.parts.sigmoid(),
            scores.occurrences,
            scores.times,
            kinds,
            scores.flags.sigmoid(),
            implied.sigmoid(),
            self.reader.implied_terms[likeliest],
        )
