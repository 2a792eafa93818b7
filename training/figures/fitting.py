"""Fits the stages that read an article, and writes their weights."""

import logging
import random
import warnings
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from training.figures.drills import Writer
from training.figures.examples import Example, examples_of
from training.figures.labels import Labelled
from training.figures.lexicon import typed_terms
from training.figures.linear import fit_names, fit_screening
from training.figures.network import Encoder, OnePassage, Reader, Scores
from training.figures.vectors import WordVectors

from kazoe_server.figures.reading.inputs import Inputs, network_inputs
from kazoe_server.figures.reading.model import NETWORK, save_linear
from kazoe_server.figures.record import BASES, KINDS, ROLES

EPOCHS = 12
_TOKENS_A_BATCH = 2000
_LEARNING_RATE = 4e-3
_FORGOTTEN_WORDS = 0.24
_FUNCTION_WORDS = 80  # the commonest terms, which are never forgotten
_PARTS_WEIGHT = 0.3
_IMPLIED_WEIGHT = 0.15
_OFTEN_LACKING = 4  # passages
_DRILLS_AN_ARTICLE = 0.4
_IMPOSSIBLE = -1e4


class Batch(NamedTuple):
    inputs: tuple[Tensor, ...]
    parts: Tensor
    scored: Tensor
    """The first occurrence of each term, for the figures that are levels."""
    is_named: Tensor
    """Whether the figure's label has typed names."""
    implied: Tensor
    kinds: Tensor
    flags: Tensor
    time_tokens: Tensor
    """For each figure: the token that stands for no expression, and then each expression's."""
    is_time: Tensor
    datings: Tensor
    """Figure by own by base: whether the two give its period."""


def fit_reader(
    articles: Sequence[Labelled],
    vocabulary: WordVectors,
    encoder: Encoder,
    folder: Path,
    epochs: int = EPOCHS,
) -> None:
    screening = fit_screening(articles)
    examples = [example for one in articles for example in examples_of(one, screening)]
    svm = fit_names(examples, vocabulary)
    implied_terms = _implied_terms(examples, vocabulary)
    drills = Writer(articles).articles(round(_DRILLS_AN_ARTICLE * len(articles)))
    examples += [example for one in drills for example in examples_of(one, screening)]
    inputs = [network_inputs(one.tokens, one.passage.day, vocabulary, svm) for one in examples]
    torch.manual_seed(0)
    reader = Reader(deepcopy(encoder), torch.tensor(list(map(vocabulary.number_of, implied_terms))))
    reader = _train(reader, list(zip(examples, inputs, strict=True)), implied_terms, epochs)
    folder.mkdir(parents=True, exist_ok=True)
    vocabulary.save(folder)
    save_linear(folder, screening, svm)
    _export(reader, max(inputs, key=lambda one: len(one.figures)), folder / NETWORK)


def _implied_terms(examples: list[Example], vocabulary: WordVectors) -> dict[str, int]:
    """The terms that names often have where the passage lacks them, numbered."""
    lacking: Counter[str] = Counter()
    for example in examples:
        statistics = [label.statistic for label in example.labels if label.statistic]
        typed = {term for one in statistics for term in typed_terms(one)}
        lacking.update(typed - {word.term for word in example.tokens.words})
    often = [term for term, count in lacking.items() if count >= _OFTEN_LACKING]
    return {term: at for at, term in enumerate(sorted(filter(vocabulary.number_of, often)))}


