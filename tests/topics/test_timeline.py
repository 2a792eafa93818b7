import random
from itertools import pairwise

import numpy as np
import pytest

from kazoe_server.commands import topic_timeline
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics import timeline
from kazoe_server.topics.articles import Articles
from kazoe_server.topics.cast import Name
from topics.wire import ask, coin, day, revise, story, wire


@pytest.mark.parametrize("seed", range(3))
def test_a_long_story_is_a_dozen_phases_that_follow_one_another(tmp_path, seed):
    dice, articles = random.Random(seed), []
    cast = [coin(dice) for _ in range(6)]
    for event in range(40):
        days = [event + dice.randrange(3) for _ in range(6)]
        for each in story("affair", days, words=cast + [coin(dice) for _ in range(2)]):
            time = dice.choice(["", f"{dice.randrange(24):02}:{dice.choice([0, 30]):02}"])
            articles.append(each._replace(id=f"{each.id}.{event}", time=time))
    revise(tmp_path, articles)

    phases = ask(tmp_path, "topic track affair").rows
    told = [(each["date"], each["time"], each["id"]) for row in phases for each in row["articles"]]
    assert told == sorted((each.date, each.time, each.id) for each in articles)
    assert len(phases) == 12
    assert all(one["end"] <= other["start"] for one, other in pairwise(phases))
    assert len({row["labels"][0] for row in phases}) == 12


@pytest.fixture
def two_phases(monkeypatch):
    monkeypatch.setattr(timeline, "MOST_PHASES", 2)


def affair_of(*reports):
    """Each report is a day, a title and what its body adds to the affair's own words."""
    return [
        Article(f"a{n}", day(offset), title, f"ゼトランとモルガドとキルベスの{more}だ。", "", "")
        for n, (offset, title, more) in enumerate(reports)
    ]


def phases_of(folder, affair, term="ゼトラン"):
    revise(folder, affair + wire(20, stories=3, alone=60))
    return ask(folder, f"topic track {term}").rows


def test_the_first_line_is_an_early_report_and_a_later_one_says_what_is_new(tmp_path, two_phases):
    affair = affair_of(
        (0, "ゼトランを捜索", "捜索"),
        (1, "ゼトランとモルガドの捜索", "捜索"),
        (2, "ゼトランとモルガドの捜索続く", "捜索"),
        (30, "ゼトランの捜索", "破産申請と破産申請"),
        (31, "ゼトランが破産申請", "破産申請"),
    )
    assert [row["headline"]["id"] for row in phases_of(tmp_path, affair)] == ["a0", "a4"]


def test_a_phase_is_told_by_a_headline_that_has_the_term(tmp_path, two_phases):
    affair = affair_of(
        (0, "ゼトランとドルネを捜索", "捜索"),
        (30, "モルガドが破産申請", "破産申請"),
        (31, "ドルネも破産申請へ動く見通し", "破産申請"),
    )
    assert phases_of(tmp_path, affair, "ドルネ")[-1]["headline"]["id"] == "a2"


@pytest.mark.parametrize(("term", "sizes"), [("ゼトラン", [1, 1, 2, 1]), ("ドルネ", [1] * 5)])
def test_a_title_that_has_neither_the_term_nor_the_story_is_no_line(tmp_path, term, sizes):
    titles = ["ゼトランとモルガドを捜索"] * 5
    titles[3] = "ドルネのおはなし"
    affair = affair_of(*((offset, title, "捜索") for offset, title in enumerate(titles)))
    assert [len(row["articles"]) for row in phases_of(tmp_path, affair, term)] == sizes


def test_a_story_of_one_phase_is_labelled_by_its_name(tmp_path):
    [phase] = phases_of(tmp_path, affair_of((0, "ゼトランを捜索", "捜索")))
    assert {"ゼトラン", "モルガド"} <= set(phase["labels"])


def test_a_label_is_a_whole_word_of_more_than_one_character(tmp_path):
    reports = [(0, "ゼトランの罪", "粉飾決算"), (9, "ゼトランの粉飾", "赤字と決算")]
    revise(tmp_path, affair_of(*reports))
    mentions = Articles.load(Snapshot.open(Store(tmp_path))).mentions(np.array([0]))
    words = {mentions.words[word] for word in mentions.word}
    assert words == {"ゼトラン", "モルガド", "キルベス", "粉飾決算"}


@pytest.mark.parametrize(
    ("minutes", "clusters", "starts"),
    [([0, 60], [0, 1], [0, 1]), ([0, 0], [0, 1], [0]), ([0, 60], [0, 0], [0])],
)
def test_a_day_is_cut_where_both_the_time_and_the_cluster_change(minutes, clusters, starts):
    found = timeline._piece_starts(np.zeros(2, int), np.array(minutes), np.array(clusters))
    assert found.tolist() == starts


