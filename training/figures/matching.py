"""Fits the matcher on figures as a reader gives them for text that is new to it."""

import logging
import random
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from training.figures.fitting import fit_reader
from training.figures.judgements import read_judgements
from training.figures.labels import Labelled
from training.figures.lessons import Lesson, all_namings, make_lessons
from training.figures.lexicon import count_lexicon
from training.figures.matcher import Batch, Committee, Scorer
from training.figures.network import Encoder
from training.figures.vectors import STEPS, WordVectors

from kazoe_server.figures.graphs.evidence import BY_CANDIDATE, MatchEvidence, among
from kazoe_server.figures.graphs.matching import NETWORK
from kazoe_server.figures.reading.model import ReadingModel
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.figures.record import Figure
from kazoe_server.text.morphology import morphology

_EPOCHS_OF_HALVES = 8
_EPOCHS_BY_NAME, _EPOCHS_BY_LESSON = 10, 8
_NAMES_A_STEP = 24
_LEARNING_RATE = 1e-2
_ABSENT_SHARE, _SMALL_SHARE = 0.15, 0.3
_SMALL = 0.2  # of the articles


def read_unseen(
    articles: Sequence[Labelled], vocabulary: WordVectors, encoder: Encoder
) -> list[Figure]:
    """Each half of the articles, as read by a reader that was fitted on the other half.

    A reader makes few mistakes on its own articles, and a matcher that learned from those
    readings would turn down the figures of new text.
    """
    halves = [crc32(one.article.id.encode()) % 2 for one in articles]
    readers = []
    for half in range(2):
        others = [one for one, own in zip(articles, halves, strict=True) if own != half]
        with tempfile.TemporaryDirectory() as folder:
            fit_reader(others, vocabulary, encoder, Path(folder), _EPOCHS_OF_HALVES)
            readers.append(ReadingModel(Path(folder)))
    return read_all(articles, [readers[half] for half in halves])


def read_all(articles: Sequence[Labelled], readers: Sequence[ReadingModel]) -> list[Figure]:
    """Each article by its reader. A figure's key is the place of its article."""
    return [
        figure
        for key, (one, reader) in enumerate(zip(articles, readers, strict=True))
        for figure in read_figures(key, one.article, morphology(), reader)
    ]


def fit_matcher(
    articles: Sequence[Labelled], figures: list[Figure], vocabulary: WordVectors, folder: Path
) -> None:
    lessons = list(make_lessons(articles, figures, vocabulary))
    logging.info("%d lessons, %d candidates", len(lessons), sum(len(one.rows) for one in lessons))
    vectors = torch.from_numpy(vocabulary.vectors * STEPS).round().to(torch.int8)
    # One scorer takes all names alike, and the other gives more to those that are often reported.
    one_a_name = list({lesson.name: lesson for lesson in lessons}.values())
    committee = Committee(
        [
            train_scorer(one_a_name, vectors, _EPOCHS_BY_NAME, seed=0),
            train_scorer(lessons, vectors, _EPOCHS_BY_LESSON, seed=1),
        ]
    )
    count_lexicon(all_namings(articles, read_judgements())).save(folder)
    export(committee, lessons[0].evidence, folder / NETWORK)


def train_scorer(lessons: list[Lesson], vectors: Tensor, epochs: int, seed: int) -> Scorer:
    torch.manual_seed(seed)
    shuffler = random.Random(seed)
    plan = [group for _ in range(epochs) for group in _groups(lessons, shuffler)]
    scorer = Scorer(lessons[0].evidence, vectors)
    optimizer = torch.optim.AdamW(scorer.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _LEARNING_RATE, total_steps=len(plan), pct_start=0.1
    )
    for group in plan:
        group = [_in_some_corpus(lesson, shuffler) for lesson in group]
        answers = torch.from_numpy(np.concatenate([one.answers for one in group]))
        weights = torch.from_numpy(np.concatenate([_balanced_weights(one) for one in group]))
        first, second = scorer(batch_of([one.evidence for one in group]))
        loss = _loss(first, answers[:, :3], weights[:, :3]) + _loss(second, answers, weights)
        optimizer.zero_grad()
        (loss / len(group)).backward()
        torch.nn.utils.clip_grad_norm_(scorer.parameters(), 4)
        optimizer.step()
        schedule.step()
    return scorer.eval()


