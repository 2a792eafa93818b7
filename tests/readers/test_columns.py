"""Which column becomes what, and what the summary says of it."""

import base64
import json
import random
from datetime import UTC, datetime

import pytest

from indexing.tools import deliveries, json_lines, read, write
from kazoe_query.errors import KazoeError
from kazoe_server.readers import Reading
from kazoe_server.readers.convert import MAX_FIELDS
from kazoe_server.readers.inputs import find_inputs
from kazoe_server.readers.records import ReadOptions
from kazoe_server.store.article import Article

PICTURE = base64.b64encode(random.Random(1).randbytes(300)).decode()
SURVEY = """番号,掲載日,地域,本文,備考
1,2006/1/16,沖縄,客が増えた。,雨の日が多かった。
2,2006/1/17,,減った。,
"""


def summary(path, **names):
    reading = Reading(find_inputs([str(path)]), ReadOptions(names), print)
    list(reading.batches())
    return reading.summary()


def one(tmp_path, record, **names):
    """Read twice, since the first record of a layout takes another way than the rest."""
    articles, problems = read(write(tmp_path / "a.jsonl", json_lines([record] * 2)), names=names)
    assert (articles[0], problems) == (articles[1], [])
    return articles[0]


def test_other_columns_are_kept_and_named(tmp_path):
    path = write(tmp_path / "a.csv", SURVEY)
    assert [each.fields for each in read(path)[0]] == [
        {"地域": "沖縄", "備考": "雨の日が多かった。"},
        {},
    ]
    assert summary(path) == [
        "Columns: id=番号, date=掲載日, body=本文.",
        "Kept as fields: 地域, 備考.",
        "備考 holds sentences, which are not searched. To search them, use --map body=本文+備考",
    ]


def test_a_plus_sign_joins_columns(tmp_path):
    path = write(tmp_path / "a.csv", SURVEY)
    articles, _ = read(path, names={"body": "本文+備考"})
    assert [each.body for each in articles] == ["客が増えた。\n雨の日が多かった。", "減った。"]
    with pytest.raises(KazoeError, match="--map names 補足"):
        read(path, names={"body": "本文+補足"})


@pytest.mark.parametrize(("kept", "left_out"), [("地域", "備考"), ("", "地域, 備考")])
def test_the_user_may_say_which_fields_to_keep(tmp_path, kept, left_out):
    path = write(tmp_path / "a.csv", SURVEY)
    assert "".join(read(path, names={"fields": kept})[0][0].fields) == kept
    assert summary(path, fields=kept)[-1] == f"Left out: {left_out}."


def test_columns_under_their_own_names_need_no_summary(tmp_path):
    assert summary(write(tmp_path / "a.csv", "date,body\n2006-01-16,文。\n")) == []


def test_a_hint_names_the_key_that_would_work(tmp_path):
    path = write(tmp_path / "a.csv", "区分,調査 日,回答\n現状,2006/1/16,客が増えた。\n")
    assert read(path)[1][0].endswith("(区分, 調査 日, 回答). Use --map body=回答")
    assert summary(path, body="回答")[-1].endswith("use --map date='調査 日'")


def test_no_hint_names_the_id_as_the_body(tmp_path):
    path = write(tmp_path / "a.csv", "id,date\nnews-1,2006-01-16\n")
    assert read(path)[1][0].endswith("Use --map body=NAME")


def test_columns_that_share_a_name_or_have_none_are_all_kept(tmp_path):
    [article], _ = read(write(tmp_path / "a.csv", ",分類,分類,,本文\n0,政治,国会,東京,文。\n"))
    assert article.fields == {"分類": "政治", "分類_2": "国会", "column4": "東京"}


def test_values_of_any_type_become_text_and_data_is_left_out(tmp_path):
    record = {"body": "文。", "page": 7, "tags": ["a", {"name": "b"}], "none": None}
    record |= {"author": {"name": "山田", "desk": "社会部"}, "vector": [0.5], "photo": PICTURE}
    fields = {"page": "7", "tags": "a, b", "author": "山田", "author.desk": "社会部"}
    assert one(tmp_path, record).fields == fields
    assert summary(tmp_path / "a.jsonl")[-1] == "Left out: vector, photo."