def test_a_long_story_has_few_pieces_and_is_cut_at_its_longest_pause():
    days = np.arange(500) + 50 * (np.arange(500) >= 123)
    starts = timeline._piece_starts(days, np.zeros(500, int), np.zeros(500, int))
    assert len(starts) <= timeline.MOST_PIECES + 1
    assert 123 in starts


def test_a_merge_of_two_pieces_is_weighed_again_before_a_third_joins_them():
    counts = np.array([[20, 0], [0.5, 0.5], [0, 20], [0, 20], [0, 20]])
    firsts = timeline._merge_pieces(counts, np.array([1, 1, 9, 9]), wanted=2)
    assert firsts.tolist() in ([0, 1], [0, 2])


def test_a_story_of_up_to_the_most_tracked_is_not_a_selection(tmp_path, monkeypatch):
    monkeypatch.setattr(timeline, "SELECTED", 1)
    affair = affair_of(*((offset, "ゼトランを捜索", "捜索") for offset in range(3)))
    assert len(phases_of(tmp_path, affair)) == 3


def test_a_phase_without_a_noun_has_no_label(tmp_path):
    articles = [
        Article(f"a{n}", day(n), "やばい", body, "", "") for n, body in enumerate(["", "地震"])
    ]
    revise(tmp_path, articles)
    assert [row["labels"] for row in ask(tmp_path, "topic track やばい").rows] == [[], ["地震"]]


def test_each_day_of_a_short_story_is_a_phase(tmp_path):
    affair = affair_of(*((number // 2, "ゼトランを捜索", "捜索") for number in range(6)))
    phases = phases_of(tmp_path, affair)
    assert [len(row["articles"]) for row in phases] == [2, 2, 2]
    assert all(row["labels"] for row in phases)


def test_of_reports_that_read_alike_the_phases_part_at_the_longest_pause(tmp_path, two_phases):
    affair = affair_of(*((offset, "ゼトランを捜索", "捜索") for offset in (0, 9, 49, 58, 67)))
    assert [row["start"] for row in phases_of(tmp_path, affair)] == [day(0), day(49)]


@pytest.mark.parametrize("second", [1, 2, 3])
def test_of_reports_that_read_alike_the_phases_part_between_clusters(
    tmp_path, monkeypatch, two_phases, second
):
    revise(tmp_path, affair_of(*((offset, "ゼトランを捜索", "捜索") for offset in range(4))))
    monkeypatch.setattr(Articles, "clusters", lambda _, rows: np.where(rows < second, 0, second))
    phases = ask(tmp_path, "topic track ゼトラン").rows
    assert [row["start"] for row in phases] == [day(0), day(second)]


def test_people_bodies_and_places_come_once_with_their_first_mention(tmp_path):
    texts = [
        (
            "東京地検がゼトランを捜索",
            "東京地検は大阪市のゼトラン本社を捜索した。安倍政権は静観する。",
        ),
        ("ゼトランの山田社長を逮捕", "東京地検はゼトランの山田社長を大阪市で逮捕した。"),
        ("ゼトランの山田容疑者を起訴", "東京地検はゼトランの山田社長を起訴し、反省はないとした。"),
    ]
    affair = [Article(f"a{n}", day(n), *text, "", "") for n, text in enumerate(texts)]
    revise(tmp_path, affair + wire(20, stories=3, alone=60))
    names = ask(tmp_path, "topic track ゼトラン").meta["names"]
    assert {each["name"]: (each["kind"], each["first"]["id"]) for each in names} == {
        "東京地検": ("body", "a0"),
        "ゼトラン": ("body", "a0"),
        "大阪市": ("place", "a0"),
        "山田社長": ("person", "a1"),
    }


def test_a_name_that_no_article_has_as_a_noun_has_no_first_mention(tmp_path, monkeypatch):
    revise(tmp_path, affair_of((0, "ゼトランを捜索", "捜索")))
    misread = {Name("person", "山田社長", "山田"): 0}
    monkeypatch.setattr(topic_timeline, "cast_of", lambda *_: misread)
    assert ask(tmp_path, "topic track ゼトラン").meta["names"] == []


def test_a_storys_figures_are_those_of_its_articles(demo):
    timeline = demo.query("topic track 内閣支持率")
    told = {each["id"] for phase in timeline for each in phase["articles"]}
    figures = timeline.meta["figures"]
    assert "支持率" in figures[0]["name"]
    assert all(each["name"] for each in figures)
    assert {each["article"] for each in figures} <= told
