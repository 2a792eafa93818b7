"""The rules that are set beside the fitted judge."""

import random

import numpy as np
import pytest

from kazoe_server.topics.clustering import evidence
from kazoe_server.topics.clustering.evidence import Evidence
from kazoe_server.topics.clustering.judge import shipped_judge
from kazoe_server.topics.clustering.linking import link
from kazoe_server.topics.features.background import shipped_background
from kazoe_server.topics.features.bags import read_bags
from topics.wire import coin, story

LEAD = "そのようなことがあったということだ。"


def credit(texts, days=None):
    """By compared pair."""
    day = np.array(days or [0] * len(texts))
    found = Evidence(read_bags(texts, ()), day, shipped_background())
    return dict(zip(zip(*found.pairs, strict=True), found.credit, strict=True))


def test_a_likeness_that_is_owed_to_a_passing_mention_has_no_credit():
    told = ("", "ゼトランが倒産したということだ。")
    assert credit([told, ("", f"{LEAD}ゼトランもある。")])[0, 1] == 0
    assert credit([told, ("", f"{LEAD}ゼトランも、ゼトランもある。")])[0, 1] == 1


def test_a_number_in_a_title_names_another_thing_a_year_later():
    found = credit([("台風14号が接近", "")] * 6, [0, 1, 2, 365, 366, 367])
    assert (found[0, 1], found[2, 3]) == (1, 0)


def test_on_crowded_days_only_the_closest_and_copies_are_compared(monkeypatch):
    alike = [(each.title, each.body) for each in story("affair", [0] * 24)]
    copies = [("ゼトランが倒産", "")] * 24
    usual = len(credit(alike)), len(credit(copies))
    monkeypatch.setattr(evidence, "CROWDED_DAY", 10)
    assert len(credit(alike)) <= 24 * evidence.CLOSEST < usual[0]
    assert len(credit(copies)) == usual[1]


def test_the_words_that_articles_open_with_count_more_in_finding_neighbours(monkeypatch):
    dice = random.Random(0)
    texts = [
        ("", f"ゼトランの{LEAD}{'と'.join(coin(dice) for _ in range(150))}") for _ in range(20)
    ]
    assert credit(texts)
    monkeypatch.setattr(evidence, "SUBJECT_SHARE", 0)
    assert not credit(texts)


def test_a_tie_is_weak_between_articles_whose_key_words_mostly_differ():
    own = "と".join(coin(random.Random(number)) for number in range(20))
    texts = [("ゼトランが倒産", "")] * 2 + [("ゼトランが倒産", own)]
    found, judge = (
        Evidence(read_bags(texts, ()), np.zeros(3, int), shipped_background()),
        shipped_judge(),
    )
    copies, *others = judge.ties(found) / judge.chances(found) ** 2
    assert copies == pytest.approx(1)
    assert max(others) < 0.7


def test_a_bond_is_weighed_by_the_whole_of_groups_that_are_seen_in_part():
    given = (np.array([0]), np.array([1])), np.array([0.2]), np.arange(2)
    assert link(*given).tolist() == [0, 0]
    assert link(*given, whole_size=np.array([500, 20])).tolist() == [0, 1]
