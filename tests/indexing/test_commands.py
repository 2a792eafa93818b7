"""`kazoe index`, `remove`, `dump`, `words` and `check`."""

import random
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


@pytest.fixture
def full(demo_folder, folder):
    shutil.copytree(demo_folder, folder)
    return Store(folder)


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
        (["--until", "someday", "--yes"], 2, "no year, month or day"),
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
    listed = write(tmp_path / "words.csv", "二十五人会,名詞\r\n\r\nＡＢ商会,名詞\r\n", "cp932")
    assert cli("words", "add", "--file", listed).out == "2 added.\n"
    assert (found(folder, "[25..25]"), found(folder, "二十五人会")) == ("", "e")
    before = generation(folder)
    assert (cli("words", "add", "ab商会").out, generation(folder)) == ("0 added.\n", before)
    assert cli("words", "add", "").status == 1
    assert cli("words", "remove", "二十五人会").out == "1 removed.\n"
    assert (cli("words").out, found(folder, "[25..25]")) == ("ＡＢ商会\n", "e")


def test_a_dump_indexes_back_to_the_same_corpus(cli, full, folder, tmp_path):
    odd = [{"body": " \0😀\r\n"}, {"id": "demo-001", "title": "=1+1", "date": "2006-01-16"}]
    cli("index", write(tmp_path / "odd.jsonl", json_lines(odd)))
    cli("words", "add", "ひふみ町")
    [[point, *_]] = answers(folder, ["graph 内閣支持率"]).values()
    correct(full, "reject", point["point"], "")
    correct(full, "alias", "人気", "内閣支持率")
    out = tmp_path / "dump.jsonl.gz"
    assert cli("dump", "--out", out).status == 0
    assert "--force" in cli("dump", "--out", out).err
    assert out.stat().st_mode & 0o077 == 0
    printed, answered = cli("dump").out, answers(folder, QUERIES)
    assert all(text in printed for text in (point["point"], '"人気"', '"ひふみ町"'))

    shutil.rmtree(folder)
    assert cli("index", out).status == 0
    assert (cli("dump").out, answers(folder, QUERIES)) == (printed, answered)
    assert (cli("index", out).status, generation(folder)) == (0, 1)


def test_a_dump_is_not_committed_without_its_corrections(cli, small, folder, tmp_path):
    records = [{"kazoe": "alias", "key": "甲", "value": "乙"}, {"body": "新しい。"}]
    (Store(folder).data / "corrections.new").mkdir()  # so that it cannot be written
    done = cli("index", write(tmp_path / "dump.jsonl", json_lines(records)), "--only", "search")
    assert (done.status, stored(folder)) == (1, ARTICLES)


def test_arguments_in_another_encoding_are_refused(cli, small):
    for words in (["remove", "\udc82\udca0"], ["index", small, "--source", "\udc82\udca0"]):
        with pytest.raises(SystemExit, match="2"):
            cli(*words)


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


DAMAGE = {
    "flipped": lambda path: overwrite(path, path.stat().st_size // 2, b"\xaa\x55"),
    "cut": lambda path: path.write_bytes(b""),
    "gone": lambda path: path.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_check_rebuilds_damaged_indexes(cli, full, folder, damage):
    before = answers(folder, QUERIES)
    assert (cli("check").out, generation(folder)) == ("The corpus is sound.\n", 1)
    names = [path.name for path in full.arrays.iterdir()]
    for name in names:
        DAMAGE[damage](full.arrays / name)
    done = cli("check")
    assert done.status == 0
    assert all(name in done.out for name in names)
    assert answers(folder, QUERIES) == before


def test_check_restores_pins_that_a_backup_left_out(cli, small, folder):
    shutil.rmtree(Store(folder).pins)
    assert "kazoe check" in cli("dump").err
    assert "pin" in cli("check").out
    assert stored(folder) == ARTICLES


def page_of(store, name):
    with closing(store.connect()) as db:
        sql = "SELECT rootpage - 1, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        [(page, size)] = db.execute(sql, (name,))
    return page * size, size


def test_check_mends_an_index_of_the_database(cli, small, folder):
    store = Store(folder)
    start, size = page_of(store, "articles_date")
    overwrite(store.database, store.database.read_bytes().index(b"2006", start, start + size), b"1")
    assert "An index of the database was damaged" in cli("check").out
    assert cli("check").out == "The corpus is sound.\n"


@pytest.mark.parametrize("changed", ["港に雨".encode(), b"\xff" * 9])
def test_check_restores_changed_text_even_when_it_rebuilds(cli, small, folder, changed):
    database = Store(folder).database
    overwrite(database, database.read_bytes().index("港に雪".encode()), changed)
    assert cli("check", "--rebuild").out.startswith("Article c had changed")
    assert stored(folder) == ARTICLES
    assert cli("check").out == "The corpus is sound.\n"


def test_check_restores_a_changed_date(cli, small, folder):
    database = Store(folder).database
    overwrite(database, database.read_bytes().index("2006-02-01乙".encode()), b"1")
    assert "Article c had changed" in cli("check").out
    assert stored(folder) == ARTICLES


def test_check_takes_no_odd_text_for_damage(cli, folder, make_corpus):
    chance = random.Random(0)

    def text():
        letters = "かｶﾊﾞﾟ\u3099\u309aＡAİ〜\0\r\n \u3000\ufeff\uffff😀𠮷1"
        return "".join(chance.choices(letters, k=chance.randrange(8)))

    articles = [
        {"id": f"{text()}-{n}".replace("\0", ""), "title": text(), "body": text(), "source": text()}
        for n in range(2000)
    ]
    shutil.copytree(make_corpus(articles, only_search=True), folder)
    assert cli("check").out == "The corpus is sound.\n"


def test_damaged_articles_are_left_alone_and_the_rest_can_be_saved(cli, full):
    articles = stored(full.folder)
    _, size = page_of(full, "articles")
    at = full.database.read_bytes().index(articles[90].body.encode())
    overwrite(full.database, at - at % size, b"\xff" * size)
    damaged = full.database.read_bytes()
    done = cli("check")
    assert (done.status, full.database.read_bytes()) == (1, damaged)
    assert "kazoe dump" in done.err
    done = cli("dump")
    assert (done.status, "could not be read" in done.err) == (1, True)
    assert len(articles) - 40 < done.out.count("\n") < len(articles)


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