def _loss(logits: Tensor, answers: Tensor, weights: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, answers, weights, reduction="sum")


def _groups(lessons: list[Lesson], shuffler: random.Random) -> list[list[Lesson]]:
    """One epoch's batches, each of names of about one length."""
    in_order = sorted(lessons, key=lambda one: len(one.evidence.typed) + 1.5 * shuffler.random())
    groups = [in_order[at : at + _NAMES_A_STEP] for at in range(0, len(lessons), _NAMES_A_STEP)]
    shuffler.shuffle(groups)
    return groups


def _in_some_corpus(lesson: Lesson, shuffler: random.Random) -> Lesson:
    """Now and then, as it would be in a corpus that lacks the statistic, or in a small one."""
    draw = shuffler.random()
    if draw < _ABSENT_SHARE:
        kept = lesson.is_absent
    elif draw < _ABSENT_SHARE + _SMALL_SHARE:
        articles = lesson.evidence.groups[:, 1]
        is_there = np.array([shuffler.random() < _SMALL for _ in articles])
        is_there[shuffler.choices(articles, lesson.answers[:, 0] + 1e-6)] = True
        kept = is_there[articles]
    else:
        return lesson
    if not kept.any():
        return lesson
    return lesson._replace(
        evidence=among(lesson.evidence, kept),
        answers=lesson.answers[kept],
        weights=lesson.weights[kept],
    )


def _balanced_weights(lesson: Lesson) -> np.ndarray:
    """Each name counts about alike, however many figures it has."""
    return lesson.weights / np.sqrt(1 + lesson.answers[:, 0].sum())


def batch_of(evidences: list[MatchEvidence]) -> Batch:
    longest = max(len(one.typed) for one in evidences)

    def padded(array: np.ndarray) -> np.ndarray:
        """The typed terms are its second axis."""
        whole = np.zeros((len(array), longest, *array.shape[2:]), array.dtype)
        whole[:, : array.shape[1]] = array
        return whole

    pieces, is_typed = [], []
    terms = candidates = 0
    for one in evidences:
        piece = one._replace(
            typed_numbers=padded(one.typed_numbers[None]),
            typed=padded(one.typed[None]),
            likeness=padded(one.likeness),
            fit=padded(one.fit),
            terms=one.terms + terms,
            groups=one.groups + candidates,
        )
        pieces.append(piece)
        is_typed.append(np.arange(longest) < len(one.typed))
        terms, candidates = terms + len(one.written), candidates + len(one.terms)
    joined = (torch.from_numpy(np.concatenate(field)) for field in zip(*pieces, strict=True))
    return Batch(
        MatchEvidence(*joined),
        is_typed=torch.from_numpy(np.array(is_typed, np.float32))[..., None],
        written_names=torch.repeat_interleave(
            torch.tensor([len(one.written) for one in evidences])
        ),
        names=torch.repeat_interleave(torch.tensor([len(one.terms) for one in evidences])),
    )


def export(committee: Committee, sample: MatchEvidence, path: Path) -> None:
    axes = {field: {0: "candidates"} for field in BY_CANDIDATE}
    axes |= {field: {0: field.removesuffix("_numbers")} for field in MatchEvidence._fields[:4]}
    axes |= {"likeness": {0: "written", 1: "typed"}, "fit": {0: "candidates", 1: "typed"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            committee.eval(),
            tuple(map(torch.from_numpy, sample)),
            path,
            input_names=list(MatchEvidence._fields),
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )
