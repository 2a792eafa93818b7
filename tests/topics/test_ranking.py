"""Which topics make a term's timeline, on a catalog that is given by hand."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cosine

from kazoe_server.topics import ranking
from kazoe_server.topics.articles import Nouns
from kazoe_server.topics.features.bags import IN_TITLE, emphasis
from kazoe_server.topics.ranking import by_article, joint_prominence, likeness, rank
from kazoe_server.topics.shards import codes_of

TITLE, LEAD, PASSING = 1, 0.37, 0.1


def ranked(*topics, inside_a_word=(), alike=()):
    """Each topic is the term's prominence in each of its articles. Those of the `alike` topics have
    one more word in their titles. Gives the matching topics, and each story article's topic."""
    size = np.array(list(map(len, topics)))
    topic, prominences = np.repeat(np.arange(len(topics)), size), np.concatenate(topics)

    def nouns(rows):
        words = [
            (place, word, flags)
            for place, number in enumerate(topic[rows])
            for word, flags in [
                ("longer" if number in inside_a_word else "term", 1),
                ("shared" if number in alike else f"own {place}", IN_TITLE),
            ]
            if flags == IN_TITLE or prominences[rows[place]]
        ]
        article, texts, flags = zip(*words, strict=True)
        return Nouns(
            len(rows), np.array(article), codes_of(texts), np.ones(len(words)), np.array(flags)
        )

    catalog = SimpleNamespace(
        topic=topic,
        size=size,
        articles=SimpleNamespace(nouns=nouns),
        rows_of_topic=lambda chosen: np.flatnonzero(topic == chosen),
        is_merged=lambda _: False,
    )
    rows = np.flatnonzero(prominences)
    found = rank(catalog, ["term"], rows, prominences[rows].astype(np.float32))
    return found.topics.tolist(), topic[found.story].tolist()


def test_a_term_counts_by_its_place_and_its_repeats():
    # By article: the title; three times from the lead; the lead; further down; no topic.
    starts = np.array([0, 50, 1020, 1300, 1400, 2020, 3500, 4000])
    fields = np.array([0, 1, 3, 3, 3, 5, 7, 8])
    articles, found = by_article(starts, fields, np.arange(5) * 1000, np.array([3, 2, 1, 0, -1]))
    assert articles.tolist() == [0, 1, 2, 3]
    assert found == pytest.approx([TITLE, 0.594, LEAD, PASSING], abs=1e-3)


def test_an_article_may_lack_a_light_word_but_not_a_heavy_one():
    lacks_light, lacks_heavy = joint_prominence(np.array([3, 1]), np.array([[1, 0], [0, 1]]))
    assert lacks_light > 0.3
    assert lacks_heavy == 0


def test_a_small_story_about_the_term_beats_a_large_one_that_says_more_of_it():
    assert ranked([TITLE] * 3 + [0] * 60, [TITLE] * 2)[0] == [1, 0]


def test_of_a_topic_that_has_the_term_in_one_title_of_many_only_that_is_on_its_timeline():
    assert ranked([TITLE] * 3, [TITLE] + [0] * 5, [TITLE, 0]) == ([0, 2, 1], [0, 0, 0, 1, 2])


def test_another_topic_about_the_term_gives_only_the_articles_that_have_it():
    assert ranked([TITLE] * 3, [TITLE, PASSING, 0])[1] == [0, 0, 0, 1, 1]


def test_an_article_without_the_term_must_be_like_those_that_have_it():
    assert ranked([TITLE, TITLE, 0], alike=[0])[1] == [0, 0, 0]
    assert ranked([TITLE, TITLE, PASSING, 0])[1] == [0, 0, 0]


def test_where_titles_have_the_term_a_lead_is_not_enough_for_its_timeline():
    assert ranked([TITLE] * 2, [LEAD]) == ([0, 1], [0, 0])
    assert ranked([LEAD] * 2, [LEAD]) == ([0, 1], [0, 0, 1])


def test_a_lead_is_enough_under_a_title_that_is_like_the_story():
    assert ranked([TITLE] * 2, [LEAD], [LEAD], alike=[0, 2])[1] == [0, 0, 2]


def test_titles_that_are_only_like_each_other_do_not_join_a_story():
    assert ranked([TITLE] * 2, [LEAD], [LEAD], alike=[1, 2])[1] == [0, 0]


def test_a_topic_is_judged_by_its_clearest_articles():
    assert ranked([TITLE] * 5, [LEAD] * 4 + [TITLE] + [LEAD] * 4)[1].count(1) == 9
    clearest = ranking._clearest(np.array([0]), 2, np.array([0, 1]), np.float32([LEAD, TITLE]))
    assert clearest.tolist() == [[0, -1, -1]]


@pytest.mark.parametrize("seed", range(3))
def test_a_titles_likeness_is_its_cosine_with_the_other_articles(seed):
    random = np.random.default_rng(seed)
    flags = random.integers(1, 256, (6, 12)) * (random.random((6, 12)) < 0.7)
    flags[:, 0] = IN_TITLE
    aptness, weights = random.integers(1, 200, 12), random.random(6)
    article, word = flags.nonzero()
    nouns = Nouns(6, article, word, aptness[word], flags[article, word])
    found = likeness(nouns, nouns.flags & IN_TITLE > 0, weights)
    vectors = emphasis(flags) * (flags > 0) * aptness**0.5
    vectors *= (weights / np.linalg.norm(vectors, axis=1))[:, None]
    for one, title in enumerate((flags & IN_TITLE > 0) * aptness**0.5):
        others = np.delete(vectors, one, axis=0).sum(axis=0)
        assert found[one] == pytest.approx(1 - cosine(title, others))


def test_a_passing_mention_is_no_match_beside_a_story_and_no_story_by_itself():
    assert ranked([TITLE] * 5, [PASSING]) == ([0], [0] * 5)
    assert ranked([PASSING], [PASSING]) == ([0, 1], [])


def test_the_word_itself_comes_before_a_longer_one_that_contains_it():
    assert ranked([TITLE] * 2, [TITLE], inside_a_word=[0]) == ([1, 0], [1])
    assert ranked([TITLE] * 2, [TITLE], inside_a_word=[0, 1]) == ([0, 1], [0, 0, 1])


def test_a_broad_timeline_keeps_to_its_most_articles(monkeypatch):
    monkeypatch.setattr(ranking, "MOST_BROAD_ARTICLES", 5)
    assert ranked([TITLE] * 3, [TITLE], [TITLE] * 2)[1] == [0, 0, 0, 2, 2]
    assert ranked([TITLE] * 3, [TITLE] + [0] * 9)[1] == [0, 0, 0, 1]
    assert len(ranked([TITLE] * 5 + [0])[1]) == 6
