"""Guards the shipped weights, on model-written articles that they were not trained on."""

import json
from pathlib import Path

from training.figures.scoring import score_graphs

import kazoe
from kazoe_server.figures.vocabulary import WEIGHTS

HELD_OUT = Path(__file__).with_name("heldout")


def test_the_shipped_weights_keep_their_accuracy(make_corpus):
    articles = map(json.loads, (HELD_OUT / "articles.jsonl").read_text("utf-8").splitlines())
    with kazoe.connect(make_corpus(articles)) as corpus:
        scores = score_graphs(HELD_OUT / "graphs.json", corpus.query)
    assert scores["f1"] >= 0.75 and scores["precision"] >= 0.78, scores


def test_the_weights_are_small():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 40_000_000
