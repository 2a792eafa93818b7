import random
from itertools import pairwise

import pytest

from kazoe_server.store.article import Article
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


def test_a_storys_figures_are_those_of_its_articles(demo):
    timeline = demo.query("topic track 内閣支持率")
    told = {each["id"] for phase in timeline for each in phase["articles"]}
    figures = timeline.meta["figures"]
    assert "支持率" in figures[0]["name"]
    assert {each["article"] for each in figures} <= told
