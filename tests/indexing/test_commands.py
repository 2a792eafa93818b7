"""`kazoe index`, `remove`, `dump` and `words`."""

import shutil
import sqlite3
from contextlib import closing

import pexpect
import pytest

from indexing.tools import KAZOE, QUERIES, answers, generation, json_lines, stored, write
from kazoe_server.store.article import Article
from kazoe_server.store.corrections import correct
from kazoe_server.store.database import FORMAT, Store
from kazoe_server.store.snapshot import Snapshot

ARTICLES = [
    Article("a", "2005-12-31", "祭り", "港で祭りがあった。", "甲新報", ""),
    Article("b", "2006-01-16", "桜", "三十六計庵の桜が咲いた。", "乙日報", ""),
    Article("c", "2006-02-01", "雪", "港に雪が降った。", "乙日報", ""),
    Article("d", None, "", "日付のない港の話。", "", ""),
]


@pytest.fixture
def small(cli, tmp_path):
    path = write(tmp_path / "news.jsonl", json_lines(ARTICLES))
    assert cli("index", path, "--only", "search").status == 0
    return path


def found(folder, pattern):
    [rows] = answers(folder, [f"search {pattern}"]).values()
    return "".join(sorted(row["article"] for row in rows))


def test_a_bad_record_is_reported_and_the_rest_go_in(cli, folder, tmp_path):
    path = write(tmp_path / "a.csv", "日付,本文\n2006/1/16,良い。\n\x1b[2J,悪い。\n,無日付。\n")
    done = cli("index", path, "--only", "search")
    assert done.status == 1
    assert done.out.startswith("2 added, 0 replaced, 0 unchanged, 1 rejected.\n1 article came with")
    assert done.err.startswith(f'{path}:3: the date "\ufffd[2J" is not a date')
    assert len(stored(folder)) == 2


def test_no_corpus_is_made_of_nothing(cli, folder, tmp_path):
    assert cli("index", write(tmp_path / "a.jsonl", "")).status == 1
    assert cli("index", write(tmp_path / "b.csv", "本文\n文。"), "--map", "date=x").status == 1
    for command in (["check"], ["dump"], ["words"], ["remove", "a"]):
        assert "There is no corpus" in cli(*command).err
    assert not folder.exists()


def test_index_ends_by_pointing_to_the_brief(cli, folder, tmp_path):
    path = write(tmp_path / "news.jsonl", json_lines(ARTICLES[:1]))
    assert cli("index", path).out.endswith(f"kazoe query --corpus {folder} brief\n")
    assert "brief" not in cli("index", path).out


def test_progress_on_a_terminal(small, folder):
    words = [*KAZOE[1:], "index", str(small), "--corpus", str(folder), "--only", "search"]
    shown = pexpect.run(" ".join([KAZOE[0], *words]), encoding="utf-8", timeout=100)
    assert "Reading" in shown
    assert "4 unchanged" in shown


@pytest.mark.parametrize(
    ("words", "left"),
    [
        (["a", "c", "a"], "bd"),
        (["--until", "2005", "--yes"], "bcd"),
        (["--since", "2006-01", "--source", "乙日報", "--yes"], "ad"),
        (["--matching", "港 NOT 雪", "--yes"], "bc"),
        (["--source", "丙", "--yes"], "abcd"),
        (["--matching", "。", "--yes"], ""),
    ],
)
def test_remove(cli, small, folder, words, left):
    assert cli("remove", *words).out == f"{4 - len(left)} removed.\n"
    assert "".join(article.id for article in stored(folder)) == found(folder, "。") == left
    assert Snapshot.open(Store(folder)).built_at("topics") is None


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([], 2, "either ids, or filters"),
        (["--yes"], 2, "either ids, or filters"),
        (["a", "--until", "2006"], 2, "either ids, or filters"),
        (["a", "typo"], 1, "No article has the id typo"),
        (["--source", "乙日報"], 1, "would remove 2 articles"),
        (["--source", "", "--yes"], 2, "needs a value"),
        (["--matching", "", "--yes"], 2, "needs PATTERN"),
        (["--until", "someday", "--yes"], 2, "no period"),
    ],
)
def test_remove_is_safe_by_default(cli, small, folder, words, status, message):
    done = cli("remove", *words)
    assert (done.status, generation(folder)) == (status, 1)
    assert message in done.err


