"""A corpus that the first release wrote, from format-1.jsonl. Every later release must open it."""

import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import kazoe
from indexing.tools import answers, run_kazoe, write
from kazoe.server_lock import ServerLock
from kazoe_server.store.database import FORMAT, Store
from kazoe_server.store.update import updating

HERE = Path(__file__).parent
DUMP = [json.loads(line) for line in (HERE / "format-1.jsonl").read_text("utf-8").splitlines()]
DYING = [sys.executable, HERE / "dying.py"]
KILL_POINTS = int(os.environ.get("KILL_POINTS", "2"))
# As release 0.1.0 gave them for this corpus.
REJECTION = ("reject", "38d097f73a", "内閣支持率 35% (demo-079)")
TOPIC_OF = {"demo-003": "tt2c4zdztrduw", "demo-077": "titr4oqdglnfc"}


def unpack(folder):
    folder.mkdir()
    subprocess.run(["tar", "-xf", HERE / "format-1.tar.xz", "-C", folder], check=True)


@pytest.fixture(autouse=True)
def unpacked(folder):
    unpack(folder)
    yield
    ServerLock.of(folder).stop()


def rows(folder, query):
    return answers(folder, [query])[query]


def assert_whole(dump):
    new = {"time": "", "fields": {}}
    assert list(map(json.loads, dump.splitlines())) == [
        each | new if "id" in each else each for each in DUMP
    ]


def test_it_opens_by_itself_at_the_first_query(cli, folder):
    told = []
    with kazoe.connect(folder, on_wait=told.append) as corpus:
        assert [hit["match"] for hit in corpus.query("search [1..30]歳の")] == ["3歳の", "28歳の"]
        assert len(list(corpus.query("topic articles"))) == 8
        assert {point["value"] for point in corpus.query("graph 人気")} >= {18, 35, 21}
        for article, topic in TOPIC_OF.items():
            phases = corpus.query(f"topic show {topic}")
            assert article in {each["id"] for phase in phases for each in phase["articles"]}
    assert any(activity.startswith("Upgrading") for activity in told)
    assert_whole(cli("dump").out)
    assert cli("check").out == "The corpus is sound.\n"


@pytest.mark.parametrize(
    "command", [["check"], ["dump"], ["words"], ["remove", "demo-124"]], ids=str
)
def test_it_opens_at_the_first_command(cli, folder, command):
    assert (cli(*command).status, Store(folder).format()) == (0, FORMAT)
    assert rows(folder, "count ライブドア")[0]["articles"] == 5


def test_it_takes_more_articles_and_knows_its_own(cli, folder, tmp_path):
    news = '{"date": "2006-01-18", "body": "29歳の社員はライブドアの捜索を見守った。"}'
    done = cli("index", HERE / "format-1.jsonl", write(tmp_path / "a.jsonl", news))
    assert done.out.startswith("1 added, 0 replaced, 9 unchanged")
    assert rows(folder, "count [1..30]歳の") == [{"hits": 3, "articles": 2}]
    assert len(rows(folder, "topic articles")) == 9


@pytest.mark.parametrize("is_dumped", [False, True])
def test_a_rejected_point_stays_rejected(cli, folder, tmp_path, is_dumped):
    if is_dumped:
        shutil.rmtree(folder)
        line = json.dumps(dict(zip(("kazoe", "key", "value"), REJECTION, strict=True)))
        cli("index", HERE / "format-1.jsonl", write(tmp_path / "a.jsonl", line))
    else:
        with closing(sqlite3.connect(Store(folder).data / "corrections.sqlite")) as db, db:
            db.execute("INSERT INTO corrections VALUES (?, ?, ?)", REJECTION)
    [record] = [json.loads(line) for line in cli("dump").out.splitlines() if '"reject"' in line]
    assert (
        json.loads(record["value"]).items()
        >= {"article": "demo-079", "value": 35, "unit": "%"}.items()
    )
    values = {point["value"] for point in rows(folder, "graph 内閣支持率")}
    assert 35 not in values and 21 in values


def test_it_comes_to_have_the_tables_of_a_new_corpus(folder, tmp_path):
    def layout(folder):
        sql = (
            "SELECT t.name, c.name FROM sqlite_master AS t LEFT JOIN pragma_table_info(t.name) AS c"
        )
        with updating(folder) as update:
            return {row for row in update.db.execute(sql) if not row[0].endswith("_died")}

    assert layout(folder) == layout(tmp_path / "new")


def test_a_kill_midway_loses_nothing(cli, folder):
    printed = subprocess.check_output([*DYING, "0", "check", "--corpus", folder], text=True)
    steps = printed.splitlines()[-1].split()
    for point in range(KILL_POINTS):
        shutil.rmtree(folder)
        unpack(folder)
        step = steps[len(steps) * (2 * point + 1) // (2 * KILL_POINTS)]
        assert subprocess.run([*DYING, step, "check", "--corpus", folder]).returncode == -9
        assert_whole(cli("dump").out)
        assert cli("check").out == "The corpus is sound.\n"


def test_a_full_disk_midway_loses_nothing(cli, folder):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100 << 10, 100 << 10))

    done = run_kazoe("check", "--corpus", folder, preexec_fn=limit)
    assert (done.returncode, "Nothing was changed" in done.stderr) == (1, True)
    assert Store(folder).format() == 1
    assert_whole(cli("dump").out)


def test_a_read_only_copy_is_read_through_a_temporary_one(folder, read_only):
    run = read_only(folder)
    assert_whole(run("dump").stdout)
    assert '"articles": 5' in run("query", "--format", "jsonl", "count ライブドア").stdout
    assert "read-only" in run("query", "watch 株").stderr
