"""The same articles, however they are saved."""

import bz2
import gzip
import json
import lzma
import random
import tarfile
import zipfile
from datetime import date, datetime

import pytest
import xlsxwriter

from indexing.tools import json_lines, read, run_kazoe, stored, write
from kazoe_query.errors import KazoeError
from kazoe_server.store.article import Article
from readers.samples import ARTICLES, CSV, DICTS, JAPANESE, TEXTS, table


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("cp932", "\r\n"),
        ("euc_jp", "\r"),
        ("iso2022_jp", "\n"),
    ],
)
def test_every_format_in_every_encoding(tmp_path, name, encoding, line_end):
    text = TEXTS[name].replace("\n", line_end)
    if not encoding.startswith("utf"):  # a file that was made Unicode keeps its old declaration
        text = text.replace("Shift_JIS", encoding)
    path = write(tmp_path / name, text, encoding)
    assert read(path) == (ARTICLES, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932", "euc_jp", "iso2022_jp"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv"])
def test_files_longer_than_the_sample_and_a_block(tmp_path, name, encoding):
    many = [
        ARTICLES[0]._replace(id=str(n), body="上着を売る。" * (n % 99 + 1)) for n in range(2500)
    ]
    text = {
        "a.jsonl": json_lines(many),
        "a.json": json.dumps([each._asdict() for each in many], ensure_ascii=False, indent=1),
        "a.csv": table([JAPANESE, *(each[:6] for each in many)]),
    }
    assert read(write(tmp_path / name, text[name], encoding)) == (many, [])


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_known_by_content(tmp_path, pack):
    assert read(write(tmp_path / "news", pack(CSV.encode("cp932")))) == (ARTICLES, [])


def test_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("表紙").write(0, 0, "検索結果")
        sheet, style = book.add_worksheet("一覧"), book.add_format({"num_format": "yyyy/m/d"})
        sheet.write_row(2, 1, JAPANESE)
        for row, article in enumerate(ARTICLES, 3):
            sheet.write_row(row, 1, [int(article.id), None, *article[2:6]])
            sheet.write_datetime(row, 2, date.fromisoformat(article.date), style)
        sheet.write_row(6, 1, [9, "いつか", "題", "本文。"])
    articles, problems = read(tmp_path / "a.xlsx")
    assert articles == ARTICLES
    assert '一覧 row 7: the date "いつか"' in problems[0]
    assert "表紙: skipped" in problems[1]


def test_a_merged_cell_and_a_ditto_mark_repeat_the_cell_above(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["本文", "日付", "媒体"])
        sheet.write_column(3, 1, ["一。", "二。", "三。"])
        sheet.merge_range(3, 2, 4, 2, "2006/1/16")
        sheet.write_column(3, 3, ["新報", "〃", "同上"])
    assert [(each.date, each.source) for each in read(tmp_path / "a.xlsx")[0]] == [
        ("2006-01-16", "新報"),
        ("2006-01-16", "新報"),
        (None, "新報"),
    ]


@pytest.mark.parametrize("null", ["NA", "NULL", "\\N", "#N/A"])
def test_how_programs_write_an_empty_cell(tmp_path, null):
    path = write(tmp_path / "a.csv", f"date,title,body,source\n{null},{null},文。,{null}")
    assert read(path) == ([Article("", None, "", "文。", "", "")], [])


@pytest.mark.parametrize("orient", ["columns", "split", "list"])
def test_a_data_frame_as_json(tmp_path, orient):
    import pandas

    frame = pandas.DataFrame(DICTS)
    text = json.dumps(frame.to_dict(orient)) if orient == "list" else frame.to_json(orient=orient)
    assert read(write(tmp_path / "a.json", text)) == (ARTICLES, [])


def test_a_list_of_paragraphs_that_python_printed_into_a_cell(tmp_path):
    path = write(
        tmp_path / "a.csv", table([["body"], [["一。", "\u3000二。"]], ["['注']は残す。"]])
    )
    assert [each.body for each in read(path)[0]] == ["一。\n\u3000二。", "['注']は残す。"]