def test_fields_past_the_limit_are_left_out(tmp_path):
    record = {"body": "文。"} | {f"q{n}": "はい" for n in range(MAX_FIELDS + 1)}
    assert len(one(tmp_path, record).fields) == MAX_FIELDS
    assert summary(tmp_path / "a.jsonl")[-1] == f"Left out: q{MAX_FIELDS}."


def test_subheads_and_captions_are_part_of_the_text(tmp_path):
    record = {"見出し": "雪", "headline": "大雪", "サブ見出し": "運休も", "本文": "積もった。"}
    article = one(tmp_path, record | {"写真説明1": "駅前", "写真説明2": "積もった。"})
    assert (article.title, article.body) == ("雪", "大雪\n\n運休も\n\n積もった。\n駅前")


@pytest.mark.parametrize(("excerpt", "is_kept"), [("雪が積も…", False), ("交通が乱れた。", True)])
def test_a_summary_is_kept_unless_the_body_repeats_it(tmp_path, excerpt, is_kept):
    article = one(tmp_path, {"body": "雪が積もった。", "summary": excerpt})
    assert (article.body, "summary" in article.fields) == ("雪が積もった。", is_kept)


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"date": "2006-01-15T20:05:00Z"}, ("2006-01-16", "05:05", {})),
        ({"date": "2006/1/16", "time": "午後3時5分"}, ("2006-01-16", "15:05", {})),
        ({"日付": "2006/1/16", "時刻": "00:00"}, ("2006-01-16", "00:00", {})),
        ({"date": "2006/1/16", "time": "夕方"}, ("2006-01-16", "", {"time": "夕方"})),
        ({"time": "2006/1/16 9:00"}, ("2006-01-16", "09:00", {})),
        ({"date": "", "updated": "2006/1/16"}, ("2006-01-16", "", {})),
        ({"年月": "200601"}, ("2006-01-01", "", {})),
    ],
)
def test_the_time_of_day(tmp_path, record, expected):
    article = one(tmp_path, {"body": "文。", **record})
    assert (article.date, article.time, article.fields) == expected


def test_a_year_and_a_month_are_a_date(tmp_path):
    [article], _ = read(write(tmp_path / "a.csv", "年,月,本文\n2006,2,文。\n"))
    assert (article.date, article.fields) == ("2006-02-01", {})


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("<p>雪が<b>積もっ</b>た。</p><p>A&amp;B</p>", "雪が積もった。\nA&B"),
        ("<ruby>雪<rt>ゆき</rt></ruby>だ。<br>\n寒い。", "雪だ。\n寒い。"),
        ('雪だ。<img src="a.jpg" width="640">', "雪だ。"),
        ("<h2>大雪</h2><p>式は a<b だ。<NHK>調べ。</p>", "大雪\n\n式は a<b だ。<NHK>調べ。"),
        ("<p>タグの<script>を使う。</p>", "タグの<script>を使う。"),
        ("一。\n二。<ul><li>三</li></ul>", "一。\n二。\n三"),
        ("a<b かつ c>d だ。\n\n  次。", None),
        ("M&A; &notice; と<script>の話。", None),
        ("<p>10<sup>3</sup>円だ。</p>", "10³円だ。"),
        ("<div>" * 5000 + "深い。</div>", "深い。"),
        ("a<b &amp; c の式。", "a<b & c の式。"),
        (f"雪だ。data:image/png;base64,{PICTURE}", "雪だ。"),
        (f"雪だ。\n{PICTURE}\n寒い。", "雪だ。\n寒い。"),
        (f"詳しくは https://a.test/{PICTURE} へ。", None),
    ],
    ids=range(14),
)
def test_html_becomes_text_and_plain_text_stays(tmp_path, written, text):
    assert one(tmp_path, {"body": written}).body == (text or written)


