import random

import pytest

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.lexer import quote
from kazoe_server.search import build
from search.engine import Engine, article

AWKWARD = [
    *"景気 回復 首相 の は が を 円 歳 人 、 、 。 NHK nhk ｶﾞｽ か\u3099く".split(),
    *"😀 𠮷野家 ① \uffff".split(),
    *'" "" “ ” ＂ [ ] [1..2] [20-40] 「 」 「1〜2」 ( ) (株) * ** .. ~ - ▲ . , ・ % \\'.split(),
    *"OR AND NOT NEAR since:2006 limit:5 in:body 10:30".split(),
    *"3 4 25 ２５ 120 1.5 1,200 007 三 二十五 十分な 一般 万 億 1万2500 マイナス".split(),
    *(" ", " ", "\u3000", "\n", "\t", "\0", "1234567890123456789", "9" * 50, "8" * 50),
]
FILTERS = ["", "", "source:甲", "since:2006-02", "in:title", "source:乙 until:2006-02 in:body"]


def corpus(folder, bodies):
    return Engine(folder, [article(f"{n:04}", body) for n, body in enumerate(bodies)])


def unspaced(text):
    """An example lacks the blanks that folding takes out."""
    return "".join(text.replace("\0", " ").split())


def varied(text, count):
    """One phrase in sentences that are no copies of each other."""
    openings = "朝 昼 夜 春 夏 秋 冬 東 西 南 北 昨日 今日 明日 先週 来週 去年 今年".split()
    return [f"{opening}には、{text}" for opening in openings[:count]]


def test_a_phrase_does_not_begin_inside_a_word(tmp_path):
    bodies = [*varied("目的を持って来る。", 12), *varied("的を射る。", 3)]
    engine = corpus(tmp_path, [*bodies, *varied("東京都内の店。", 5)])
    assert engine.column("usage 的", "text") == ["的を射る"]
    assert not any(text.startswith("的") for text in engine.column("usage *を持って", "text"))
    # A pattern that is never a word's start can only be meant as a fragment.
    assert engine.column("usage 京都", "text")[0].startswith("京都内")
    [offer] = engine.result("usage 京都* in:body").meta["offers"]
    assert offer == "usage *京都 in:body"
    assert engine.column(offer, "text")[0].endswith("東京都")
    assert not engine.result("usage 的").notes


def test_phrases_are_shown_without_wraps_and_ruby(tmp_path):
    engine = corpus(tmp_path, varied("港の漁師《りょうし》を\n訪ねた。", 4))
    assert engine.column("usage 港の", "text")[0] == "港の漁師を訪ねた"


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    generator = random.Random(1)
    runs = ["".join(generator.choices(AWKWARD, k=3)) for _ in range(150)]

    def text(length):
        return "".join(generator.choice(generator.choice((runs, AWKWARD))) for _ in range(length))

    articles = [
        article(str(n), text(30), f"2006-0{n % 3 + 1}-01", text(4), "甲乙"[n % 2])
        for n in range(300)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "segment_size", lambda characters: 12_000)
        return Engine(tmp_path_factory.mktemp("awkward"), articles)


def awkward_queries(count):
    generator = random.Random(2)

    def phrase():
        plain = [
            "[..]",
            "[3..30]",
            "[..]円",
            "の[..]",
            "25",
            "十分",
            "景気",
            "の",
            "nhk",
            "😀",
            "万",
        ]
        word = generator.choice(AWKWARD).replace("\0", " ")
        return generator.choice((quote(word), generator.choice(plain)))

    for _ in range(count):
        shape = generator.choice(("{}", "{}", "*{}", "{}*{}"))
        yield shape.format(phrase(), phrase()), generator.choice(FILTERS)


def test_a_rows_text_is_a_pattern_with_the_rows_count(awkward):
    checked = []
    for pattern, filters in awkward_queries(250):
        rows = awkward.rows(f"usage {pattern} {filters}")
        assert rows == sorted(rows, key=lambda row: -row["score"])
        assert len({row["text"] for row in rows}) == len(rows)
        for row in rows:
            matches = awkward.column(f"search {row['text']} {filters}")
            assert len(matches) == row["count"], (pattern, filters, row)
            assert unspaced(row["example"]) in map(unspaced, matches)
            assert row["continuation"] in row["example"]
            checked.append(row["text"])
    assert len(checked) > 2000
    for sign in ('""', "[", "*", " ", "OR", "since:", "二十五", "😀"):
        assert any(sign in text for text in checked)


def test_synonyms_and_numbers_take_awkward_text_too(awkward):
    found = 0
    for pattern, filters in awkward_queries(60):
        if "*" not in pattern:
            for row in awkward.rows(f"synonyms {pattern} {filters}"):
                assert awkward.rows(f"search {quote(row['term'])} {filters} limit:1")
                found += len([awkward.rows(f"count {context}") for context in row["contexts"]])
    assert found > 100


def test_children_and_adults_get_different_phrases(demo):
    children, adults = (
        [row["text"] for row in demo.query(f"usage {ages}歳の limit:6")]
        for ages in ("[3..8]", "[20..40]")
    )
    assert "[3..8]歳の息子" in children and "[21..35]歳の女性" in adults
    assert not {text.partition("]")[2] for text in children} & {t.partition("]")[2] for t in adults}


