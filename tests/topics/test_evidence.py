"""The rules that are set beside the fitted judge."""

import random

import numpy as np
import pytest

from kazoe_server.topics.clustering import evidence, judge
from kazoe_server.topics.clustering.evidence import MEASURES, Evidence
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


def evidence_of(texts):
    bags = read_bags(texts, ())
    return bags.words, Evidence(bags, np.zeros(len(texts), int), shipped_background())


@pytest.mark.parametrize(
    ("measure", "one", "other", "are_rivals"),
    [
        ("openings", ("", "株式市場は下げた。"), ("", "為替市場は下げた。"), True),
        ("openings", ("", "首相は語った。"), ("", "会長は語った。"), False),
        ("openings", ("", "地震対策は進む。"), ("", "豪雨対策は進む。"), False),
        ("serials", ("14号", ""), ("20号", ""), True),
        ("serials", ("14号", "20号"), ("20号", "14号"), True),
        ("serials", ("", "14号"), ("", "20号"), False),
        ("serials", ("赤字", ""), ("黒字", ""), False),
        ("names", ("ソニー", ""), ("東芝", ""), True),
        ("names", ("ソニー銀行", ""), ("東芝銀行", ""), True),
        ("names", ("ソニー", "東芝"), ("東芝", "ソニー"), False),
        ("names", ("", "ソニー"), ("", "東芝"), False),
        ("names", ("赤字", ""), ("黒字", ""), False),
        ("names", ("14号", ""), ("20号", ""), False),
    ],
)
def test_which_words_make_two_series_of_three_articles_rivals(measure, one, other, are_rivals):
    _, found = evidence_of(
        [(f"{title}のゼトラン", body) for title, body in [one] * 3 + [other] * 3]
    )
    across = (found.pairs[0] < 3) & (found.pairs[1] >= 3)
    rivalries = found.measures[across, MEASURES.index(f"rival_{measure}")]
    assert rivalries.max() == pytest.approx(np.log(3) * are_rivals, abs=1e-5)


def test_the_nouns_of_a_title_are_key_words_however_light(monkeypatch):
    monkeypatch.setattr(evidence, "BODY_KEYWORDS", 1)
    words, found = evidence_of([("会社", "ゼトランとゼトランの話")])
    assert {words[at] for at in found.keywords.indices} == {"会社", "ゼトラン"}


def test_of_a_bodys_later_words_only_the_weightiest_that_are_shared_are_compared(monkeypatch):
    texts = [("", f"{LEAD}ゼトランと{name}。") for name in ("モルガド", "キルベス")]
    words, found = evidence_of(texts)
    assert {words[at] for at in found.compared.indices} == {"ゼトラン"}
    monkeypatch.setattr(evidence, "COMPARED_WORDS", 0)
    _, found = evidence_of(texts)
    assert found.compared.nnz == len(found.pairs[0]) == 0


def test_a_pair_is_not_credited_with_the_words_of_the_pair_before():
    starts, words = np.uint32([0, 1, 2, 3]), np.uint32([0, 1, 0])
    views, sums = np.ones((3, judge.VIEWS), np.float32), np.zeros((2, 8), np.float32)
    one, other, slots = np.array([0, 1]), np.array([2, 2]), np.full(2, -1, np.int32)
    judge._shared(starts, words, views, one, other, slots, sums)
    assert sums.any(axis=1).tolist() == [True, False]


def test_two_copies_are_one_story_though_they_are_all_there_is():
    _, found = evidence_of([("ゼトランが倒産", "")] * 2)
    assert shipped_judge().chances(found)[0] > 0.5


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
    assert 12 * evidence.CLOSEST <= len(credit(alike)) <= 24 * evidence.CLOSEST < usual[0]
    assert len(credit(copies)) == usual[1]


def test_a_day_is_crowded_however_quiet_the_other_days_are(monkeypatch):
    monkeypatch.setattr(evidence, "CROWDED_DAY", 20)
    days = [0] * 24 + list(range(1, 19))
    articles = [*story("survey", days[:24]), *story("affair", days[24:])]
    pairs = credit([(each.title, each.body) for each in articles], days)
    assert sum(later < 24 for _earlier, later in pairs) <= 24 * evidence.CLOSEST
    assert sum(earlier >= 24 for earlier, _later in pairs) > 18 * evidence.CLOSEST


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
    _, found = evidence_of(texts)
    copies, *others = shipped_judge().ties(found) / shipped_judge().chances(found) ** 2
    assert copies == pytest.approx(1)
    assert max(others) < 0.7


def test_a_bond_is_weighed_by_the_whole_of_groups_that_are_seen_in_part():
    given = (np.array([0]), np.array([1])), np.array([0.2]), np.arange(2)
    assert link(*given).tolist() == [0, 0]
    assert link(*given, whole_size=np.array([500, 20])).tolist() == [0, 1]
