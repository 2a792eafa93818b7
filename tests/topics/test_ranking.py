"""Which topics make a term's timeline, on a catalog that is given by hand."""

from types import SimpleNamespace

import numpy as np
import pytest

from kazoe_server.topics import ranking
from kazoe_server.topics.ranking import joint_prominence, prominence, rank

TITLE, LEAD, PASSING = 1, 0.37, 0.1


def ranked(*topics, inside_a_word=()):
    """Each topic is the term's prominence in each of its articles."""
    size = np.array(list(map(len, topics)))
    topic = np.repeat(np.arange(len(topics)), size)
    articles = SimpleNamespace(holding=lambda rows, _: ~np.isin(topic[rows], inside_a_word)[None])
    catalog = SimpleNamespace(topic=topic, size=size, articles=articles)
    found = rank(catalog, ["term"], np.arange(len(topic)), np.concatenate(topics))
    return found.topics.tolist(), found.story.tolist()


def test_a_term_counts_by_its_place_and_its_repeats():
    in_title, offset, hits = np.array([(1, 0, 1), (0, 20, 3), (0, 20, 1), (0, 500, 1)]).T
    assert prominence(in_title > 0, offset, hits) == pytest.approx(
        [TITLE, 0.594, LEAD, PASSING], abs=1e-3
    )


def test_an_article_may_lack_a_light_word_but_not_a_heavy_one():
    lacks_light, lacks_heavy = joint_prominence(np.array([3, 1]), np.array([[1, 0], [0, 1]]))
    assert lacks_light > 0.3
    assert lacks_heavy == 0


def test_a_small_story_about_the_term_beats_a_large_one_that_says_more_of_it():
    assert ranked([TITLE] * 3 + [0] * 60, [TITLE] * 2)[0] == [1, 0]


def test_a_topic_that_has_the_term_in_one_title_of_many_is_not_on_its_timeline():
    assert ranked([TITLE] * 4, [TITLE] + [0] * 5, [TITLE]) == ([0, 2, 1], [0, 2])


def test_where_titles_have_the_term_a_lead_is_not_enough_for_its_timeline():
    assert ranked([TITLE] * 2, [LEAD]) == ([0, 1], [0])
    assert ranked([LEAD] * 2, [LEAD]) == ([0, 1], [0, 1])


def test_a_passing_mention_is_no_match_beside_a_story_and_no_story_by_itself():
    assert ranked([TITLE] * 5, [PASSING]) == ([0], [0])
    assert ranked([PASSING], [PASSING]) == ([0, 1], [])


def test_the_word_itself_comes_before_a_longer_one_that_contains_it():
    assert ranked([TITLE] * 2, [TITLE], inside_a_word=[0]) == ([1, 0], [1])
    assert ranked([TITLE] * 2, [TITLE], inside_a_word=[0, 1]) == ([0, 1], [0, 1])


def test_a_broad_timeline_keeps_to_its_most_articles(monkeypatch):
    monkeypatch.setattr(ranking, "MOST_BROAD_ARTICLES", 5)
    assert ranked([TITLE] * 3, [TITLE], [TITLE] * 2)[1] == [0, 2]
