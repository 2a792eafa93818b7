"""Guards the shipped weights, on model-written articles that they were not trained on."""

import json
from pathlib import Path

from training.figures.corpora import HERE, SAMPLES, read_corpus
from training.figures.scoring import score_graphs

import kazoe
from kazoe_server.figures.graphs.candidates import SearchableTable
from kazoe_server.figures.graphs.matching import matcher
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.figures.reading.model import reading_model
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.figures.table import columns_of
from kazoe_server.figures.vocabulary import WEIGHTS
from kazoe_server.text.morphology import morphology

HELD_OUT = Path(__file__).with_name("heldout")


def test_the_shipped_weights_keep_their_accuracy(make_corpus):
    articles = map(json.loads, (HELD_OUT / "articles.jsonl").read_text("utf-8").splitlines())
    with kazoe.connect(make_corpus(articles)) as corpus:
        scores = score_graphs(HELD_OUT / "graphs.json", corpus.query)
    assert scores["f1"] >= 0.75 and scores["precision"] >= 0.78, scores


def test_the_weights_are_small():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 40_000_000


def test_scores_do_not_depend_on_how_figures_are_divided_among_tables():
    samples = [one for one in read_corpus(HERE, SAMPLES).values() if one.id.startswith("polls")]
    read = [
        list(read_figures(key, one, morphology(), reading_model()))
        for key, one in enumerate(samples)
    ]
    read = [figures for figures in read if figures]
    whole = [SearchableTable(columns_of([one for figures in read for one in figures]))]
    divided = [SearchableTable(columns_of(figures)) for figures in read]
    question = parse_question("内閣支持率", morphology())
    found = matcher().matches(question, whole)
    assert len(found.matches) > 10 and matcher().matches(question, divided) == found
