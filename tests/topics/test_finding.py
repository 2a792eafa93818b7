"""How a typed term is read, on a few headlines."""

import pytest

from kazoe_server.commands import topic_finding
from kazoe_server.store.article import Article
from topics.wire import ask, day, revise, tracked, wire

HEADLINES = {
    "slang": "やばい",
    "premier": "福田首相が辞任",
    "attack": "パリ同時テロで追悼",
    "killings": "同時多発の殺人",
    "bill": "安全保障の法案を提出",
    "treaty": "安保の歴史",
    "sauce": "スパゲッティの遭難",
    "leader": "細野氏が出馬",
    "leader in full": "細野豪志が会見",
    "mountain": "宮崎県で噴火",
    "games": "五輪で金",
}


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    folder = tmp_path_factory.mktemp("news")
    articles = [
        Article(name, day(400 * number), title, "", "", "")
        for number, (name, title) in enumerate(HEADLINES.items())
    ]
    revise(folder, articles + wire(40, stories=0, alone=30))
    return folder


@pytest.mark.parametrize(
    ("term", "article"),
    [("やばい", "slang"), ("福田辞任", "premier"), ("パリ同時多発テロ", "attack")],
)
def test_a_term_that_is_found_as_typed_is_not_said_to_be_read_otherwise(news, term, article):
    result = ask(news, f"topic track {term}")
    assert tracked(news, term) == {article}
    assert result.notes == [f"This timeline has 1 of the 1 article that mentions {term}."]


def test_a_word_by_itself_is_not_taken_for_a_short_form(news):
    assert tracked(news, f"安保 until:{day(1700)}") == set()


def test_a_word_that_does_not_occur_means_no_other_that_only_begins_alike(news):
    assert ask(news, "topic track スノボ 遭難").notes[0].startswith("No article has スノボ.")


def test_a_known_name_is_absent_only_if_none_of_its_forms_occurs(news):
    assert tracked(news, "オリンピック 金") == {"games"}
    assert ask(news, "topic track 東電 金").notes[0].startswith("No article has 東電.")


def test_a_person_who_is_sometimes_named_in_full_is_no_namesake(news):
    assert "leader" in tracked(news, "細野豪志 出馬")


def test_a_surname_that_only_begins_another_word_stands_for_nobody(news):
    assert tracked(news, "宮崎謙介") == set()


def test_a_full_name_that_occurs_is_read_as_typed_and_by_its_surname_too(news, monkeypatch):
    assert ask(news, "topic track 細野豪志").notes[0].endswith("2 articles that mention 細野豪志.")
    monkeypatch.setattr(topic_finding, "USUAL_TERM", 1)
    assert ask(news, "topic track 細野豪志").meta["coverage"]["mentioning"] == 1
