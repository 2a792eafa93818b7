"""Fits a `Judge`, its views and its model together, on the compared pairs of labelled articles."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from training.topics.trials import PUBLISHED, UNKNOWN, Trial

from kazoe_server.topics.clustering import judge
from kazoe_server.topics.clustering.evidence import FAINT, FLAG_TRAITS, MEASURES, USE_TRAITS
from kazoe_server.topics.clustering.judge import (
    ANCHOR,
    COSINES,
    GIST,
    HEAVIEST,
    IDENTITY,
    PRESENCE,
    VIEWS,
    Judge,
)
from kazoe_server.topics.features.vectors import row_of_entries
from kazoe_server.topics.features.weights import WORD_TRAITS

EPOCHS = 26
LEARNING_RATE = 0.03
WEIGHT_DECAY = 1e-4
HIDDEN_UNITS = 16
COMPARISONS = COSINES + 5
IMPORTANCE = {"stories-nhk": 2, "headlines": 0.5, "livedoor": 0.3}
"""By how a set's name begins. Dense whole articles matter most, and are the scarcest."""


class Lesson(NamedTuple):
    """The labelled pairs of a trial."""

    # A row for each word of each article.
    article: Tensor
    traits: Tensor
    """`USE_TRAITS`, `WORD_TRAITS`, then `FLAG_TRAITS`."""
    # A row for each word that a pair shares.
    pair: Tensor
    in_one: Tensor
    """The word's row among those of the articles."""
    in_other: Tensor
    # A row for each pair.
    one: Tensor
    other: Tensor
    measures: Tensor
    is_same: Tensor
    weight: Tensor


def lesson_of(trial: Trial) -> Lesson:
    evidence, is_known = trial.evidence, trial.story != UNKNOWN
    kept = is_known[evidence.pairs[0]] & is_known[evidence.pairs[1]]
    one, other = (np.cumsum(is_known)[side[kept]] - 1 for side in evidence.pairs)
    story, words = trial.story[is_known], evidence.compared[is_known]
    uses = evidence.use_traits[is_known[row_of_entries(evidence.compared)]]
    traits = np.hstack([uses, evidence.word_traits[words.indices], FLAG_TRAITS[words.data]])

    layout = words.indices, words.indptr
    numbered = csr_array((np.arange(1, words.nnz + 1), *layout), words.shape, copy=True)
    present = csr_array((np.ones(words.nnz, int), *layout), words.shape, copy=True)
    in_one = numbered[one].multiply(present[other]).sorted_indices()
    in_other = present[one].multiply(numbered[other]).sorted_indices()

    # A large story has many pairs for each of its articles, and the score counts articles.
    size = np.bincount(story)[story]
    weight = np.minimum(size[one], size[other]) ** -0.5 * (1 if trial.variant == PUBLISHED else 0.4)
    weight *= next((x for name, x in IMPORTANCE.items() if trial.labels.startswith(name)), 1)
    columns = (
        *(row_of_entries(words), traits),
        *(row_of_entries(in_one), in_one.data - 1, in_other.data - 1),
        *(one, other, evidence.measures[kept]),
        *((story[one] == story[other]).astype(np.float32), weight.astype(np.float32)),
    )
    return Lesson._make(map(torch.tensor, columns))


def fit_judge(lessons: Sequence[Lesson], seed: int = 0) -> Judge:
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # sums in one order, so that the weights can be made again
    network, steps = Network(lessons), EPOCHS * len(lessons)
    optimizer = torch.optim.Adam(network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, steps, pct_start=0.15)
    usual_weight = sum(float(each.weight.sum()) for each in lessons) / len(lessons)
    for _ in range(EPOCHS):
        for number in torch.randperm(len(lessons)).tolist():
            lesson = lessons[number]
            loss = nn.functional.binary_cross_entropy_with_logits(
                network(lesson), lesson.is_same, lesson.weight / usual_weight, reduction="sum"
            )
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            schedule.step()
    with torch.no_grad():
        return network.as_judge(lessons)


def save(fitted: Judge) -> None:
    lines = (
        f'"{name}": {json.dumps(weights.astype(float).round(4).tolist())}'
        for name, weights in fitted._asdict().items()
    )
    judge.PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


class _Scaled(nn.Module):
    """A linear layer whose parameters are those for standardised inputs."""

    def __init__(self, mean: Tensor, spread: Tensor, start: Tensor) -> None:
        super().__init__()
        self.mean, self.spread = mean, spread
        self.weights = nn.Parameter(start)
        self.biases = nn.Parameter(torch.zeros(start.shape[1]))

    def plain(self) -> tuple[Tensor, Tensor]:
        """The weights and biases for the inputs as they are."""
        weights = self.weights / self.spread[:, None]
        return weights, self.biases - self.mean @ weights


