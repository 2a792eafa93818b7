"""The rules by which words are weighed before any article is compared."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from kazoe_server.topics.features.bags import IN_TITLE, read_bags
from kazoe_server.topics.features.events import names_an_event
from kazoe_server.topics.features.headings import without_standing_titles
from kazoe_server.topics.features.weights import WORD_TRAITS, burstiness, plain_weights


def test_an_event_is_told_by_its_whole_ending():
    assert names_an_event("熊本地震")
    assert not names_an_event("耐震")


@pytest.mark.parametrize(
    ("days", "body", "title_words"),
    [
        ([0, 10, 20], "客と店", set()),
        ([0, 10, 20], "東北の客", set()),
        ([0, 7, 14], "客と店", {"東北", "商店", "代表"}),
        ([0, 20], "客と店", {"東北", "商店", "代表"}),
        ([0, 10, 20], "東北の商店", {"東北", "商店", "代表"}),
    ],
)
def test_a_title_stands_if_it_recurs_for_weeks_above_other_words(days, body, title_words):
    bags = read_bags([("東北の商店の代表", body)] * len(days), ())
    words, _, entries = without_standing_titles(bags, np.array(days)).take([0])
    assert {words[at] for at in entries.indices[entries.data & IN_TITLE > 0]} == title_words
    alone = read_bags([("東北の商店の代表" if title_words else "", body)], ())
    assert (words, entries.toarray().tolist()) == (alone.words, alone.entries.toarray().tolist())


def test_a_word_weighs_more_the_earlier_it_stands():
    body = (
        "地震があったのはきのうのことだが、それからしばらくしてもやはり津波は来ない。停電もない。"
    )
    words, _, entries = read_bags([("", body)], ())
    weights = plain_weights(entries, np.zeros((len(words), len(WORD_TRAITS)))).toarray()[0]
    first, in_lead, later = (weights[words.index(word)] for word in ("地震", "津波", "停電"))
    assert first > in_lead > later


def test_a_word_of_one_article_is_taken_to_be_somewhat_bursty():
    uses = np.zeros((1000, 3))
    uses[::100, 0] = uses[0, 1] = uses[:10, 2] = 1
    spread, single, in_a_spell = burstiness(csr_array(uses))
    assert spread < single < in_a_spell
