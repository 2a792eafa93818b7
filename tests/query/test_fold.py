import random

import pytest

from kazoe_query.fold import fold, fold_query, fold_table, fold_with_offsets, written_forms


def nouns(length):
    return ("地域経済" * length)[:length]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("髙島屋の山﨑と濵田、渡邉、渡邊、國、𠮷田", "高島屋の山崎と浜田、渡辺、渡辺、国、吉田"),
        ("\ufa19戸の\ufa10本", "神戸の塚本"),
        ("⾃⺠党 ⻑崎 ⿓", "自民党 長崎 竜"),
        ("\ufeff辻\U000e0100堂の最低\u200b賃\xad金", "辻堂の最低賃金"),
        ("カ゛ス ハ゜ン ｶﾞｽ カ\u3099ス", "ガス パン ガス ガス"),
        ("サ―ビス モニタ−を センタ-", "サービス モニターを センター"),
        (
            "3か月 ３ヶ月 三ヵ月 3ケ月 3箇月 数か所 何か国語",
            "3カ月 3カ月 三カ月 3カ月 3カ月 数カ所 何カ国語",
        ),
        ("ロッテ―オリックス インタ―ネット", "ロッテ—オリックス インターネット"),
        ("歌曲《かきょく》と子守歌《こもりうた》", "歌曲と子守歌"),
        ("か月", "カ月"),
        ("ホテル壱万円", "ホテル一万円"),
        ("茅ヶ崎 茅ヵ崎 六ヶ所村 八ヶ岳", "茅ケ崎 茅ケ崎 六カ所村 八ケ岳"),
        ("金参拾万円 壱万弐千参百 拾円 弐拾参円", "金三十万円 一万二千三百 十円 二十三円"),
        ("漁師《りょうし》が｜倫敦塔《ロンドンとう》へ", "漁師が倫敦塔へ"),
        (
            "売上は 1 兆 2,000 億円、25 歳、3 %、1万 2000円",
            "売上は1兆2,000億円、25歳、3%、1万2000円",
        ),
        ("2024 年 3 月 31 日に 3 か月", "2024年3月31日に3カ月"),
        ("5 人以上と2 千円と3 kg", "5人以上と2千円と3kg"),
    ],
)
def test_what_a_reader_sees_as_the_same(written, plain):
    assert fold(written) == plain


@pytest.mark.parametrize(
    "text",
    [
        "いつか月へ。何か国際的な。確か月曜。アメリカ国内のカラオケ店",
        "セブン-イレブン、コロナ-19、テスト——それは",
        "一万参加、人参百グラム、収拾一つ、壱岐、十拾う",
        "歌劇《カルメン》と謎《人類の起源》、《あらすじ》",
        "歌曲《さくら》と映画《おくりびと》",
        "メキシコ—イングランド、金メダル-北京",
        "第5 経理の状況、(注)1 個人保険、2 人件費、3 千葉、100万 200万",
        "表1 ユーロ圏、図2 mail、3兆 100",
        "ザルバ-7とザルバ-a",
        "あの 倫敦塔《ロンドンとう》",
        "あ\u3099",
        "拾得物",
        "あの 円を",
    ],
)
def test_what_only_looks_alike_stays(text):
    assert fold(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "県は燃料⏎高騰への対策を決めた。",
        "町の予算は総額2億4⏎000万円となった。",
        "東西電力福島第一原子力発⏎電所の事故から十年がすぎ⏎た町を歩いた。",
        "1)前年度の決算⏎を承認した。",
        "会長いわく、⏎「来年も続けたいと考えているが、まだ何も決まってはいない」。",
        "東京 120\n大阪 340\n合計は460だった。",
        "経済環境\n世界経済は回復した。",
        "政府が対策を決定\n政府は5日、新しい経済対策を閣議で決めた。",
        "品目は次のとおり\n・米は値上げ\n・麦は据え置く。",
        "(1) 経営方針、経営戦略、経営上の目標の達成状況を判断するための指標等\n利益率を重んじる。",
        "売上は伸びた。\n利益は減った。",
        "売上は前年の\n\n2倍だった。",
        "店は\t12\n人は\t30。",
        "気温は上がり\n　翌日は雨だった。",
        "今月の値上げは\n食品が中心",
        "今月の値上げは、\n食品が中心",
        "すごい!\nと彼は言った。",
        "店は\t12\nを数えた。",
        "内訳は、\n店\t12。",
        "品目は、\n・米の値上げだ。",
        "入場は無料です\n予約もいらない。",
        "・米は値上げ\n麦も据え置く。",
        # What only begins like an item
        "損益は、⏎-3億円だった。",
        "気温は、⏎3.5度だった。",
        "売上は、⏎3 億円だった。",
        "開始は、⏎午後3:30だった。",
        # Even lines are a column only if they are prose, and wide enough
        "市は小中学校の給食の米⏎飯を来年の春から小麦粉⏎・米粉のパンに替える。",
        "・りんごとみかんの値段\n・ばななとぶどうの値段\n・いちごとももの値段。",
        "経済産業省資源庁長官室\n国土交通省観光庁長官室\n文部科学省文化庁長官。",
        "春の花\n夏の海\n秋だ。",
        "経済産業省の新しい方針\n政府が決めた。",
        f"経済産業省の新しい方針\n国土交通省の新しい計画\n{nouns(30)}だ。",
        # A clause, by the lengths of its line and the next
        f"景気は回復\n{nouns(40)}だ。",
        f"市は{nouns(30)}⏎{nouns(36)}だ。",
        f"市は{nouns(30)}\n{nouns(60)}だ。",
        f"市は、{nouns(30)}⏎{nouns(60)}だ。",
        f"・市は、{nouns(30)}\n{nouns(60)}だ。",
        f"雨だ。{nouns(30)}⏎{nouns(60)}だ。",
        f"市は{nouns(70)}⏎{nouns(60)}だ。",
    ],
)
def test_wraps_are_joined_and_other_breaks_stay(text):
    assert fold(text.replace("⏎", "\n")) == fold(text.replace("⏎", ""))
    assert fold(text.replace("⏎", "\r\n")).count("\n") == text.count("\n")