def test_a_dump_comes_back_exactly(tmp_path):
    fields = {"title": "<b>欄</b>", "空白": " a "}
    article = Article("1", "2006-01-16", "A&amp;B", "<p>タグ</p>の話。", "", "", "00:00", fields)
    [delivery], _ = deliveries(write(tmp_path / "a.jsonl", json_lines([article])))
    assert (delivery.article, delivery.is_dumped) == (article, True)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_ids_of_any_length_stay_exact(tmp_path, name):
    ids = [7, 2**63 + 1, 10**22 + 1, 10**22 + 2, 8, -(10**19) + 1, 10**40 + 1]
    records = [{"id": each, "body": "文。"} for each in ids]
    text = json_lines(records) if name == "a.jsonl" else json.dumps(records)
    assert [each.id for each in read(write(tmp_path / name, text))[0]] == list(map(str, ids))


@pytest.mark.parametrize(
    "nested",
    [
        {"paragraphs": [{"id": "p1", "ja": "一。"}, {"id": "p2", "ja": "二。"}]},
        {"sections": [{"heading": "一。", "paragraphs": ["二。"]}]},
        {"content": [{"type": "p", "text": "<b>一</b>。"}, {"type": "p", "text": "二。"}]},
        {"article": {"body": ["一。", "二。"]}},
    ],
)
def test_nested_paragraphs_are_joined(tmp_path, nested):
    article = one(tmp_path, {"id": "a", "date": "2006-01-16", "title": "題", **nested})
    assert article == Article("a", "2006-01-16", "題", "一。\n二。", "", "")


@pytest.mark.parametrize(
    ("nested", "key"),
    [({"文": [{"n": 1, "和文": "一。"}]}, "文"), ({"paragraphs": [{"en": "One"}]}, "en")],
)
def test_the_hint_for_nested_text_works(tmp_path, nested, key):
    path = write(tmp_path / "a.json", json.dumps({"title": "題", **nested}))
    assert f"--map body={key}" in read(path)[1][0]
    assert one(tmp_path, {"title": "題", **nested}, body=key).body in ("一。", "One")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_a_group_hands_down_its_date_and_title(tmp_path, name):
    speeches = [{"id": "s1", "text": "一。"}, {"id": "s2", "text": "二。", "日付": "2006/1/17"}]
    meeting = {"id": "m", "date": "2006-01-16", "title": "本会議", "院": "参", "items": speeches}
    wrapped = {"count": 1, "updated": "2020-01-01", "meetings": [meeting]}
    assert read(write(tmp_path / name, json.dumps(wrapped)))[0] == [
        Article("s1", "2006-01-16", "本会議", "一。", "", "", "", {"院": "参"}),
        Article("s2", "2006-01-17", "本会議", "二。", "", "", "", {"院": "参"}),
    ]


@pytest.mark.parametrize("is_int96", [True, False])
def test_times_in_parquet(tmp_path, is_int96):
    import pyarrow.parquet

    nanoseconds = int(datetime(2006, 1, 15, 20, tzinfo=UTC).timestamp()) * 10**9 + 1
    dates = pyarrow.array([nanoseconds], pyarrow.timestamp("ns", None if is_int96 else "UTC"))
    table = pyarrow.table({"date": dates, "body": ["文。"], "地域": ["沖縄"]})
    pyarrow.parquet.write_table(
        table, path := tmp_path / "a.parquet", use_deprecated_int96_timestamps=is_int96
    )
    expected = Article("", "2006-01-16", "", "文。", "", "", "05:00", {"地域": "沖縄"})
    assert read(path) == ([expected], [])


@pytest.mark.parametrize(
    "wrap",
    [
        lambda a, b: {"朝刊": [a], "夕刊": [b], "categories": [{"title": "政治"}] * 3},
        lambda a, b: {"x": a, "y": b},
        lambda a, b: {"took": 1, "hits": {"hits": [{"_source": a}, {"_source": b}]}},
        lambda a, b: {"page": 1, "content": [a, b]},
    ],
)
def test_every_list_of_articles_in_a_wrapper_is_read(tmp_path, wrap):
    document = wrap({"title": "甲", "body": "一。"}, {"title": "乙", "body": "二。"})
    articles, problems = read(write(tmp_path / "a.json", json.dumps(document)))
    assert ([each.body for each in articles], problems) == (["一。", "二。"], [])