class Network(nn.Module):
    """`Judge.chances` as log-odds, with derivatives."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        super().__init__()
        traits = torch.cat([each.traits[::7] for each in lessons])
        start = 0.05 * torch.randn(traits.shape[1], VIEWS)
        self.views = _Scaled(traits.mean(0), traits.std(0).clamp(min=0.4), start)
        # The views are learned as departures from the plain weight or its square.
        self.plain = torch.zeros(traits.shape[1], VIEWS)
        self.plain[USE_TRAITS.index("plain_weight"), :COSINES] = 1
        self.plain[USE_TRAITS.index("plain_weight"), [GIST, IDENTITY]] = 2
        self.first_biases = torch.zeros(VIEWS)
        self.first_biases[[ANCHOR, PRESENCE]] = torch.tensor([-1.6, 1])

        measures = torch.cat([each.measures for each in lessons])
        mean = torch.cat([torch.full((COSINES,), -2.0), torch.zeros(5), measures.mean(0)])
        spread = torch.cat(
            [torch.ones(COSINES + 3), torch.full((2,), 1 / 3), measures.std(0) + 0.01]
        )
        # The first unit goes straight to the log-odds, and the others are the hidden layer.
        start = 0.13 * torch.randn(COMPARISONS + len(MEASURES), 1 + HIDDEN_UNITS)
        start[:, 0] = 0.5 * (torch.arange(len(start)) < COSINES)
        self.units = _Scaled(mean, spread, start)
        self.output = nn.Parameter(0.05 * torch.randn(HIDDEN_UNITS))

    def forward(self, lesson: Lesson) -> Tensor:
        weights, biases = self.units.plain()
        units = self._inputs(lesson) @ weights + biases
        return units[:, 0] + units[:, 1:].relu() @ self.output

    def as_judge(self, lessons: Sequence[Lesson]) -> Judge:
        inputs = torch.cat(list(map(self._inputs, lessons)))
        (exponents, view_biases), (weights, biases) = self._exponents(), self.units.plain()
        uses, words, flags = exponents.split(
            [len(USE_TRAITS), len(WORD_TRAITS), len(FLAG_TRAITS.T)]
        )
        fitted = {
            "word_exponents": words,
            "flag_exponents": flags,
            "use_exponents": uses,
            "view_biases": view_biases,
            "lowest": inputs.amin(0),
            "highest": inputs.amax(0),
            "direct_weights": weights[:, 0],
            "hidden_weights": weights[:, 1:],
            "hidden_biases": biases[1:],
            "output_weights": self.output,
            "bias": biases[0],
        }
        return Judge(**{name: values.detach().numpy() for name, values in fitted.items()})

    def _exponents(self) -> tuple[Tensor, Tensor]:
        exponents, biases = self.views.plain()
        return exponents + self.plain, biases + self.first_biases

    def _inputs(self, lesson: Lesson) -> Tensor:
        exponents, biases = self._exponents()
        views = (lesson.traits @ exponents + biases).clamp(max=HEAVIEST).exp()
        presence = views[:, PRESENCE:] / (1 + views[:, PRESENCE:])
        matched, held = views[:, : ANCHOR + 1], views[:, GIST : IDENTITY + 1]
        as_one = torch.cat([matched, held, presence, presence], 1).index_select(0, lesson.in_one)
        as_other = torch.cat([matched, presence, presence, held], 1).index_select(
            0, lesson.in_other
        )
        shared = _sums(as_one * as_other, lesson.pair, len(lesson.one))
        own = torch.cat([views[:, :COSINES] ** 2, held], 1)
        totals = _sums(own, lesson.article, int(lesson.other.max()) + 1) + 1e-4
        one, other = totals.index_select(0, lesson.one), totals.index_select(0, lesson.other)

        cosines = shared[:, :COSINES] / (one[:, :COSINES] * other[:, :COSINES]).sqrt()
        anchors, gist_of_one, identity_of_one, gist_of_other, identity_of_other = shared.T[ANCHOR:]
        told = gist_of_one / one[:, -2], gist_of_other / other[:, -2]
        lacked = one[:, -1] - identity_of_one, other[:, -1] - identity_of_other
        sums = torch.stack([anchors, torch.minimum(*lacked), torch.maximum(*lacked)], 1).clamp(
            min=0
        )
        shares = torch.stack([torch.minimum(*told), torch.maximum(*told)], 1)
        return torch.cat([(cosines + FAINT).log(), (sums + 0.1).log(), shares, lesson.measures], 1)


def _sums(values: Tensor, group: Tensor, groups: int) -> Tensor:
    total = max(groups, int(group.max()) + 1)
    return torch.zeros(total, values.shape[1]).index_add(0, group, values)