def test_to_the_right_to_the_left_and_in_a_gap(tmp_path):
    bodies = varied("情報処理を学ぶ。", 5) + varied("画像処理が速い。", 3)
    bodies += varied("景気が回復した。", 4) + varied("景気は緩やかに回復する。", 2)
    engine = corpus(tmp_path, [*bodies, "景気が悪い。体調は回復した。"])
    assert engine.column("usage *処理 limit:2", "text") == ["情報処理", "画像処理"]
    assert engine.column("usage 画像* limit:1", "continuation") == ["処理が速い"]
    rows = engine.rows("usage 景気*回復")
    assert [(row["text"], row["count"], row["continuation"]) for row in rows] == [
        ("景気が回復", 4, "が"),
        ("景気は緩やかに回復", 2, "は緩やかに"),
    ]


def test_numbers_in_a_phrase_are_merged_into_ranges_shrunk_to_the_values_seen(tmp_path):
    prices = ["300", "330", "３３０", "３３０", "三百五十", "100万", "120万"]
    engine = corpus(
        tmp_path, [f"{'あいうえおかき'[n]}。料金は{p}円。" for n, p in enumerate(prices)]
    )
    cheap, dear = engine.rows("usage 料金")[:2]
    assert (cheap["text"], cheap["count"]) == ("料金は[300..350]円", 5)
    assert (cheap["example"], cheap["continuation"]) == ("料金は３３０円", "は３３０円")
    assert dear["text"] == "料金は[100万..120万]円"
    assert engine.column("usage は[1..999]", "text") == ["は[300..350]円"]


def test_phrases_keep_the_usual_spelling(tmp_path):
    engine = corpus(tmp_path, varied("NHKニュース。", 3) + varied("ｎｈｋニュース。", 1))
    assert engine.column("usage nhk", "text") == ["NHKニュース"]


def test_phrases_end_between_words_though_the_text_branches_inside_one(tmp_path):
    tails = ["男性", "男子", "男児", "スマートフォン", "スマートカード", "容疑者(33)", "容疑者(41)"]
    engine = corpus(tmp_path, [body for tail in tails for body in varied(f"地元の{tail}。", 2)])
    continuations = set(engine.column("usage 地元の", "continuation"))
    assert continuations >= set(tails[:5])
    assert continuations <= {*tails, "容疑者"}


def test_a_word_is_listed_though_a_longer_one_has_most_of_its_hits(tmp_path):
    bodies = varied("地元の男性。", 12) + varied("地元の女性。", 12)
    bodies += [
        body for rest in ("が来た", "を見た", "に会う") for body in varied(f"地元の男{rest}。", 2)
    ]
    counts = {row["text"]: row["count"] for row in corpus(tmp_path, bodies).rows("usage 地元の")}
    assert (counts["地元の男"], counts["地元の男性"]) == (18, 12) and "地元の女" not in counts


def test_fragments_give_way_to_phrases(tmp_path):
    bodies = [f"{chr(0x4E9C + n)}の値上げが{chr(0x4F00 + n)}。" for n in range(200)]
    bodies += varied("運賃の値上げが予定されている。", 4) + varied("値上げが予定された。", 2)
    engine = corpus(tmp_path, bodies + varied("客が多く、値上げ。", 6))
    before, after = (engine.column(f"usage {each}", "text") for each in ("*値上げ", "値上げ"))
    assert before[0] == "運賃の値上げ" and not any("多く、" in text for text in before)
    assert after[0].startswith("値上げが予定され") and "値上げが予定" not in after


def test_one_outlets_boilerplate_takes_one_row_and_not_the_first(tmp_path):
    footer = "この記事の無断転載を禁じます、詳しくは編集部までお問い合わせください。"
    articles = [article(f"b{n}", f"第{n}報。{footer}", source="甲") for n in range(300)]
    phrases = [body for word in ("内容", "見出し") for body in varied(f"記事の{word}。", 12)]
    articles += [article(f"a{n}", body, source="甲乙丙"[n % 3]) for n, body in enumerate(phrases)]
    texts = Engine(tmp_path, articles).column("usage 記事の", "text")
    assert set(texts[:2]) == {"記事の内容", "記事の見出し"}
    assert sum("無断" in text for text in texts) == 1


def test_a_sample_is_announced_and_counts_stay_exact(tmp_path):
    generator = random.Random(3)
    words = generator.choices(["回復", "対策", "悪化"], [6, 3, 1], k=9000)
    engine = corpus(tmp_path, [f"{chr(0x4E8C + n)}。景気{word}。" for n, word in enumerate(words)])
    result = engine.result("usage 景気")
    assert [(row["text"], row["count"]) for row in result.rows] == [
        (f"景気{word}", words.count(word)) for word in ("回復", "対策", "悪化")
    ]
    assert "sample" in result.notes[0]
    assert not engine.result("usage 景気悪").notes


def test_a_short_limit_gives_the_start_of_the_usual_list(awkward):
    assert awkward.rows("usage の limit:3") == awkward.rows("usage の")[:3]
    assert len(awkward.rows("usage の limit:all")) > 50


def test_no_phrase_crosses_a_sentence_or_a_field(tmp_path):
    engine = Engine(
        tmp_path, [article(str(n), "回復した景気。対策", title="景気") for n in range(3)]
    )
    result = engine.result("usage 景気")
    assert not list(result.rows) and "occurs" in result.notes[0]
    assert all(fold(text) != "景気回復" for text in engine.column("usage *回復", "text"))


def test_two_gaps_are_refused_and_an_absent_pattern_is_explained(awkward):
    with pytest.raises(QueryError, match=r"one \*"):
        awkward.rows("usage *景気*")
    assert "does not occur" in awkward.result("usage 鯨").notes[0]
