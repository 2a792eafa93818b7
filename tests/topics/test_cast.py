import numpy as np
import pytest

from kazoe_server.text.morphology import morphology
from kazoe_server.topics.articles import Mentions
from kazoe_server.topics.cast import MOST_OF_A_ROLE, cast_of
from kazoe_server.topics.features.bags import WHOLE, read_bags


def cast(*bodies):
    words, kinds, entries = read_bags([("", body) for body in bodies], ())
    entries = entries.tocoo()
    article, word, flags = (
        each[entries.data & WHOLE > 0] for each in (*entries.coords, entries.data)
    )
    used, word = np.unique(word, return_inverse=True)
    unread = np.zeros(len(used), int)
    mentions = Mentions(
        [words[at] for at in used], kinds[used], unread, unread, article, word, flags
    )
    return {name.text: name.role for name in cast_of(mentions, bodies.__getitem__, morphology())}


@pytest.mark.parametrize(
    ("body", "name", "role"),
    [
        ("安倍首相の話", "安倍首相", "person"),
        ("山田太郎の話", "山田太郎", "person"),
        ("山田は話した", "山田", "person"),
        ("籠池氏の話", "籠池", "person"),
        ("トランプ氏の話", "トランプ", "person"),
        ("日本選手の話", "日本選手", None),
        ("中国の話と中国選手", "中国", "place"),
        ("山口の話と山口氏", "山口", "person"),
        ("山田は話し、山田社長は", "山田", "person"),
        ("ライブドアの話とライブドア株", "ライブドア", "body"),
        ("消費者庁の話", "消費者庁", "body"),
        ("東京地検の話", "東京地検", "body"),
        ("ソニーは話した", "ソニー", "body"),
        ("ゼトランの話とゼトラン本社", "ゼトラン", "body"),
        ("都内の話", "都内", None),
        ("四川省の話", "四川省", "place"),
        ("ロンドンの話", "ロンドン", "place"),
        ("豊洲の話と豊洲市場", "豊洲", "place"),
        ("ロシア選手の話", "ロシア選手", None),
        ("研究グループの話", "研究グループ", None),
        ("国連本部の話", "国連本部", None),
        ("ソニーの話", "ソニー", None),
        ("ソニーは話したソニー市", "ソニー", "body"),
        ("安倍政権の話", "安倍政権", None),
        ("病院山田の話", "病院山田", None),
        ("国立大学の話", "国立大学", None),
        ("山中で見つかった", "山中", None),
        ("平成は終わり日本は変わった", "平成", None),
        ("平成は終わり日本は変わった", "日本", None),
    ],
)
def test_the_role_of_a_name(body, name, role):
    assert cast(body).get(name) == role


@pytest.mark.parametrize(
    "body",
    [
        "堀江社長と堀江被告",
        "茨城県常総市と常総",
        "ボブ・ディランとディラン選手",
        "若田光一と若田飛行士",
    ],
)
def test_a_name_comes_once(body):
    assert len(cast(body)) == 1


def test_one_character_is_too_little_to_tell_that_two_names_are_one():
    assert len(cast("森首相と森会長")) == 2


def test_a_long_story_leaves_out_what_one_article_names():
    assert cast(*["パリの話"] * 3, "ロンドンの話").keys() == {"パリ", "ロンドン"}
    assert cast(*["パリの話"] * 4, "ロンドンの話").keys() == {"パリ"}


def test_many_places_leave_room_for_a_person():
    roles = list(cast("青森、秋田、岩手、宮城、山形、福島、新潟の話。山田知事の話").values())
    assert (roles.count("place"), roles.count("person")) == (MOST_OF_A_ROLE, 1)