def _train(
    reader: Reader, pairs: list[tuple[Example, Inputs]], implied_terms: dict[str, int], epochs: int
) -> Reader:
    shuffler = random.Random(0)
    plan = [group for _ in range(epochs) for group in _groups(pairs, shuffler)]
    average = AveragedModel(reader, multi_avg_fn=get_ema_multi_avg_fn(1 - 25 / max(len(plan), 50)))
    optimizer = torch.optim.AdamW(reader.parameters(), weight_decay=0.15, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _LEARNING_RATE, total_steps=len(plan), pct_start=0.1, anneal_strategy="linear"
    )
    for step, group in enumerate(plan):
        batch = _batch(group, implied_terms)
        _forget_words(*batch.inputs[:2])
        scores, first_parts = reader(*batch.inputs)
        optimizer.zero_grad()
        _loss(scores, first_parts, batch).backward()
        torch.nn.utils.clip_grad_norm_(reader.parameters(), 2.0)
        optimizer.step()
        schedule.step()
        average.update_parameters(reader)
        if step % (len(plan) // 10 + 1) == 0:
            logging.info("step %d of %d", step, len(plan))
    return average.module


def _forget_words(traits: Tensor, counts: Tensor) -> None:
    """Hide some terms, and the characters of some, so that it learns to read unseen names."""
    draws = torch.rand(traits.shape[:2]).gather(
        1, counts[..., -1]
    )  # alike for a term's occurrences
    draws[(traits[..., 0] > 0) & (traits[..., 0] < _FUNCTION_WORDS)] = 1
    traits[..., 0] *= draws > _FORGOTTEN_WORDS
    traits[..., 1:3] = torch.where(
        (draws < _FORGOTTEN_WORDS / 2)[..., None], traits[..., 1:3].clamp(max=1), traits[..., 1:3]
    )


def _groups(
    pairs: list[tuple[Example, Inputs]], shuffler: random.Random
) -> list[list[tuple[Example, Inputs]]]:
    """One epoch's batches, each of passages of about one length."""
    groups: list[list[tuple[Example, Inputs]]] = [[]]
    for pair in sorted(pairs, key=lambda pair: len(pair[1].traits) * shuffler.uniform(1, 1.1)):
        if len(groups[-1]) * len(pair[1].traits) > _TOKENS_A_BATCH or len(groups[-1]) == 32:
            groups.append([])
        groups[-1].append(pair)
    shuffler.shuffle(groups)
    return groups


def _batch(group: list[tuple[Example, Inputs]], implied_terms: dict[str, int]) -> Batch:
    examples, inputs = zip(*group, strict=True)
    traits, counts = (
        pad_sequence([torch.from_numpy(one[field]) for one in inputs], batch_first=True)
        for field in range(2)
    )
    # Each new shape costs the LSTM a compilation.
    traits, counts = (
        torch.nn.functional.pad(one, (0, 0, 0, -one.shape[1] % 16)) for one in (traits, counts)
    )
    length = traits.shape[1]
    counts[..., -1] = torch.where(traits[..., 1] > 0, counts[..., -1], length - 1)
    passages = torch.tensor([row for row, one in enumerate(examples) for _ in one.labels])
    figures = torch.from_numpy(np.concatenate([one.figures for one in inputs]))
    relations = torch.block_diag(*(torch.from_numpy(one.figure_relations) for one in inputs))
    labels = [label for one in examples for label in one.labels]

    most = 1 + max(len(one.tokens.times) for one in examples)
    parts = np.zeros((len(labels), length, examples[0].parts.shape[-1]), np.float32)
    time_tokens = np.full((len(labels), most), length - 1)
    is_time = np.zeros((len(labels), most), bool)
    datings = np.zeros((len(labels), most, most), bool)
    row = 0
    for example in examples:
        ends = [time.tokens[-1] for time in example.tokens.times]
        for own_parts, pairs in zip(example.parts, example.datings, strict=True):
            parts[row, : len(own_parts)] = own_parts
            time_tokens[row, 1 : 1 + len(ends)] = ends
            is_time[row, : 1 + len(ends)] = True
            datings[row][tuple(np.array(pairs, int).reshape(-1, 2).T)] = True
            row += 1

    kinds = torch.tensor([KINDS.index(label.kind) for label in labels])
    is_level = kinds == KINDS.index("level")
    is_first = (counts[..., -1] == torch.arange(length)) & (traits[..., 1] > 0)
    flags = [
        [
            *(bool(label.statistic) and basis in label.statistic.basis for basis in BASES),
            label.is_negative,
            label.kind == "level" and not row_datings.any(),
        ]
        for label, row_datings in zip(labels, datings, strict=True)
    ]
    implied = np.zeros((len(labels), len(implied_terms)), np.float32)
    typed = [typed_terms(label.statistic) if label.statistic else set() for label in labels]
    for row, terms in enumerate(typed):
        implied[row, [implied_terms[term] for term in terms & implied_terms.keys()]] = 1
    return Batch(
        inputs=(traits, counts, passages, figures, relations),
        parts=torch.from_numpy(parts),
        scored=is_first[passages] & is_level[:, None],
        is_named=torch.tensor(list(map(bool, typed))),
        implied=torch.from_numpy(implied),
        kinds=kinds,
        flags=torch.tensor(flags, dtype=torch.float32),
        time_tokens=torch.from_numpy(time_tokens),
        is_time=torch.from_numpy(is_time),
        datings=torch.from_numpy(datings),
    )


def _loss(scores: Scores, first_parts: Tensor, batch: Batch) -> Tensor:
    def binary(logits: Tensor, wanted: Tensor, rows: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(logits[rows], wanted[rows], reduction="sum")

    is_known = batch.scored[..., None].repeat(1, 1, len(ROLES))
    is_known[~batch.is_named, :, ROLES.index("typed")] = False
    parts = binary(scores.parts, batch.parts, is_known)
    parts = parts + 0.5 * binary(first_parts, batch.parts, is_known)
    implied = binary(scores.implied, batch.implied, batch.is_named)
    kinds = cross_entropy(scores.kinds, batch.kinds, reduction="sum")
    flags = binary(scores.flags, batch.flags, batch.kinds == KINDS.index("level"))

    times = scores.times.gather(1, batch.time_tokens[..., None].expand(-1, -1, 2))
    own, base = times.masked_fill(~batch.is_time[..., None], _IMPOSSIBLE).log_softmax(1).unbind(-1)
    pairs = (own[:, :, None] + base[:, None]).masked_fill(~batch.datings, _IMPOSSIBLE).flatten(1)
    period = -pairs.logsumexp(1)[batch.datings.flatten(1).any(1)].sum()
    return (_PARTS_WEIGHT * parts + _IMPLIED_WEIGHT * implied + kinds + flags + period) / 50


def _export(reader: Reader, inputs: Inputs, path: Path) -> None:
    tokens, figures = {0: "tokens"}, {0: "figures"}
    axes = dict(
        zip(Inputs._fields, (tokens, tokens, figures, figures | {1: "figures"}), strict=True)
    )
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            OnePassage(reader).eval(),
            tuple(map(torch.from_numpy, inputs)),
            path,
            input_names=list(Inputs._fields),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,  # the newer exporter unrolls an LSTM to one length
        )
    # Whole-number weights make the LSTM, which is half of the work, twice as fast.
    quantize_dynamic(path, path, op_types_to_quantize=["LSTM"], reduce_range=True)
