"""The network that scores figures against a typed name.

It asks two things of each figure: is every typed term accounted for, and is every term of the
figure that matters asked for? A second round sees the other figures' scores, since a graph has one
unit, and a name that fits one figure exactly does not mean its looser siblings.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from training.figures.vectors import DIMENSIONS, STEPS

from kazoe_server.figures.graphs.evidence import OWNED, MatchEvidence
from kazoe_server.figures.record import ROLES

_MEANING = 24
_RELATIONS = 4
_WIDTH = 64
_COMPARISONS = 15
_VECTOR_DROPOUT = 0.4
_DROPOUT = 0.1


class Batch(NamedTuple):
    """The evidence for several names, end to end. Typed terms are padded, with a row a name."""

    evidence: MatchEvidence
    is_typed: Tensor
    written_names: Tensor
    """The name that each written term belongs to."""
    names: Tensor
    """The same for each candidate."""


def _layers(inputs: int, outputs: int, width: int = _WIDTH) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, outputs))


class Meanings(nn.Module):
    """What a term's word vector says of it. Vectors learned from the names only memorise them."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors)
        self.meaning = nn.Sequential(nn.Dropout(_VECTOR_DROPOUT), nn.Linear(DIMENSIONS, _MEANING))

    def forward(self, numbers: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The vector, the meaning and the rarity."""
        vector = self.vectors[numbers].float() / STEPS
        rank = torch.where(numbers > 0, numbers, 3 * len(self.vectors))
        rarity = rank.float().log()[..., None] / math.log(len(self.vectors))
        return vector, self.meaning(2 * vector), rarity


class Scorer(nn.Module):
    def __init__(self, sample: MatchEvidence, vectors: Tensor) -> None:
        super().__init__()
        parts, fit, steps = sample.parts.shape[2], sample.fit.shape[2], sample.neighbours.shape[2]
        self.meanings = Meanings(vectors)
        self.typed = nn.Linear(_MEANING + 1 + sample.typed.shape[1], _WIDTH)
        self.written = _layers(_MEANING + 1 + sample.written.shape[1] + _RELATIONS + 1, _WIDTH // 2)
        self.asking, self.answering = nn.Linear(_MEANING, 16), nn.Linear(_MEANING, 16)
        self.alike = nn.Linear(sample.likeness.shape[2] + 3, 16)
        self.relations = nn.Linear(16, _RELATIONS)
        self.support = nn.Linear(2 * _RELATIONS + 2 * parts + fit, _WIDTH)
        self.by_typed = nn.Linear(_WIDTH, _WIDTH // 2)
        self.standing = nn.Linear(parts + 1, _WIDTH // 2)
        self.beside_typed = nn.Linear(steps, _WIDTH)
        self.beside_written = nn.Linear(steps * (2 + _RELATIONS + parts), _WIDTH // 2)
        self.figure = nn.Sequential(_layers(2 * _WIDTH + sample.traits.shape[1], _WIDTH), nn.ReLU())
        self.soundness = _layers(2 + sample.traits.shape[1], 1, 16)
        self.first_round = nn.Linear(_WIDTH, 2)
        self.for_terms = nn.Linear(_WIDTH, _WIDTH // 2)
        self.telling = nn.Linear(_WIDTH // 2, 1)
        self.second_round = _layers(2 * _WIDTH + _COMPARISONS, 2)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The logits of both rounds: confidence, centrality and fit, and in the second also for
        each of the figure's terms that it belongs in the name of its line."""
        evidence, is_typed, written_names, names = batch
        terms, parts = evidence.terms, evidence.parts
        typed_vector, typed, typed_rarity = self.meanings(evidence.typed_numbers)
        written_vector, written, rarity = self.meanings(evidence.written_numbers)

        # By written term and typed term.
        cosine = typed_vector[written_names] @ written_vector[..., None]
        rarities = typed_rarity[written_names], rarity[:, None].expand_as(cosine)
        alike = self.alike(torch.cat([evidence.likeness, cosine, *rarities], -1))
        meant = self.asking(typed)[written_names] * self.answering(written)[:, None]
        relations = torch.sigmoid(self.relations(torch.relu(alike + meant)) - 2)
        same = evidence.likeness[..., :1]
        relations = torch.maximum(relations, same) * is_typed[written_names]

        # What stands beside each term? An unasked word in the compound makes another statistic.
        weight = parts[..., : len(ROLES)].sum(-1, keepdim=True).clamp(max=1)
        is_asked = relations.amax(1)[terms]
        unasked = weight * (1 - is_asked[..., :1])
        of_term = torch.cat([unasked, unasked * rarity[terms], is_asked, parts], -1)
        beside = _of_neighbours(evidence.neighbours, of_term)

        # Is each typed term accounted for?
        named = relations[terms]
        supported = named * weight[..., None]
        in_parts = torch.einsum("cwtr,cwp->ctrp", named[..., :2], parts).flatten(2)
        support = [supported.amax(1), supported.sum(1).clamp(max=2), in_parts.clamp(max=1)]
        asked = self.typed(torch.cat([typed, typed_rarity, evidence.typed], -1))[names]
        asked = asked + self.beside_typed(supported[..., 0].transpose(1, 2) @ beside[..., 0])
        by_typed = torch.relu(asked + self.support(torch.cat([*support, evidence.fit], -1)))
        by_typed = torch.relu(self.by_typed(by_typed)) * is_typed[names]

        # Is each written term asked for, or harmless?
        described = [written, rarity, evidence.written, relations.amax(1), same.amax(1)]
        is_owner = evidence.fit[..., OWNED].amax(1)[:, None, None] * parts[..., 1:2]
        standing = self.standing(torch.cat([parts, is_owner], -1))
        in_figure = self.written(torch.cat(described, -1))[terms] + standing
        in_figure = in_figure + self.beside_written(beside.flatten(2))
        by_written = torch.relu(in_figure) * weight

        pooled = [by_typed.sum(1), by_typed.amax(1), by_written.sum(1), by_written.amax(1)]
        named = nn.functional.dropout(torch.cat(pooled, -1), _DROPOUT, self.training)
        figure = self.figure(torch.cat([named, evidence.traits], -1))
        odds = torch.logit(evidence.traits[:, :2].clamp(0.01, 0.99))
        sound = self.soundness(torch.cat([odds, evidence.traits], -1)) + 0.5 * odds.sum(
            -1, keepdim=True
        )
        first = self.first_round(figure)
        with torch.no_grad():
            share = (
                torch.sigmoid(sound[:, 0])
                * torch.sigmoid(first[:, 0])
                * (0.5 + 0.5 * torch.sigmoid(first[:, 1]))
            )
            context = _among_others(figure, share, weight[..., 0] * rarity[terms, 0], batch)
        second = first + self.second_round(torch.cat([figure, context], -1))
        telling = self.telling(torch.relu(in_figure + self.for_terms(figure)[:, None]))[..., 0]
        return _both(first, sound), torch.cat([_both(second, sound), telling], -1)


def _of_neighbours(neighbours: Tensor, values: Tensor) -> Tensor:
    """By candidate, term and step: the values of the term that stands there, or zeros."""
    padded = torch.cat([values, torch.zeros_like(values[:, :1])], 1)
    firsts = torch.arange(padded.shape[0]) * padded.shape[1]
    return padded.flatten(0, 1)[firsts[:, None, None] + neighbours]


def _both(logits: Tensor, sound: Tensor) -> Tensor:
    """The odds that a figure fits the name and is also a level of the period that was read."""
    fits = logits[:, :1]
    both = -torch.stack([-fits, -sound, -fits - sound]).logsumexp(0)
    return torch.cat([both, logits[:, 1:], fits], -1)


def _among_others(figure: Tensor, share: Tensor, worded: Tensor, batch: Batch) -> Tensor:
    """How a figure compares with those of its name that the first round liked."""
    evidence, names = batch.evidence, batch.names
    units, articles, periods, values = evidence.groups.unbind(-1)
    weight = share**2 + 1e-6

    def total(groups: Tensor, amounts: Tensor) -> Tensor:
        return torch.zeros_like(amounts).scatter_add(0, groups, amounts)[groups]

    def nearly_the_most(groups: Tensor) -> Tensor:
        return (total(groups, share**9) / (total(groups, share**8) + 1e-12)).maximum(share)

    in_name, in_unit, in_article = (total(one, weight) for one in (names, units, articles))
    usual_size = total(units, weight * evidence.sizes) / in_unit
    spread = total(units, weight * (evidence.sizes - usual_size).abs()) / in_unit
    # Figures that are worded like the likely ones may be right without the typed words.
    votes = (worded * (weight / in_name)[:, None]).flatten()
    usual_terms = torch.zeros_like(evidence.written[:, 0]).scatter_add(
        0, evidence.terms.flatten(), votes
    )
    shared = (worded * usual_terms[evidence.terms]).sum(-1)
    # An article gives the whole first, and then parts that are smaller.
    before = torch.cumsum(weight, 0) - weight
    comparisons = [
        torch.log1p((before - before[articles]).clamp(min=0)),
        torch.log1p(in_article),
        (evidence.sizes - total(articles, weight * evidence.sizes) / in_article).clamp(-3, 3),
        shared / ((worded**2).sum(-1) + 0.1),
        shared / (total(names, shared * weight) / in_name + 0.1),
        share,
        nearly_the_most(names),
        *(nearly_the_most(groups) - share for groups in (articles, periods, values)),
        torch.log1p(total(periods, weight) - weight),
        (evidence.sizes - total(periods, weight * evidence.sizes) / total(periods, weight)).clamp(
            -3, 3
        ),
        in_unit / in_name,
        torch.log1p((evidence.sizes - usual_size).abs() / (spread + 0.3)),
        torch.log1p(in_name).clamp(max=4) / 2,
    ]
    shares = (names == torch.arange(batch.is_typed.shape[0])[:, None]) * (weight / in_name)
    return torch.cat([(shares @ figure)[names], torch.stack(comparisons, -1)], -1)


class Committee(nn.Module):
    """The matcher as it is shipped: the mean of a few scorers for one name, as probabilities."""

    def __init__(self, scorers: list[Scorer]) -> None:
        super().__init__()
        self.scorers = nn.ModuleList(scorers)

    def forward(self, typed_numbers: Tensor, typed: Tensor, *arrays: Tensor) -> Tensor:
        evidence = MatchEvidence(typed_numbers[None], typed[None], *arrays)
        batch = Batch(
            evidence,
            is_typed=torch.ones_like(evidence.typed[..., :1]),
            written_names=torch.zeros_like(evidence.written_numbers),
            names=torch.zeros_like(evidence.terms[:, 0]),
        )
        return torch.sigmoid(torch.stack([scorer(batch)[1] for scorer in self.scorers]).mean(0))
