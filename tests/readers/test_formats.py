"""The same articles, however they are saved."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import shutil
import tarfile
import zipfile
from datetime import date, datetime
from pathlib import Path

import pytest
import xlsxwriter

from indexing.tools import json_lines, read, run_kazoe, stored, write
from kazoe_query.errors import KazoeError
from kazoe_server.store.article import COLUMNS, Article

ARTICLES = [
    Article(
        "1",
        "2006-01-16",
        "港の祭り",
        '町は"満員"だった。\n人出は1,200人。',
        "ひふみ新報",
        "http://a.test/1",
    ),
    Article("2", "2006-02-03", "桜が咲く", "今年は１０日早い。", "ひふみ新報", "http://a.test/2"),
]
ROWS = [article[: len(COLUMNS)] for article in ARTICLES]
JAPANESE = ["記事ID", "掲載日", "見出し", "本文", "媒体", "URL"]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


CSV = table([JAPANESE, *ROWS])
DICTS = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS]
TEXTS = {
    "a.jsonl": json_lines(ARTICLES),
    "blank-lines.jsonl": "\n" + json_lines(ARTICLES).replace("}\n", "}\n \n"),
    "lines.json": json_lines(ARTICLES).strip(),
    "array.json": json.dumps(DICTS, ensure_ascii=False, indent=1),
    "array.jsonl": json.dumps(DICTS),
    "wrapped.json": json.dumps({"title": "一覧", "result": {"count": 2, "items": DICTS}}),
    "concatenated.json": "".join(json.dumps(each, indent=1) for each in DICTS),
    "a.csv": CSV,
    "a.tsv": table([COLUMNS, *ROWS], delimiter="\t"),
    "excel-unicode.txt": table([JAPANESE, *ROWS], delimiter="\t"),
    "semicolons.csv": "sep=;\n" + table([JAPANESE, *ROWS], delimiter=";"),
    "titles.csv": f"記事,,\n\n出力日,2006/3/1\n,,,\n{CSV},,,,,\n",
    "case.csv": table([[" ID", "Date ", "ＴＩＴＬＥ", "Body_Text", "source", "Url"], *ROWS]),
    "two-pages.csv": table([JAPANESE, ROWS[0], JAPANESE, ROWS[1]]),
    "a.xml": '<?xml version="1.0" encoding="Shift_JIS"?>\n<一覧><作成日>2006-03-01</作成日>'
    + "".join(
        "<記事>" + "".join(f"<{k}>{v}</{k}>" for k, v in zip(JAPANESE, a, strict=True)) + "</記事>"
        for a in ROWS
    )
    + "</一覧>",
}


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
    path = write(tmp_path / name, TEXTS[name].replace("\n", line_end), encoding)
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


@pytest.mark.parametrize("encoding", [None, "Shift_JIS"])
def test_shift_jis_is_cp932(tmp_path, encoding):
    path = write(tmp_path / "a.csv", "本文\n①髙橋さんが㈱を設立した。\n", "cp932")
    assert read(path, encoding=encoding)[0][0].body == "①髙橋さんが㈱を設立した。"


@pytest.mark.parametrize("body", ["üééü", "é😀é", "１２３４５６７８９", "ｱｲｳ", "髙①"])
def test_little_text_in_utf8_is_taken_for_nothing_else(tmp_path, body):
    assert read(write(tmp_path / "a.txt", body))[0][0].body == body


def test_encoding_overrides(tmp_path):
    path = write(tmp_path / "a.csv", "body\ncafé\n", "latin-1")
    assert read(path, encoding="latin-1")[0][0].body == "café"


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


def test_parquet(tmp_path):
    import pyarrow.parquet

    rows = [d | {"id": int(d["id"]), "date": datetime.fromisoformat(d["date"])} for d in DICTS]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == (ARTICLES, [])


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


def test_a_value_is_not_taken_for_the_header(tmp_path):
    articles, [problem] = read(write(tmp_path / "a.csv", "種別,kiji\n記事,一。\n記事,二。\n"))
    assert not articles
    assert "(種別, kiji). Use --map" in problem


def test_map_tells_close_names_apart(tmp_path):
    path = write(tmp_path / "a.csv", "本文(英),本文(和),本文2\none,一,二\n")
    for name, body in (("本文(和)", "一"), ("本文2", "二")):
        assert read(path, names={"body": name})[0][0].body == body


def test_bad_json_records_are_named_and_the_good_go_in(tmp_path):
    good = json_lines(ARTICLES).encode().splitlines()
    bad = [b'{"body": "x', b"[1]", b'{"body": " "}', b'{"body": "x", "date": "1/2/2006"}']
    bad += [b'{"body": "\xff"}', b"[" * 100_000]
    articles, problems = read(write(tmp_path / "a.jsonl", b"\n".join([good[0], *bad, good[1]])))
    causes = ["not valid JSON", "no JSON object", "no text", "--date-order", "--encoding", "nested"]
    assert articles == ARTICLES
    for line, (problem, cause) in enumerate(zip(problems, causes, strict=True), 2):
        assert f"a.jsonl:{line}: " in problem
        assert cause in problem


def test_a_broken_element_of_an_array_costs_only_itself(tmp_path):
    text = '[{"body": "一"},\n{"body": "a "b" c"},\n{"body": "二",},\n{"body": "三"}]'
    articles, problems = read(write(tmp_path / "a.json", text))
    assert [article.body for article in articles] == ["一", "三"]
    assert [problem.split(":")[1] for problem in problems] == ["2", "3"]


def test_bad_rows_cost_only_themselves(tmp_path):
    text = 'date,title,body\n2006/1/1,a,"閉じない\n2006/1/2,b,良い\n'
    text += '2006/1/3,c,1,200円\n2006/1/4,d,"良\nい"\n'
    articles, problems = read(write(tmp_path / "a.csv", text))
    assert [article.title for article in articles] == ["b", "d"]
    assert "a.csv:2: a quote" in problems[0]
    assert "a.csv:4: it has 4 cells" in problems[1]


def test_tsv_that_quotes_nothing(tmp_path):
    path = write(tmp_path / "a.tsv", 'title\tbody\n"幻"の魚\t"釣れた\n次\t本文\n')
    assert [each[2:4] for each in read(path)[0]] == [('"幻"の魚', '"釣れた'), ("次", "本文")]


def test_a_cell_past_the_csv_modules_default_limit(tmp_path):
    [article], _ = read(write(tmp_path / "a.csv", f'title,body\n題,"{"長文" * 200_000}"\n'))
    assert len(article.body) == 400_000


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.json"])
def test_a_file_cut_short_gives_what_it_has(tmp_path, name):
    chance = random.Random(1)
    many = [{"id": str(n), "body": str(chance.random())} for n in range(5000)]
    data = gzip.compress(json_lines(many).encode()) if "gz" in name else json.dumps(many).encode()
    articles, [problem] = read(write(tmp_path / name, data[: len(data) // 2]))
    assert [a.body for a in articles] == [each["body"] for each in many[: len(articles)]]
    assert len(articles) > 1500
    assert name in problem


def test_any_table_reads_back(tmp_path):
    chance = random.Random(3)
    for _ in range(100):
        bodies = ["".join(["あ", *chance.choices('い",;|\t\n x', k=8), "。"]) for _ in range(4)]
        rows = [["id", "title", "body"], *([n, "題", body] for n, body in enumerate(bodies))]
        path = write(tmp_path / "a.csv", table(rows, delimiter=chance.choice(",;|\t")))
        assert [article.body for article in read(path)[0]] == bodies


def test_damaged_files_never_crash(tmp_path):
    chance = random.Random(5)
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["本文", "文だ。"])
    samples = {name: text.encode() for name, text in TEXTS.items()}
    samples |= {
        "a.xlsx": (tmp_path / "book.xlsx").read_bytes(),
        "a.gz": gzip.compress(CSV.encode()),
    }
    for kind in ("zip", "gztar"):
        packed = Path(shutil.make_archive(tmp_path / "packed", kind, tmp_path, "book.xlsx"))
        assert read(packed) == ([Article("", None, "", "文だ。", "", "")], [])
        samples[packed.name] = packed.read_bytes()
    for name, sample in list(samples.items()) * 25:
        data = bytearray(sample)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data))
            data[at : at + chance.choice([0, 1, 1, 20])] = [chance.choice(b'\0\xff\n",<>{}[]&1')]
        articles, problems = read(write(tmp_path / name, bytes(data)))
        assert articles or problems, data
        "".join(field or "" for article in articles for field in article[:7]).encode()


@pytest.mark.parametrize("text", ["、団体旅行の減", "間勤務の対象も、3歳の誕"])
def test_a_few_words_of_euc_jp_are_not_taken_for_cp932(tmp_path, text):
    [article], _ = read(write(tmp_path / "a.txt", text, "euc_jp"))
    assert article.body == text


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_names_in_a_zip_that_does_not_say_their_encoding(tmp_path, encoding):
    name = "東京の記事.txt".encode(encoding)
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("x" * len(name), "本文。")
    [article], _ = read(write(path, path.read_bytes().replace(b"x" * len(name), name)))
    assert article.id == "東京の記事"


def test_a_placeholder_is_no_date_and_a_far_year_is_a_slip(tmp_path):
    dates = ["0000-00-00 00:00:00", "0001-01-01T00:00:00", "9999-12-31T23:59:59Z", 99991231]
    dates += ["0206-01-16", "0001-01-02T00:00:00+23:00", "20006/1/16"]
    lines = json_lines({"date": each, "body": "文。"} for each in dates)
    articles, problems = read(write(tmp_path / "a.jsonl", lines))
    assert ([article.date for article in articles], len(problems)) == ([None] * 4, 3)
    assert "1600 to 2199" in problems[0]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_bom_is_named_and_not_misread(tmp_path, encoding):
    path = write(tmp_path / "a.txt", "本文です。", encoding)
    articles, [problem] = read(path)
    assert not articles and problem.endswith(f"--encoding {encoding}")
    assert read(path, encoding=encoding) == read(write(path, "本文です。", "utf-32"))


def test_a_lead_in_a_column_of_its_own_opens_the_body(tmp_path):
    rows = [["リード", "本文"], ["雪だ。", "列車が止まった。"], ["雨だ。", "雨だ。傘が売れた。"]]
    articles, _ = read(write(tmp_path / "a.csv", table(rows)))
    assert [each.body for each in articles] == ["雪だ。\n列車が止まった。", "雨だ。傘が売れた。"]


@pytest.mark.parametrize("has_ids", [True, False])
def test_stray_quotes_in_tsv_never_merge_rows(tmp_path, has_ids):
    chance = random.Random(6)
    for _ in range(200):
        texts = chance.choices(['"引用の始め', '画面は27"', '"幻"の魚', "普通の文"], k=12)
        rows = [[str(n), texts[2 * n], texts[2 * n + 1]][not has_ids :] for n in range(6)]
        text = "\n".join(map("\t".join, [["id", "title", "body"][not has_ids :], *rows]))
        articles, problems = read(write(tmp_path / "a.tsv", text))
        assert ([list(each[2:4]) for each in articles], problems) == ([r[-2:] for r in rows], [])


def test_stray_quotes_in_csv_cost_their_own_row(tmp_path):
    text = 'id,title,body\n1,一,"引用の始め\n2,二,普通の文\n3,三,画面は27"\n'
    articles, [problem] = read(write(tmp_path / "a.csv", text))
    assert [each.id for each in articles] == ["2", "3"]
    assert "a.csv:2: a quote is out of place" in problem
