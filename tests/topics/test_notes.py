"""What the topic commands say beside their rows, and which articles they count."""

import pytest

from kazoe_query.errors import KazoeError
from kazoe_query.syntax import Options
from kazoe_server.commands.topic_scope import stories_of_period, story_keys
from kazoe_server.indexing.build import build
from kazoe_server.indexing.runners import jobs_for
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import updating
from kazoe_server.topics.catalog import topic_labels
from topics.wire import ask, assignments, day, revise, story, tracked, wire


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    folder = tmp_path_factory.mktemp("news")
    stories = [
        *story("early", [0, 1, 2, 3, 4]),
        *story("burst", [34, 35, 36]),
        *story("late", [1, 40]),
        *(next(story(name, [9]))._replace(title=f"暖冬で{name}") for name in ("skis", "coats")),
        Article("undated", None, "ゼトラン", "", "", ""),
    ]
    revise(folder, stories + wire(39, stories=0, alone=60))
    return folder


def index_for_search_only(folder, added=(), removed=()):
    with jobs_for() as jobs, updating(folder) as update:
        update.remove_articles([update.key_of(article) for article in removed])
        update.add_articles(list(added))
        build(update, jobs, only_search=True)


@pytest.mark.parametrize(
    ("query", "notes"),
    [
        ("list", []),
        ("track early", ["This timeline has 5 of the 5 articles that mention early."]),
        (
            "track 暖冬",
            [
                "This timeline has 2 of the 2 articles that mention 暖冬.",
                "It joins 2 topics. To see them apart: topic list 暖冬",
            ],
        ),
        ("track 猫", ["No article has 猫. To see the stories that there are: topic list"]),
        (
            "track ゼトラン",
            ["No topic is about ゼトラン. To see the stories that there are: topic list"],
        ),
        ("track early 猫", ["No article has 猫. Try: topic track early"]),
        ("track 冬 猫", ["No article has 猫. To see the stories that there are: topic list"]),
        (f"track early since:{day(30)}", ["No such topic was found within these filters."]),
        ("list early sort:rising", ["No such topic is rising."]),
        (f"list sort:rising since:{day(39)} until:{day(39)}", ["No such topic is rising."]),
        (
            f"list early sort:rising since:{day(30)}",
            ["No such topic was found within these filters."],
        ),
    ],
)
def test_the_notes_of_a_query(news, query, notes):
    assert ask(news, f"topic {query}").notes == notes


def test_a_topic_outside_the_filters_is_said_to_be(news):
    result = ask(news, f"topic show {assignments(news)['early-0']} since:{day(30)}")
    assert (result.rows, result.notes) == ([], ["The topic has no article within these filters."])


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("", "early"),
        ("sort:date", "late"),
        ("sort:rising", "burst"),
        (f"since:{day(30)}", "burst"),
        # In a short period, only its last days count as recent.
        (f"sort:rising since:{day(38)}", "late"),
    ],
)
def test_which_topic_is_listed_first(news, options, name):
    assert ask(news, f"topic list {options}").rows[0]["article"].startswith(name)


def test_a_story_that_began_before_the_periods_last_days_is_not_rising(news):
    assert ask(news, f"topic list burst sort:rising since:{day(36)} until:{day(38)}").rows == []
    assert ask(news, f"topic list burst sort:rising since:{day(20)} until:{day(38)}").rows


def test_a_periods_story_has_its_latest_headline_and_a_listed_one_its_most_typical(tmp_path):
    *reports, last = story("affair", [1, 2, 3, 4])
    revise(tmp_path, [*reports, last._replace(title="続報"), *wire(5, stories=0, alone=30)])
    _, continued = stories_of_period(Snapshot.open(Store(tmp_path)), Options(since=day(4)))
    assert [row["headline"] for row in continued.rows] == ["続報"]
    assert ask(tmp_path, "topic list affair").rows[0]["headline"].startswith("affair")


def test_a_story_is_named_to_other_commands_by_a_term_or_an_id(news):
    snapshot = Snapshot.open(Store(news))
    for name in ("late", assignments(news)["late-0"]):
        keys = story_keys(snapshot, name)
        assert [article.id for article in snapshot.articles(keys)] == ["late-0", "late-1"]


def test_completion_offers_the_labels_of_topics_with_follow_ups(news):
    sizes = topic_labels(Snapshot.open(Store(news)))
    assert sizes["early"] == 5
    assert min(sizes.values()) == 2


def test_topics_that_are_behind_say_so_and_leave_out_what_was_removed(tmp_path):
    revise(tmp_path, [*story("affair", [1, 2, 3]), *wire(5, stories=0, alone=30)])
    index_for_search_only(tmp_path, added=story("new", [4]), removed=["affair-1"])
    assert tracked(tmp_path, "affair") == {"affair-0", "affair-2"}
    result = ask(tmp_path, "topic articles")
    assert len(result.rows) == 32
    assert result.notes == ["Articles indexed with --only search are in no topic yet."]


def test_a_corpus_without_topics_says_why(tmp_path):
    index_for_search_only(tmp_path, added=[Article("1", None, "地震", "地震", "", "")])
    with pytest.raises(KazoeError, match="search only"):
        ask(tmp_path, "topic list")
    revise(tmp_path)
    for query in ("list", "list sort:rising", "track 地震", "articles"):
        assert "dated" in ask(tmp_path, f"topic {query}").notes[0]
