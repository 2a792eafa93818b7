import random

import numpy as np
import pytest

from kazoe_server.topics.catalog import day_of
from kazoe_server.topics.clustering.evidence import Evidence
from kazoe_server.topics.clustering.judge import DECAY
from kazoe_server.topics.features.background import shipped_background
from kazoe_server.topics.features.bags import read_bags
from topics.wire import coin, wire

torch = pytest.importorskip("torch")
from training.topics import fitting  # noqa: E402
from training.topics.trials import PUBLISHED, Trial, b_cubed, topics_of  # noqa: E402


def trial(seed):
    """Unrelated articles share the words of a genre."""
    dice = random.Random(f"genres {seed}")
    genres = [f"{coin(dice)}と{coin(dice)}" for _ in range(30)]
    articles = sorted(wire(30, stories=40, alone=150, seed=seed), key=lambda each: each.date)
    articles = [each._replace(title=f"{each.title}、{dice.choice(genres)}") for each in articles]
    bags = read_bags([(each.title, each.body) for each in articles], ())
    day = np.array([day_of(each.date) for each in articles])
    _, story = np.unique([each.id.partition("-")[0] for each in articles], return_inverse=True)
    return Trial("wire", PUBLISHED, Evidence(bags, day, shipped_background()), story)


def test_a_judge_that_is_fitted_on_one_wire_links_another():
    seen, unseen = trial(0), trial(1)
    judge = fitting.fit_judge([fitting.lesson_of(seen)] * 5)
    alone = np.arange(len(unseen.story))
    assert b_cubed(unseen.story, topics_of(unseen, judge))[0] > 0.9
    assert b_cubed(unseen.story, alone)[0] < 0.5


def test_the_judge_computes_what_was_fitted():
    seen = trial(0)
    lessons = [fitting.lesson_of(seen)]
    network = fitting.Network(lessons)
    with torch.no_grad():
        fitted, judge = network(lessons[0]).sigmoid().numpy(), network.as_judge(lessons)
    decayed = fitted * seen.evidence.credit * DECAY**seen.evidence.days_apart
    assert judge.chances(seen.evidence) == pytest.approx(decayed, abs=1e-3)
