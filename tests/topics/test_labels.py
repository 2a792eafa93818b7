import numpy as np
import pytest

from kazoe_server.topics.clustering.labels import aptness, choose_labels, shown_labels
from kazoe_server.topics.features.bags import read_bags
from kazoe_server.topics.features.weights import WORD_TRAITS


def aptness_of(title, body):
    """By form alone: every word is as rare as the next."""
    bags = read_bags([(title, body)], ())
    traits = np.zeros((len(bags.words), len(WORD_TRAITS)))
    traits[:, WORD_TRAITS.index("length")] = np.log(list(map(len, bags.words)))
    return dict(zip(bags.words, aptness(bags, traits).tolist(), strict=True))


@pytest.mark.parametrize(
    ("better", "worse"), [("粉飾決算", "捜査"), ("大阪", "捜査"), ("有価証券", "引き上げ")]
)
def test_compounds_and_names_make_the_better_labels(better, worse):
    found = aptness_of("", f"{better}の{worse}について")
    assert found[better] > found[worse] > 0


def test_a_piece_or_a_single_character_is_no_label():
    found = aptness_of("", "粉飾決算の罪")
    assert found["粉飾"] == found["罪"] == 0


def test_words_that_only_a_headline_runs_together_make_a_poor_label():
    found = aptness_of("死者確認", "死者を確認した。")
    assert found["死者"] > found["死者確認"]


def test_a_label_is_marked_down_if_common_and_up_by_its_gain():
    bags = read_bags([("", "会社と会社と地震と津波")] + [("", "会社")] * 9, ())
    gains = bags.entries.astype(float).multiply(np.array(bags.words) == "津波").tocsr()
    labels = choose_labels(bags.entries, np.ones(len(bags.words)), np.arange(10), gains)
    assert [bags.words[word] for word in labels[0, :3]] == ["津波", "地震", "会社"]


def test_a_title_word_is_worth_more_than_two_mentions_in_the_body():
    bags = read_bags([("津波", "地震と地震")] + [("", "")] * 30, ())
    labels = choose_labels(bags.entries, np.ones(2), np.arange(31), bags.entries * 0.0)
    assert bags.words[labels[0, 0]] == "津波"


def test_labels_that_say_the_same_or_nothing_are_not_shown():
    best_first = ["第88回", "ライブドア", "堀江被告", "ライブドア株", "堀江容疑者", "ライバル"]
    assert shown_labels(best_first) == ["ライブドア", "堀江被告", "ライバル"]
    assert shown_labels(["東京地検", "地検", "逮捕", "起訴"], most=2) == ["東京地検", "逮捕"]


def test_a_word_in_few_articles_is_not_marked_down():
    bags = read_bags([("", "地震と津波")] + [("", "地震")] * 3 + [("", "")] * 96, ())
    apt = np.where(np.array(bags.words) == "地震", 1.01, 1)
    labels = choose_labels(bags.entries, apt, np.arange(100), bags.entries * 0.0)
    assert bags.words[labels[0, 0]] == "地震"
