import random

import numpy as np
import pytest
from training.topics.markets import market_reports

from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.topics import build, shards
from kazoe_server.topics.clustering import stories
from topics.wire import ask, assignments, coin, day, partition, revise, story, true_stories, wire


@pytest.fixture(params=[20_000, 120], ids=["one shard", "several shards"])
def shard_size(request, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ARTICLES", request.param)


def files(folder):
    return {path.name for path in Store(folder).arrays.glob("topics*")}


@pytest.mark.parametrize("days", [300, 5, 1])
def test_stories_are_found_at_any_density(tmp_path, shard_size, days):
    articles = wire(days, stories=40, alone=280)
    assert partition(revise(tmp_path, articles)) == true_stories(articles)


def test_a_big_story_neither_shatters_nor_takes_others_in(tmp_path, shard_size):
    dice, articles = random.Random(1), wire(30, stories=20, alone=600)
    cast = [coin(dice) for _ in range(6)]
    for today in range(30):
        event = story("affair", [today] * 10, words=cast + [coin(dice) for _ in range(4)])
        articles += [each._replace(id=f"{each.id}.{today}") for each in event]
    assert partition(revise(tmp_path, articles)) == true_stories(articles)


def test_a_story_may_pause_for_months(tmp_path, shard_size):
    articles = [*wire(200, stories=10, alone=250), *story("affair", [3, 4, 6, 150, 151, 190])]
    assert partition(revise(tmp_path, articles)) == true_stories(articles)


def test_typhoons_of_other_numbers_or_years_are_other_topics(tmp_path):
    places = {10: "奄美大島 鹿児島 長崎", 30: "大東島 紀伊半島 八丈島", 370: "石垣島 宮古島 台湾"}
    typhoons = [
        Article(
            f"{first}-{offset}",
            day(first + offset),
            f"台風{number}号、{place}に接近",
            f"気象庁によると、強い台風{number}号は{place}の南の海上を北へ進んでいる。"
            "中心の気圧は950ヘクトパスカルで、暴風と高波に警戒が必要だ。",
            "",
            "",
        )
        for number, first in ((14, 10), (20, 30), (14, 370))
        for offset, place in enumerate(places[first].split())
    ]
    articles = typhoons + wire(60, stories=5, alone=150)
    assert partition(revise(tmp_path, articles)) == true_stories(articles)


def test_hurricanes_of_other_names_are_other_topics(tmp_path):
    storms = {
        "カトリーナ": "ルイジアナ ミシシッピ アラバマ",
        "ウィルマ": "ユカタン キューバ バハマ",
    }
    hurricanes = [
        Article(
            f"{name}-{offset}",
            day(10 + 40 * number + offset),
            f"ハリケーン「{name}」、{place}に接近",
            f"大型のハリケーン「{name}」は{place}の沖を北へ進んでいる。"
            f"{name}の中心の気圧は930ヘクトパスカルで、暴風と高潮に警戒が必要だ。",
            "",
            "",
        )
        for number, (name, places) in enumerate(storms.items())
        for offset, place in enumerate(places.split())
    ]
    articles = hurricanes + wire(60, stories=5, alone=150)
    assert partition(revise(tmp_path, articles)) == true_stories(articles)


def test_markets_that_cite_each_other_are_a_topic_each(tmp_path):
    reports = [
        Article(f"market{each.series}-{n}", day(int(each.moment)), each.title, each.body, "", "")
        for n, each in enumerate(market_reports(days=5, seed=7))
    ]
    articles = reports + wire(5, stories=5, alone=150)
    assert partition(revise(tmp_path, articles)) == true_stories(articles)


def test_later_articles_join_two_topics_under_the_older_id(tmp_path, shard_size):
    dice = random.Random(3)
    cause, effect = ([coin(dice) for _ in range(6)] for _ in range(2))
    halves = [*story("cause", [1, 2], words=cause), *story("effect", [3, 4], words=effect)]
    known = revise(tmp_path, wire(40, stories=10, alone=150) + halves)
    assert known["cause-0"] != known["effect-0"]
    text = "と".join(["cause", "effect", *cause, *effect])
    both = [Article(f"both-{n}", day(22 + n), "causeとeffect", text, "", "") for n in range(6)]
    assert revise(tmp_path, both)["effect-0"] == known["cause-0"]
    assert ask(tmp_path, f"topic show {known['effect-0']}").rows[0]["topic"] == known["cause-0"]


def test_neither_order_nor_workers_change_the_result(tmp_path, make_corpus, monkeypatch):
    articles = wire(40, stories=60, alone=800)
    in_workers = assignments(make_corpus(articles))
    random.Random(0).shuffle(articles)
    monkeypatch.setattr(build, "BATCH_ARTICLES", (70, 70))
    assert revise(tmp_path, articles) == in_workers


def test_adding_day_by_day_keeps_ids_and_finds_the_same_topics(tmp_path, shard_size):
    articles = wire(60, stories=40, alone=250)
    known = revise(tmp_path / "daily", [each for each in articles if each.date < day(45)])
    for number in range(45, 60):
        now = revise(tmp_path / "daily", [each for each in articles if each.date == day(number)])
        assert now.items() >= known.items()
        known = now
    assert known == revise(tmp_path / "at once", articles)


def test_loosely_told_stories_are_the_same_day_by_day_as_at_once(tmp_path, monkeypatch):
    """They share their words, so which articles are one topic depends on the shards."""
    monkeypatch.setattr(shards, "SHARD_ARTICLES", 40)
    dice = random.Random(0)
    words = [coin(dice) for _ in range(120)]
    articles = [
        Article(str(n), day(n // 12), "と".join(dice.sample(words, 3)), "", "", "")
        for n in range(144)
    ]
    for first in range(0, len(articles), 12):
        daily = revise(tmp_path / "daily", articles[first : first + 12])
    assert daily == revise(tmp_path / "at once", articles)
    assert len(files(tmp_path / "at once")) == 4
    assert len(partition(daily)) < 100


@pytest.mark.parametrize(
    ("articles_by_day", "first_days"),
    [
        ([8, 8, 2], [0]),
        ([8, 8, 3], [0, 2]),
        ([8, 9, 2], [0, 1]),
        ([30], [0]),
        ([30, 1], [0, 1]),
        ([8] * 7, [0, 2, 4, 6]),
    ],
)
def test_a_full_shard_is_cut_between_days(monkeypatch, articles_by_day, first_days):
    monkeypatch.setattr(shards, "SHARD_ARTICLES", 16)
    assert shards.cuts(np.arange(len(articles_by_day)).repeat(articles_by_day)) == first_days


@pytest.mark.parametrize(("pause", "topics"), [(300, 1), (400, 2)])
def test_no_link_crosses_a_gap_of_a_year(tmp_path, monkeypatch, pause, topics):
    monkeypatch.setattr(shards, "SHARD_ARTICLES", 20)
    first, *_ = affair = list(story("affair", [0, 0, 0, pause, pause, pause]))
    copies = [each._replace(title=first.title, body=first.body) for each in affair]
    later = [each._replace(date=day(pause)) for each in wire(1, stories=0, alone=17, seed=1)]
    topic_of = revise(tmp_path, copies + wire(1, stories=0, alone=17) + later)
    assert len({topic_of[each.id] for each in affair}) == topics


def test_a_story_stays_linked_when_a_shard_within_it_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ARTICLES", 20)
    others = [
        [each._replace(date=day(number)) for each in wire(1, stories=0, alone=17, seed=number)]
        for number in range(3)
    ]
    articles = [*story("affair", [0, 0, 2, 2]), *others[0], *others[2]]
    revise(tmp_path, articles + others[1])
    assert len(files(tmp_path)) == 3
    left = revise(tmp_path, removed=[each.id for each in others[1]])
    assert partition(left) == true_stories(articles)


def test_linking_sees_the_articles_nearest_to_a_border(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ARTICLES", 31)
    monkeypatch.setattr(stories, "BORDER_ARTICLES", 10)
    others = [next(story(f"other{number}x", [number])) for number in range(62)]
    articles = [*others[:30], *story("affair", [30, 31]), *others[32:]]
    assert partition(revise(tmp_path, articles)) == true_stories(articles)
    assert len(files(tmp_path)) == 2


def test_a_day_rewrites_only_its_shard(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ARTICLES", 120)
    affair = list(story("affair", [1, 2, 30, 60, 61]))
    known = revise(tmp_path, wire(60, stories=30, alone=230) + affair[:-1])
    before = files(tmp_path)
    assert revise(tmp_path, affair[-1:])["affair-4"] == known["affair-0"]
    assert len(before) > 2
    assert len(files(tmp_path) - before) == 1


def test_an_earlier_article_joins_a_topic_without_renaming_it(tmp_path, shard_size):
    first, *rest = story("affair", [1, 40, 41, 42])
    known = revise(tmp_path, wire(60, stories=20, alone=200) + rest)
    assert revise(tmp_path, [first]) == known | {"affair-0": known["affair-1"]}


def test_removal_leaves_what_a_rebuild_would(tmp_path, shard_size):
    articles = wire(60, stories=30, alone=200)
    revise(tmp_path / "removed", articles)
    gone, kept = articles[::4], [each for at, each in enumerate(articles) if at % 4]
    left = revise(tmp_path / "removed", removed=[each.id for each in gone])
    assert left == revise(tmp_path / "rebuilt", kept)
    assert revise(tmp_path / "removed", removed=list(left)) == {}
    assert not files(tmp_path / "removed")


def test_a_revised_founder_keeps_the_id_only_if_it_tells_the_same_story(tmp_path, shard_size):
    affair = list(story("affair", [1, 2, 3, 50]))
    known = revise(tmp_path, wire(60, stories=20, alone=200) + affair)
    assert revise(tmp_path, [affair[0]._replace(url="new")], ["affair-0"]) == known
    now = revise(tmp_path, [affair[0]._replace(title="別件", body="無関係。")], ["affair-0"])
    assert now["affair-0"] != now["affair-1"] == now["affair-3"]


@pytest.mark.parametrize(
    "texts", [[""], ["。", "！"], ["あ"] * 3, ["‣D1‣" * 500, "1号" * 5000, "ア・" * 5000, "\0𠮷"]]
)
def test_odd_texts_get_topics(tmp_path, texts):
    articles = [Article(str(at), day(at), text, text, "", "") for at, text in enumerate(texts)]
    undated = Article("undated", None, "地震", "地震", "", "")
    assert revise(tmp_path, [*articles, undated]).keys() == {each.id for each in articles}


def test_thousands_of_copies_on_one_day_gather(tmp_path):
    [article] = story("affair", [0])
    copies = [article._replace(id=str(number)) for number in range(2200)]
    assert max(map(len, partition(revise(tmp_path, copies)))) > 2150
