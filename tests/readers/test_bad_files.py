"""A fault in a file is named, and costs as few articles as it can."""

import gzip
import json
import random
import shutil
from pathlib import Path

import pytest
import xlsxwriter

from indexing.tools import json_lines, read, write
from kazoe_server.store.article import Article
from readers.samples import ARTICLES, CSV, TEXTS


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


def test_an_array_is_read_up_to_its_first_broken_element(tmp_path):
    text = '[{"body": "一"},\n{"body": "a "b" c"},\n{"body": "二",},\n{"body": "三"}]'
    [article], [problem] = read(write(tmp_path / "a.json", text))
    assert article.body == "一" and "a.json:2: " in problem and "The rest is not read" in problem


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
    assert not articles and "name its encoding" in problem
    assert read(path, encoding=encoding) == read(write(path, "本文です。", "utf-16"))


@pytest.mark.parametrize("has_ids", [True, False])
def test_stray_quotes_in_tsv_never_merge_rows(tmp_path, has_ids):
    chance = random.Random(6)
    for _ in range(200):
        texts = chance.choices(['"引用の始め', '画面は27"', '"幻"の魚', "普通の文"], k=12)
        rows = [[str(n), texts[2 * n], texts[2 * n + 1]][not has_ids :] for n in range(6)]
        text = "\n".join(map("\t".join, [["id", "title", "body"][not has_ids :], *rows]))
        articles, problems = read(write(tmp_path / "a.tsv", text))
        assert ([list(each[2:4]) for each in articles], problems) == ([r[-2:] for r in rows], [])


def test_joined_files_may_have_their_columns_in_another_order(tmp_path):
    articles, problems = read(write(tmp_path / "a.csv", "title,body\n甲,一。\nbody,title\n二。,乙"))
    assert ([each[2:4] for each in articles], problems) == ([("甲", "一。"), ("乙", "二。")], [])


def test_stray_quotes_in_csv_cost_their_own_row(tmp_path):
    text = 'id,title,body\n1,一,"引用の始め\n2,二,普通の文\n3,三,画面は27"\n'
    articles, [problem] = read(write(tmp_path / "a.csv", text))
    assert [each.id for each in articles] == ["2", "3"]
    assert "a.csv:2: a quote is out of place" in problem
