import pytest

from kazoe_server.topics.features.bags import COUNT, IN_TITLE, WHOLE, join_bags, read_bags
from kazoe_server.topics.features.editions import is_edition


def entries(title, body="", user_words=()):
    words, matrix = read_bags([(title, body)], user_words)
    return dict(zip((words[at] for at in matrix.indices), matrix.data.tolist(), strict=True))


@pytest.mark.parametrize(
    ("text", "compounds"),
    [
        ("ライブドアの粉飾決算で再逮捕", {"ライブドア", "粉飾決算", "再逮捕"}),
        ("内閣不支持率が上昇", {"内閣不支持率", "上昇"}),
        ("堀江社長ら4人を3月16日に", {"堀江社長"}),
        ("柔道で48kg級を制す", {"柔道"}),
        ("台風第１４号と台風十四号", {"台風14号"}),
        ("Ｈ５Ｎ１型の感染", {"H5N1型", "感染"}),
        ("ワールド・シリーズで東京・大阪", {"ワールド・シリーズ", "東京", "大阪"}),
        ("若ノ鵬容疑者を解雇", {"若ノ鵬容疑者", "解雇"}),
        ("ハリケーン「リタ」が上陸", {"ハリケーン・リタ", "上陸"}),
        ("詳細は https://example.com/news に", {"詳細"}),
    ],
)
def test_compounds_are_whole(text, compounds):
    assert {word for word, flags in entries(text).items() if flags & WHOLE} == compounds


@pytest.mark.parametrize(
    ("text", "editions"),
    [
        ("台風14号と第87回大会", {"14号", "第87回"}),
        ("大相撲秋場所、つまり9月場所", {"#9月"}),
        ("ハリケーン「リタ」と熱帯性暴風ウィルマ", {"#リタ", "#ウィル"}),
        ("国立ハリケーンセンターと地下鉄13号線の場所", set()),
    ],
)
def test_editions_have_one_spelling(text, editions):
    assert set(filter(is_edition, entries(text))) == editions


def test_a_compound_also_matches_by_its_pieces():
    assert {"耐震", "偽装"} <= entries("耐震強度偽装").keys() & entries("耐震偽装").keys()


def test_an_entry_counts_the_body_and_flags_the_title():
    found = entries("地震", "地震と津波、また津波。")
    assert (found["地震"] & COUNT, bool(found["地震"] & IN_TITLE)) == (1, True)
    assert (found["津波"] & COUNT, bool(found["津波"] & IN_TITLE)) == (2, False)


def test_the_users_words_stay_whole():
    assert entries("モーニング娘。の公演", user_words=("モーニング娘。",))["モーニング娘。"] & WHOLE


def test_letter_case_makes_no_new_word():
    words, matrix = join_bags([read_bags([(title, "")], ()) for title in ("WBC", "ｗｂｃ")])
    assert (words, matrix.indices.tolist()) == (["WBC"], [0, 0])