@pytest.mark.parametrize("width", [11, 15, 24, 36, 40])
def test_a_paragraph_survives_any_width(width):
    paragraph = (
        "北浜市は十二日、物価高対策を盛り込んだ総額3億5000万円の補正予算案を発表し、"
        "子育て世帯への給付金や中小企業の電気料金の補助に充てる方針を市議会に示した。"
    )
    lines = [paragraph[at : at + width] for at in range(0, len(paragraph), width)]
    assert fold("\n".join(lines)) == paragraph


def test_english_wraps_at_a_space():
    assert (
        fold("新商品は、Heated tobacco\nsticksと呼ぶ。")
        == "新商品は、heated tobacco sticksと呼ぶ。"
    )
    assert fold("新商品は、Heated tobacco\nと呼ぶ。") == "新商品は、heated tobaccoと呼ぶ。"
    assert fold("新商品は、\nsticksと呼ぶ。") == "新商品は、sticksと呼ぶ。"


def test_a_space_before_a_number_goes_only_after_japanese_that_is_no_numeral():
    assert fold("no 5 %と数万 5 %") == "no 5%と数万 5%"


def test_a_query_keeps_its_spaces():
    assert fold_query("ｃｏｕｎｔ 2020 年\u200b ｶﾞｽ").text == "count 2020 年 ガス"


def test_an_item_goes_on_in_an_indented_line():
    assert fold("(1) 方針は、\n　次のとおりだ。") == "(1) 方針は、次のとおりだ。"


def test_spans_lead_back_without_what_was_taken_out():
    text = "漁師《りょうし》の葛\U000e0100飾"
    folded = fold_with_offsets(text)
    assert text[slice(*folded.origin_span(0, 2))] == "漁師"
    assert text[slice(*folded.origin_span(2, 4))] == "の葛\U000e0100"
    assert fold_with_offsets("葛\u200b飾").origin_span(0, 1) == (0, 1)


def test_every_folded_character_leads_back_to_its_own():
    rng = random.Random(0)
    pieces = [*"市は髙。、 \n\r１円《》｜あカ゛\u200b\ufe00😀𠮷", "《よみ》", "ｶﾞ"]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randrange(16)))
        folded = fold_with_offsets(text)
        assert folded.origin(len(folded.text)) == len(text)
        for at, character in enumerate(folded.text):
            assert fold(text[slice(*folded.origin_span(at, at + 1))]) == character.replace(
                "ケ", "カ"
            ), text


def test_the_table_needs_one_pass():
    assert not set(fold_table().values()) & set(fold_table())


def test_forms_are_those_of_variants_only():
    assert written_forms("髙い3ヶ月") == "髙\0\0ヶ\0"
    assert written_forms("⾼ｶ") == "高カ"
    assert written_forms("ＮＨＫの山") == ""