def test_parquet(tmp_path):
    import pyarrow.parquet

    rows = [d | {"id": int(d["id"]), "date": datetime.fromisoformat(d["date"])} for d in DICTS]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == (ARTICLES, [])


def parquet_row(path, **columns):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.table({"body": ["文。"], **columns}), path)
    return read(path)


def test_parquet_keeps_binary_ids_exact_and_reads_maps(tmp_path):
    import pyarrow

    desk = pyarrow.array([[("部", "社会")]], pyarrow.map_(pyarrow.string(), pyarrow.string()))
    [article], _ = parquet_row(tmp_path / "a.parquet", id=[b"\xff\x01"], 担当=desk)
    assert (article.id, article.fields) == ("ff01", {"担当.部": "社会"})


def test_parquet_has_nanoseconds_at_any_depth(tmp_path):
    import pyarrow

    kind = pyarrow.list_(pyarrow.struct([("at", pyarrow.timestamp("ns"))]))
    seen = pyarrow.array([{"at": 1}], kind.value_type)
    [article], _ = parquet_row(tmp_path / "a.parquet", seen=seen, all=pyarrow.array([[]], kind))
    assert article.fields == {"seen.at": "1970-01-01"}


def test_parquet_with_a_nested_column_that_is_always_empty(tmp_path):
    photos = [[{"caption": "港。", "credit": None}, {"caption": "船。", "credit": None}]]
    [article], problems = parquet_row(tmp_path / "a.parquet", photos=photos)
    assert (article.body, problems) == ("文。\n港。\n船。", [])


def test_parquet_that_would_be_misread_is_rejected(tmp_path):
    import pandas

    articles, [problem] = parquet_row(tmp_path / "a.parquet", body=["文章。".encode("cp932")])
    assert not articles and problem.endswith("is not UTF-8")
    days = pandas.period_range("2006-01-16", periods=1).array
    articles, [problem] = parquet_row(tmp_path / "a.parquet", date=days)
    assert not articles and "date holds periods" in problem


def test_a_spreadsheet_of_libreoffice(tmp_path):
    def cell(text, rows=1):
        attributes = f'office:value-type="string" table:number-rows-spanned="{rows}"'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    blank = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [cell("本文") + cell("媒体"), cell("一。") + cell("新報", rows=2)]
    rows += [cell("二。") + "<table:covered-table-cell/>", cell("三。")]
    content = (
        '<table:table table:name="a" xmlns:office="o" xmlns:text="t" '
        'xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0">'
        f'<table:table-row table:number-rows-repeated="3">{blank}</table:table-row>'
        + "".join(f"<table:table-row>{blank}{each}</table:table-row>" for each in rows)
        + "</table:table>"
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", content)
    articles, problems = read(tmp_path / "a.ods")
    assert [each[3:5] for each in articles] == [("一。", "新報"), ("二。", "新報"), ("三。", "")]
    assert not problems


LIVEDOOR = {
    "text/README.txt": "説明です。",
    "text/CHANGES.txt": "履歴です。",
    "text/town/LICENSE.txt": "許諾です。",
    "text/town/.DS_Store": "\0\0",
    "text/town/town-12.txt": "http://a.test/12/\n2012-02-19T13:00:00+0900\n祭り\n一行目。\n\n二行目。\n",
}


@pytest.mark.parametrize("given", ["text", "text/*", "**/*.txt", "all.tar.gz", "all.zip"])
def test_livedoor_layout(tmp_path, given):
    with (
        tarfile.open(tmp_path / "all.tar.gz", "w:gz") as tar,
        zipfile.ZipFile(tmp_path / "all.zip", "w") as archive,
    ):
        for name, text in LIVEDOOR.items():
            tar.add(write(tmp_path / name, text), name)
            archive.writestr(name, text)
    article = Article(
        "town-12",
        "2012-02-19",
        "祭り",
        "一行目。\n\n二行目。\n",
        "town",
        "http://a.test/12/",
        "13:00",
    )
    assert read(tmp_path / given) == ([article], [])
    assert read(*tmp_path.glob("text/*/*.txt")) == ([article], [])


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "祭り\n2006年1月16日\n\n本文だ。\n", ("a", "2006-01-16", "祭り", "本文だ。")),
        (
            "20060116.txt",
            "一文目だ。\n二文目だ。",
            ("20060116", "2006-01-16", "", "一文目だ。\n二文目だ。"),
        ),
        ("a.txt", "一行だけ", ("a", None, "", "一行だけ")),
        (
            "a.txt",
            "1,200円。\n1,300円。\n1,400円。",
            ("a", None, "", "1,200円。\n1,300円。\n1,400円。"),
        ),
    ],
)
def test_plain_text(tmp_path, name, text, expected):
    assert read(write(tmp_path / name, text)) == ([Article(*expected, "", "")], [])


