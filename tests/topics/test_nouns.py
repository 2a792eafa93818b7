import pytest

from kazoe_server.topics.features.bags import (
    COUNT,
    FIRST_WORDS,
    IN_TITLE,
    LEAD,
    OPENING,
    SUBJECT,
    WHOLE,
    ZONE,
    join_bags,
    read_bags,
)


def entries(title, body="", user_words=()):
    words, _, matrix = read_bags([(title, body)], user_words)
    return dict(zip((words[at] for at in matrix.indices), matrix.data.tolist(), strict=True))


@pytest.mark.parametrize(
    ("text", "compounds"),
    [
        ("ライブドアの粉飾決算で再逮捕", {"ライブドア", "粉飾決算", "再逮捕"}),
        ("内閣不支持率が上昇", {"内閣不支持率", "上昇"}),
        ("堀江社長ら4人を3月16日に", {"堀江社長"}),
        ("柔道で48kg級を制す", {"柔道"}),
        ("台風第１４号と台風十四号", {"台風14号"}),
        ("Ｈ５Ｎ１型の感染", {"h5n1型", "感染"}),
        ("ＰＭ２．５の濃度とG7、8か国", {"pm2.5", "濃度", "g7"}),
        ("ワールド・シリーズで東京・大阪", {"ワールド・シリーズ", "東京", "大阪"}),
        ("若ノ鵬容疑者を解雇", {"若ノ鵬容疑者", "解雇"}),
        ("ハリケーン「リタ」が上陸", {"ハリケーン", "リタ", "上陸"}),
        ("①14号と②20号", {"14号", "20号"}),
        ("【速報】施設「津久井やまゆり園」で", {"施設", "津久井", "津久井やまゆり園"}),
        ("阪神・淡路大震災の追悼", {"阪神", "阪神・淡路大震災", "追悼"}),
        ("巨人の2軍戦で8強進出", {"巨人"}),
        ("横浜vs.仙台育英", {"横浜", "仙台育英"}),
        ("口蹄疫(こうていえき)の感染", {"口蹄疫", "感染"}),
        ("詳細は https://example.com/news に", {"詳細"}),
    ],
)
def test_compounds_are_whole(text, compounds):
    assert {word for word, flags in entries(text).items() if flags & WHOLE} == compounds


def test_a_number_that_names_has_one_spelling():
    assert {"14号", "第87回"} <= entries("台風十四号と第８７回大会").keys()


def test_an_abbreviation_also_matches_the_full_name():
    assert "東京電力" in entries("東電が値上げ")


def test_a_quantity_matches_but_a_date_does_not():
    assert entries("3月16日に12人").keys() == {"12人"}


def test_a_word_is_in_the_zone_of_its_first_mention():
    lead = "地震があったのはきのうのことだが、津波はそれからしばらくしても来なくて安心した。"
    found = entries("速報", f"{lead}停電はあった。{'あ' * 250}。断水と地震。")
    zones = [found[word] & ZONE for word in ("地震", "津波", "安心", "停電", "断水")]
    assert zones == [FIRST_WORDS, SUBJECT, LEAD, OPENING, 0]


def test_an_article_is_read_the_same_among_others():
    texts = [
        ("やまゆり園", "まゆり園の「絆」と施設"),
        ("", ""),
        ("「リタ」の3", "人と阪神・淡路大震災"),
    ]
    together = read_bags(texts, ())
    for row, text in enumerate(texts):
        words, _, matrix = together.take([row])
        assert dict(zip(words, matrix.sorted_indices().data.tolist(), strict=True)) == entries(
            *text
        )


def test_a_compound_also_matches_by_its_pieces():
    assert {"耐震", "偽装"} <= entries("耐震強度偽装").keys() & entries("耐震偽装").keys()


def test_a_foreign_name_also_matches_by_its_parts():
    assert "フセイン" in entries("サッダーム・フセインの裁判")
    assert "ムシャラフ" in entries("パルヴェーズ・ムシャラフの裁判")


def test_an_entry_counts_the_body_and_flags_the_title():
    found = entries("地震", "地震と津波、また津波。")
    assert (found["地震"] & COUNT, bool(found["地震"] & IN_TITLE)) == (1, True)
    assert (found["津波"] & COUNT, bool(found["津波"] & IN_TITLE)) == (2, False)


def test_the_users_words_stay_whole():
    assert entries("モーニング娘。の公演", user_words=("モーニング娘。",))["モーニング娘。"] & WHOLE


def test_letter_case_makes_no_new_word():
    words, _, matrix = join_bags([read_bags([(title, "")], ()) for title in ("WBC", "ｗｂｃ")])
    assert (words, matrix.indices.tolist()) == (["wbc"], [0, 0])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("耐震強度偽装", "耐震 強度 偽装 耐震強度 強度偽装 耐震強度偽装"),
        ("再逮捕された研究者", "逮捕 再逮捕 研究 研究者"),
        ("pm2.5濃度", "pm2.5 濃度 pm2.5濃度"),
        ("第数十回", "第数十回"),
        ("堺の罪とπ", "堺 罪"),
    ],
)
def test_all_the_words_of_a_text(text, words):
    assert entries(text).keys() == set(words.split())


def test_a_very_long_compound_is_only_its_pieces():
    assert max(map(len, entries("経済政策" * 7))) == 4
