import random

import numpy as np
from training.topics import fitting
from training.topics.examples import gather_examples
from training.topics.trials import PUBLISHED, Trial, b_cubed

from kazoe_server.topics.catalog import day_of
from kazoe_server.topics.clustering.evidence import Evidence
from kazoe_server.topics.clustering.linking import judging, link_stories
from kazoe_server.topics.features.background import shipped_background
from kazoe_server.topics.features.bags import read_bags
from topics.wire import coin, wire


def trial(seed):
    """Unrelated articles share the words of a genre."""
    dice = random.Random(f"genres {seed}")
    genres = [f"{coin(dice)}と{coin(dice)}" for _ in range(30)]
    articles = sorted(wire(30, stories=60, alone=300, seed=seed), key=lambda each: each.date)
    articles = [each._replace(title=f"{each.title}、{dice.choice(genres)}") for each in articles]
    bags = read_bags([(each.title, each.body) for each in articles], ())
    day = np.array([day_of(each.date) for each in articles])
    _, story = np.unique([each.id.partition("-")[0] for each in articles], return_inverse=True)
    return Trial("wire", PUBLISHED, Evidence(bags, day, shipped_background()), story)


def test_a_judge_that_is_fitted_on_one_wire_links_another():
    seen, unseen = trial(0), trial(1)
    examples = gather_examples(seen, fitting.by_context(seen.evidence))
    judge = fitting.fit_judge(examples, fitting.fit_views(examples, fitting.first_views()))
    alone = np.arange(len(unseen.story))
    topic = link_stories(judging(judge, unseen.evidence), unseen.evidence, alone)
    assert b_cubed(unseen.story, topic)[0] > 0.9 > b_cubed(unseen.story, alone)[0]