def test_standard_input(folder):
    packed = gzip.compress(CSV.encode("cp932"))
    done = run_kazoe("index", "-", "--only", "search", "--corpus", folder, input=packed, text=False)
    assert (done.returncode, stored(folder)) == (0, ARTICLES)


def test_a_folder_names_what_it_skips_and_reads_each_file_once(tmp_path):
    path = write(tmp_path / "news[1].csv", CSV)
    write(tmp_path / "photo.jpg", b"\xff\xd8")
    (tmp_path / "loop").symlink_to(tmp_path)
    articles, [problem] = read(tmp_path, path)
    assert articles == ARTICLES
    assert "photo.jpg: skipped" in problem
    with pytest.raises(KazoeError, match="no file or folder"):
        read(tmp_path / "*.xml")


def test_map_names_the_rest(tmp_path):
    path = write(tmp_path / "a.csv", "kiji,いつ,title,date\n本文だ。,2006/1/16,題,x\n")
    assert "--map body=kiji" in read(path)[1][0]
    [article], _ = read(path, names={"body": "KIJI", "date": "いつ", "title": ""}, source="紙")
    assert article == Article("", "2006-01-16", "", "本文だ。", "紙", "", "", {"date": "x"})
    with pytest.raises(KazoeError, match="--map names kizi"):
        read(path, names={"body": "kizi"})
    assert "(a, b). Use --map" in read(write(tmp_path / "b.csv", "a,b\n1,2\n"))[1][0]


def test_split_dates_and_continued_bodies(tmp_path):
    [article], _ = read(write(tmp_path / "a.csv", "年,月,日,本文1,本文2\n2006,1,16,前。,後。\n"))
    assert (article.date, article.body) == ("2006-01-16", "前。\n後。")


def test_json_as_scripts_write_it(tmp_path):
    line = (
        '{"id": 7, "date": 1137337200000, "title": NaN, "url": null,'
        ' "text": ["一\\u0000。", "二\\ud83d"], "source": {"id": 3, "name": "紙"}}'
    )
    for name in ("a.jsonl", "a.json"):
        expected = Article("7", "2006-01-16", "", "一\0。\n二\ufffd", "紙", "", "00:00")
        assert read(write(tmp_path / name, line)) == ([expected], [])


