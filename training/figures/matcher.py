"""The network that scores figures against a typed name.

It asks two things of each figure: is every typed term accounted for, and is every term of the
figure that matters asked for? A second round sees the other figures' scores, since a graph has one
unit, and a name that fits one figure exactly does not mean its looser siblings.
"""

import torch
from torch import Tensor, nn

from kazoe_server.figures.graphs.evidence import OWNED, Evidence
from kazoe_server.figures.vocabulary import DIMENSIONS

_MEANING = 6
_LIKENESS = 3
_WIDTH = 48


def _layers(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, outputs))


class Scorer(nn.Module):
    def __init__(self, sample: Evidence) -> None:
        super().__init__()
        typed, written = (
            one.shape[1] - DIMENSIONS + _MEANING for one in (sample.typed, sample.written)
        )
        parts = sample.parts.shape[2]
        self.meaning = nn.Sequential(nn.Dropout(0.3), nn.Linear(DIMENSIONS, _MEANING))
        self.likeness = nn.Sequential(
            nn.Linear(sample.likeness.shape[2] + 3, 16), nn.ReLU(), nn.Linear(16, _LIKENESS)
        )
        self.typed = _layers(typed + 2 * _LIKENESS + 2 + parts + sample.fit.shape[2], _WIDTH)
        self.written = _layers(written + _LIKENESS + parts + 1, _WIDTH // 2)
        self.figure = nn.Sequential(_layers(3 * _WIDTH + sample.traits.shape[1], _WIDTH), nn.ReLU())
        self.first_round = nn.Linear(_WIDTH, 1)
        self.second_round = _layers(2 * _WIDTH + 11, 1)

    def forward(self, evidence: Evidence) -> tuple[Tensor, Tensor]:
        """The logits of both rounds."""
        typed, written, terms, parts = (
            evidence.typed,
            evidence.written,
            evidence.terms,
            evidence.parts,
        )
        cosine = written[:, :DIMENSIONS] @ typed[:, :DIMENSIONS].T
        rarities = torch.broadcast_tensors(written[:, None, DIMENSIONS], typed[None, :, DIMENSIONS])
        pairs = torch.cat([evidence.likeness, torch.stack([cosine, *rarities], -1)], -1)
        likeness = torch.maximum(
            torch.sigmoid(self.likeness(pairs) - 2), evidence.likeness[..., :1]
        )

        named, weight = likeness[terms], parts[..., :-1].sum(-1, keepdim=True).clamp(max=1)
        supported = named * weight[..., None]
        support = [
            supported.amax(1),
            supported.sum(1).clamp(max=2),
            *likeness[..., :1][evidence.setting].amax(2).unbind(1),
            (named[..., :1] * parts[:, :, None]).amax(1),
        ]
        asked = self._described(typed)[None].expand(terms.shape[0], -1, -1)
        by_typed = torch.relu(self.typed(torch.cat([asked, *support, evidence.fit], -1)))
        is_owner = evidence.fit[..., OWNED].amax(1)[:, None, None] * parts[..., 1:2]
        by_written = torch.cat(
            [self._described(written)[terms], likeness.amax(1)[terms], parts, is_owner], -1
        )
        by_written = torch.relu(self.written(by_written)) * weight
        pooled = [by_typed.sum(1), by_typed.amax(1), by_written.sum(1), by_written.amax(1)]
        figure = self.figure(torch.cat([*pooled, evidence.traits], -1))
        first = self.first_round(figure)[:, 0]
        context = _among_others(figure, torch.sigmoid(first).detach(), evidence)
        return first, first + self.second_round(torch.cat([figure, context], -1))[:, 0]

    def _described(self, terms: Tensor) -> Tensor:
        return torch.cat([self.meaning(terms[:, :DIMENSIONS]), terms[:, DIMENSIONS:]], -1)


def _among_others(figure: Tensor, share: Tensor, evidence: Evidence) -> Tensor:
    """How a figure compares with those that the first round liked."""
    units, articles = evidence.groups.unbind(-1)
    weight = share**2 + 1e-6

    def total(groups: Tensor, values: Tensor) -> Tensor:
        return torch.zeros_like(values).scatter_add(0, groups, values)[groups]

    in_unit = total(units, weight)
    usual_size = total(units, weight * evidence.sizes) / in_unit
    spread = total(units, weight * (evidence.sizes - usual_size).abs()) / in_unit
    # Figures that are worded like the likely ones may be right without the typed words.
    worded = (
        evidence.parts[..., :-1].sum(-1).clamp(max=1)
        * evidence.written[:, DIMENSIONS][evidence.terms]
    )
    votes = (worded * weight[:, None] / weight.sum()).flatten()
    usual_terms = torch.zeros_like(evidence.written[:, 0]).scatter_add(
        0, evidence.terms.flatten(), votes
    )
    shared = (worded * usual_terms[evidence.terms]).sum(-1)
    # An article gives the whole first, and then parts that are smaller.
    before = torch.cumsum(weight, 0) - weight
    in_article = total(articles, weight)
    measures = [
        torch.log1p((before - before[articles]).clamp(min=0)),
        torch.log1p(in_article),
        (evidence.sizes - total(articles, weight * evidence.sizes) / in_article).clamp(-3, 3),
        shared / ((worded**2).sum(-1) + 0.1),
        shared / ((usual_terms**2).sum() + 0.1),
        share,
        share.amax().expand_as(share),
        (total(articles, share**4) + 1e-8) ** 0.25 - share,
        in_unit / weight.sum(),
        torch.log1p((evidence.sizes - usual_size).abs() / (spread + 0.3)),
        torch.log1p(weight.sum()).clamp(max=4).expand_as(share) / 2,
    ]
    usual = (weight @ figure.detach() / weight.sum())[None].expand_as(figure)
    return torch.cat([usual, torch.stack(measures, -1)], -1)


class Committee(nn.Module):
    """The matcher as it is shipped: the mean of a few scorers, as a probability."""

    def __init__(self, scorers: list[Scorer]) -> None:
        super().__init__()
        self.scorers = nn.ModuleList(scorers)

    def forward(self, *arrays: Tensor) -> Tensor:
        logits = [scorer(Evidence(*arrays))[1] for scorer in self.scorers]
        return torch.sigmoid(torch.stack(logits).mean(0))
