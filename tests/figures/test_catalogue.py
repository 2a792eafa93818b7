"""The names that statistics are listed under."""

import pytest

import kazoe
from kazoe_server.figures.graphs.catalogue import statistic_name


@pytest.mark.parametrize(
    ("measure", "name"),
    [
        ("完全失業率", "完全失業率"),
        ("熱中症 搬送者", "搬送者数"),
        ("噴煙 高さ", "噴煙の高さ"),
        ("高齢者 占める割合", "高齢者の割合"),
        ("人 割合", ""),
        ("密猟 殺さ", ""),
        ("平均的 価格", ""),
        ("子ども", ""),
    ],
)
def test_a_measure_is_named_as_one_would_type_it(measure, name):
    assert statistic_name(measure) == name


def test_a_recurring_statistic_is_listed_before_scattered_events(make_corpus):
    events = "花火大会 市民マラソン 植樹祭 盆踊り 防災訓練 音楽祭 駅伝 雪まつり".split()
    articles = [
        {"date": f"2021-{month:02}-10", "body": f"9日の{event}の参加者は{month * 1111}人だった。"}
        for month, event in enumerate(events, 1)
    ]
    articles += [
        {"date": f"2021-{month + 1:02}-28", "body": f"{month}月の完全失業率は2.{month}%だった。"}
        for month in range(1, 6)
    ]
    with kazoe.connect(make_corpus(articles)) as corpus:
        assert [row["name"] for row in corpus.query("graph")] == ["完全失業率", "参加者数"]