@pytest.mark.parametrize(
    "record",
    [
        {"id": 1, "article": {"title": "題", "body": "文。"}},
        {"_id": "1", "_source": {"title": "題", "text": "文。"}},
        {"id": 1, "title": {"rendered": "題"}, "content": {"rendered": "文。"}},
        {"id": 1, "title": "題", "body": "文。", "media": [{"url": "x"}], "x": {"text": "y"}},
        {"id": 1, "title": "題", "summary": "文。", "links": [{"title": "他"}]},
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_nested_json(tmp_path, name, record):
    path = write(tmp_path / name, json.dumps(record))
    [article], problems = read(path)
    assert (article[:6], problems) == (("1", None, "題", "文。", "", ""), [])


@pytest.mark.parametrize(
    ("parts", "body"),
    [
        ({"body": ["はい。", "はい。"]}, "はい。\nはい。"),
        ({"body": {"raw": "文。", "rendered": "<p>文。</p>"}}, "文。"),
        ({"body": [{"text": "文。"}, {"type": "quote", "q": "We won."}]}, "文。\nWe won."),
        ({"body": "文。", "image": {"url": "a.jpg", "caption": "港"}}, "文。\n港"),
        (
            {"body": "文。", "photos": [{"caption": "港。"}, {"caption": "船。"}]},
            "文。\n港。\n船。",
        ),
    ],
)
def test_every_nested_paragraph_and_caption_is_text(tmp_path, parts, body):
    articles, _ = read(write(tmp_path / "a.jsonl", json_lines([parts] * 3)))
    assert [each.body for each in articles] == [body] * 3


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"date": "2006-01-16", "summary": "前書き。", "items": [{"text": "文。"}]}'),
        ("a.json", '{"items": [{"text": "文。"}], "other": [{"x": "前書き。"}]}'),
        ("a.csv", "前書き。\n日付,本文\n2006-01-16,文。\n"),
    ],
)
def test_sentences_outside_of_every_article_are_reported(tmp_path, name, text):
    [article], [problem] = read(write(tmp_path / name, text))
    assert article.body == "文。" and problem.endswith("skipped: a note: 前書き。")


def test_tables_one_under_another_each_have_their_own_names(tmp_path):
    rows = [
        ["日付", "本文"],
        ["2006-01-16", "一。"],
        ["id", "title", "body"],
        ["a1", "見出し", "本文"],
    ]
    rows += [["本文", "タイトル"], ["三。", "題"]]
    articles, problems = read(write(tmp_path / "a.csv", table(rows)))
    expected = [
        ("", "2006-01-16", "", "一。"),
        ("a1", None, "見出し", "本文"),
        ("", None, "題", "三。"),
    ]
    assert ([each[:4] for each in articles], problems) == (expected, [])


def test_an_answer_is_not_replaced_by_that_of_the_row_above(tmp_path):
    articles, _ = read(write(tmp_path / "a.csv", "媒体,本文\n新報,客が減った。\n同上,同上\n"))
    assert (articles[1].source, articles[1].body) == ("新報", "同上")


def test_a_value_is_not_taken_for_the_header(tmp_path):
    articles, [problem] = read(write(tmp_path / "a.csv", "種別,kiji\n記事,一。\n記事,二。\n"))
    assert not articles
    assert "(種別, kiji). Use --map" in problem


def test_map_tells_close_names_apart(tmp_path):
    path = write(tmp_path / "a.csv", "本文(英),本文(和),本文2\none,一,二\n")
    for name, body in (("本文(和)", "一"), ("本文2", "二")):
        assert read(path, names={"body": name})[0][0].body == body


def test_any_table_reads_back(tmp_path):
    chance = random.Random(3)
    for _ in range(100):
        bodies = ["".join(["あ", *chance.choices('い",;|\t\n x', k=8), "。"]) for _ in range(4)]
        rows = [["id", "title", "body"], *([n, "題", body] for n, body in enumerate(bodies))]
        path = write(tmp_path / "a.csv", table(rows, delimiter=chance.choice(",;|\t")))
        assert [article.body for article in read(path)[0]] == bodies


def test_a_lead_in_a_column_of_its_own_opens_the_body(tmp_path):
    rows = [["リード", "本文"], ["雪だ。", "列車が止まった。"], ["雨だ。", "雨だ。傘が売れた。"]]
    articles, _ = read(write(tmp_path / "a.csv", table(rows)))
    assert [each.body for each in articles] == ["雪だ。\n列車が止まった。", "雨だ。傘が売れた。"]