@pytest.mark.parametrize(("answer", "left"), [("", 4), ("ｙ", 3)])
def test_remove_asks_on_a_terminal(small, folder, answer, left):
    words = [*KAZOE[1:], "remove", "--until", "2005", "--corpus", str(folder)]
    with pexpect.spawn(KAZOE[0], words, encoding="utf-8", timeout=100) as terminal:
        terminal.expect_exact("[y/N]")
        terminal.sendline(answer)
        terminal.expect(pexpect.EOF)
    assert len(stored(folder)) == left


def test_the_word_list_keeps_a_name_whole(cli, small, folder, tmp_path):
    write(tmp_path / "b.jsonl", json_lines([{"id": "e", "body": "二十五人会が解散した。"}]))
    cli("index", tmp_path / "b.jsonl", "--only", "search")
    assert found(folder, "[25..25]") == "e"
    rows = "sep=,\r\n二十五人会,名詞\r\n\r\nＡＢ商会,名詞\r\n"
    listed = write(tmp_path / "words.csv", rows, "cp932")
    assert cli("words", "add", "--file", listed).out == "2 added.\n"
    assert (found(folder, "[25..25]"), found(folder, "二十五人会")) == ("", "e")
    before = generation(folder)
    assert (cli("words", "add", "ab商会").out, generation(folder)) == ("0 added.\n", before)
    assert cli("words", "add", "").status == 1
    assert cli("words", "remove", "二十五人会").out == "1 removed.\n"
    assert (cli("words").out, found(folder, "[25..25]")) == ("ＡＢ商会\n", "e")


def test_a_dump_indexes_back_to_the_same_corpus(cli, demo_folder, folder, tmp_path):
    shutil.copytree(demo_folder, folder)
    odd = [{"body": " \0😀\r\n"}, {"id": "demo-001", "title": "=1+1", "date": "2006-01-16"}]
    odd += [{"date": "2006-01-16 09:30", "body": "朝の記事。", "地域": "沖縄"}]
    cli("index", write(tmp_path / "odd.jsonl", json_lines(odd)))
    cli("words", "add", "ひふみ町")
    [[point, *_]] = answers(folder, ["graph 内閣支持率"]).values()
    answers(folder, [f"graph reject {point['point']}"])
    correct(Store(folder), "alias", "人気", "内閣支持率")
    correct(Store(folder), "of a later version", "鍵", "値")
    out = tmp_path / "dump.jsonl.gz"
    assert cli("dump", "--out", out).status == 0
    assert "--force" in cli("dump", "--out", out).err
    assert out.stat().st_mode & 0o077 == 0
    printed, answered = cli("dump").out, answers(folder, QUERIES)
    assert all(
        text in printed
        for text in (point["point"], '"人気"', '"ひふみ町"', '"鍵"', '"09:30"', '"沖縄"')
    )

    shutil.rmtree(folder)
    assert cli("index", out).status == 0
    assert (cli("dump").out, answers(folder, QUERIES)) == (printed, answered)
    assert (cli("index", out).status, generation(folder)) == (0, 1)


def test_a_dump_is_not_committed_without_its_corrections(cli, small, folder, tmp_path):
    records = [{"kazoe": "alias", "key": "甲", "value": "乙"}, {"body": "新しい。"}]
    (Store(folder).data / "corrections.copy.new").mkdir()  # so that it cannot be written
    done = cli("index", write(tmp_path / "dump.jsonl", json_lines(records)), "--only", "search")
    assert (done.status, stored(folder)) == (1, ARTICLES)


def test_arguments_in_another_encoding_are_refused(cli, small):
    for words in (["remove", "\udc82\udca0"], ["index", small, "--source", "\udc82\udca0"]):
        with pytest.raises(SystemExit, match="2"):
            cli(*words)


def test_a_newer_format_is_refused(cli, small, folder):
    with closing(sqlite3.connect(Store(folder).database)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    commands = [["index", small], ["check"], ["dump"], ["remove", "a"], ["words", "add", "名前"]]
    for command in [*commands, ["query", "status"]]:
        done = cli(*command)
        assert done.status == 1
        message = " ".join(done.err.split())
        assert f"has format {FORMAT + 1}" in message
        assert "Upgrade kazoe" in message
