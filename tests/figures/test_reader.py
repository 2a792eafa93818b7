"""The shipped reader, on model-written sentences that it was not trained on."""

import random

import pytest
from training.figures.corpora import HERE, SAMPLES, read_corpus

from kazoe_server.figures.reading.model import reading_model
from kazoe_server.figures.reading.passages import read_passages, read_sentences
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.store.article import Article
from kazoe_server.text.morphology import morphology


def figures(body, day="2021-03-05", title=""):
    return list(
        read_figures(1, Article("a", day, title, body, "", ""), morphology(), reading_model())
    )


def levels(body, **article):
    return [one for one in figures(body, **article) if one.level_probability >= 0.5]


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("2月の完全失業率は前月の3.1%から2.9%に下がった。", [(3.1, "2021-01"), (2.9, "2021-02")]),
        (
            "2月の来場者数は5万2300人と、1月の6万9100人から急減した。",
            [(52300, "2021-02"), (69100, "2021-01")],
        ),
        ("4日の最低気温は氷点下12.4度だった。", [(-12.4, "2021-03")]),
        ("2020年の営業損益は218億円の赤字だった。", [(-21_800_000_000, "2020-01")]),
        ("2月の内閣支持率は41%(1月は46%)だった。", [(41, "2021-02"), (46, "2021-01")]),
        ("政府は来年、販売台数を500万台に増やす目標を掲げた。", []),
        (
            "5日の債券市場で、期間が10年の国債の利回りは0.115%まで上昇しました。",
            [(0.115, "2021-03")],
        ),
        (
            "5日の日経平均株価の終値は、4日より65円79銭安い2万8864円32銭でした。",
            [(28864.32, "2021-03")],
        ),
    ],
)
def test_levels_and_their_periods(body, wanted):
    assert [(one.value, str(one.period.start)[:7]) for one in levels(body)] == wanted


@pytest.mark.parametrize(
    "body",
    [
        "4日の最高気温は、高知市が21度3分、宮崎市が20度8分、那覇市が24度1分でした。",
        "4日の最高気温は、▽高知市で21.3度、▽宮崎市で20.8度、▽那覇市で24.1度でした。",
        "高知市、宮崎市、那覇市の4日の最高気温はそれぞれ21.3度、20.8度、24.1度だった。",
    ],
)
def test_each_item_of_a_list_has_its_own_place(body):
    assert [(one.place, one.value) for one in levels(body)] == [
        ("高知市", 21.3),
        ("宮崎市", 20.8),
        ("那覇市", 24.1),
    ]


def test_a_name_does_not_begin_with_the_end_of_the_word_before():
    [rainfall] = levels("4日の降水量は、長野県軽井沢町で132ミリに達しました。")
    assert rainfall.place.split()[-1] in ("軽井沢町", "長野県軽井沢町")


@pytest.mark.parametrize(
    "result",
    [
        "当期純損益は、7,310百万円の親会社株主に帰属する当期純損失となりました。",
        "親会社株主に帰属する当期純損失は7,310百万円となりました。",
    ],
)
def test_a_loss_that_is_called_one_is_negative(result):
    found = figures(f"当連結会計年度の売上高は52,400百万円でした。{result}")
    assert [one.value for one in found] == [52_400e6, -7_310e6]


def test_deaths_are_told_from_cases():
    body = "これまでに312人のコレラへの感染が確認され、このうち18人が死亡しました。"
    cases, deaths = levels(body, title="コレラの感染広がる")
    assert "感染" in cases.measure and "死亡" not in cases.measure
    assert "死亡" in deaths.measure


def test_a_report_s_company_reaches_its_later_sentences():
    title = "株式会社みなと製菓 有価証券報告書 第52期(自 2019年4月1日 至 2020年3月31日)"
    filler = "個人消費は緩やかに持ち直しましたが、先行きは不透明な状況が続いております。\n" * 30
    body = f"{filler}当連結会計年度の経常利益は1,234百万円(前期比5.6%増)となりました。"
    [profit] = levels(body, title=title, day="2020-06-26")
    assert (profit.owner, profit.measure, profit.value) == ("みなと製菓", "経常利益", 1_234_000_000)
    assert [str(day) for day in profit.period] == ["2019-04-01", "2020-03-31"]


def test_a_table_takes_its_unit_from_its_heading():
    body = "経営成績（単位：百万円）\n売上高 12,340\n利益率 5.3\n\n以上です。指数は1,200でした。"
    article = Article("a", "2021-03-05", "題", body, "", "")
    sentences = read_sentences(article, morphology(), lambda *_: 1.0)
    found = [(one.value, one.unit) for sentence in sentences for one in sentence.quantities]
    assert found == [(12_340e6, "円"), (5.3, ""), (1200, "")]


def test_passages_stay_short_and_hold_each_quantity_once():
    listing = "、".join(f"{number + 500}人" for number in range(3000))
    article = Article(
        "a", "2021-03-05", "題", f"前置き。\n{listing}。" + "来場者は70人。" * 500, "", ""
    )
    passages = list(read_passages(article, morphology(), lambda *_: 1.0))
    assert max(sum(len(one.text) for one in passage.sentences) for passage in passages) < 2500
    read = [one for passage in passages for one in passage.sentences if not one.is_context]
    values = [quantity.value for one in read for quantity in one.quantities]
    assert values == [*range(500, 3500), *[70] * 500]


def test_scrambled_text_gives_sound_records():
    chooser = random.Random(5)
    samples = list(read_corpus(HERE, SAMPLES).values())[:60]
    text = "".join(article.body for article in samples) + "\0𠮷ｶﾞ\u200b\n" * 50
    found = 0
    for _ in range(150):
        starts = [chooser.randrange(len(text)) for _ in range(12)]
        body = "".join(text[at : at + chooser.randint(1, 25)] for at in starts)
        for one in figures(body, chooser.choice(["0001-01-01", "2020-02-29", "9999-12-31"])):
            assert one.sentence[0] <= one.span[0] < one.span[1] <= one.sentence[1] <= len(body) + 1
            assert one.period.start <= one.period.end
            found += 1
    assert found > 100
