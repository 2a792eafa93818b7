"""Real processes that are killed, run out of disk, or get in each other's way.

For many more kill points: KILL_POINTS=150 pytest tests/store/test_faults.py -k kill
"""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from indexing.tools import KAZOE, QUERIES, answers, json_lines, run_kazoe, stored, write
from kazoe_server.indexing.build import index_articles
from kazoe_server.indexing.demo import demo_articles
from kazoe_server.store.database import Store
from kazoe_server.store.update import updating

KILL_POINTS = int(os.environ.get("KILL_POINTS", "4"))
DYING = [sys.executable, str(Path(__file__).with_name("dying.py"))]


def contents(folder):
    return stored(folder), answers(folder, QUERIES)


@pytest.fixture(scope="module")
def change(tmp_path_factory):
    """An old corpus, a file that adds to it and corrects it, and the contents before and after."""
    home = tmp_path_factory.mktemp("change")
    articles = demo_articles()[::3]
    index_articles(home / "old", articles[::2])
    corrected = [
        each._replace(body=each.body + "30歳の記者が訂正した。") for each in articles[:6:2]
    ]
    news = write(home / "news.jsonl", json_lines(articles[1::2] + corrected))
    shutil.copytree(home / "old", home / "new")
    words = ["0", "index", news, "--corpus", home / "new"]
    printed = subprocess.check_output([*DYING, *words], text=True)
    steps = list(map(int, printed.splitlines()[-1].split()))
    before, after = contents(home / "old"), contents(home / "new")
    assert before != after
    return SimpleNamespace(old=home / "old", news=news, before=before, after=after, steps=steps)


def assert_whole_and_recovers(cli, folder, change):
    assert contents(folder) in (change.before, change.after)
    assert cli("check").out == "The corpus is sound.\n"
    assert cli("index", change.news).status == 0
    assert contents(folder) == change.after
    store = Store(folder)
    listed = store.connect().execute("SELECT name, born FROM array_files").fetchall()
    assert set(store.array_paths()) == {store.array_path(*row) for row in listed}


@pytest.mark.parametrize("point", range(KILL_POINTS))
def test_kill_at_a_step(cli, folder, change, point):
    shutil.copytree(change.old, folder)
    step = change.steps[(len(change.steps) - 1) * (point + 1) // KILL_POINTS]
    died = subprocess.run([*DYING, str(step), "index", change.news, "--corpus", folder])
    assert died.returncode == -signal.SIGKILL
    assert_whole_and_recovers(cli, folder, change)


@pytest.mark.parametrize("point", range(KILL_POINTS // 4))
def test_kill_while_sqlite_writes(cli, folder, change, point):
    shutil.copytree(change.old, folder)
    log = Path(f"{Store(folder).database}-wal")
    log.touch()
    with subprocess.Popen([*KAZOE, "index", change.news, "--corpus", folder]) as indexer:
        while indexer.poll() is None and not (log.exists() and log.stat().st_size):
            time.sleep(0.0001)
        time.sleep(random.Random(point).random() ** 3 / 100)
        indexer.kill()
    assert_whole_and_recovers(cli, folder, change)


def test_kill_while_a_corpus_is_created(cli, folder, change):
    write(Store(folder).data / "corpus.new", "half a database")
    died = subprocess.run([*DYING, "150", "index", change.news, "--corpus", folder])
    assert died.returncode == -signal.SIGKILL
    assert stored(folder) == []
    assert " added, 0 replaced, 0 unchanged" in cli("index", change.news).out


@pytest.mark.parametrize("kilobytes", [8, 40, 100])
def test_a_disk_that_takes_no_more(cli, folder, change, kilobytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes << 10, kilobytes << 10))

    shutil.copytree(change.old, folder)
    done = run_kazoe("index", change.news, "--corpus", folder, preexec_fn=limit)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(f"kazoe: The corpus in {folder} cannot be")
    assert contents(folder) == change.before
    assert_whole_and_recovers(cli, folder, change)


def test_two_indexers_at_once(cli, folder, tmp_path):
    articles = demo_articles()[::6]
    halves = [write(tmp_path / f"{n}.jsonl", json_lines(articles[n::2])) for n in range(2)]
    commands = [[*KAZOE, "index", half, "--corpus", folder] for half in halves]
    with updating(folder):  # so that both are sure to be under way together
        indexers = [subprocess.Popen(each, stderr=subprocess.PIPE, text=True) for each in commands]
        assert all("Waiting" in indexer.stderr.readline() for indexer in indexers)
    assert [(each.communicate()[1], each.returncode) for each in indexers] == [("", 0)] * 2
    assert sorted(stored(folder)) == sorted(articles)
    assert cli("check").out == "The corpus is sound.\n"
    [[total]] = answers(folder, ["count 。"]).values()
    assert total["articles"] == len(articles)


def test_a_folder_with_other_files_loses_none(cli, folder):
    files = {
        "a.csv": "本文\n記事だ。\n",
        "corpus.sqlite": "mine",
        "arrays/x.1": "mine",
        "pins/1": "",
    }
    for name, text in files.items():
        write(folder / name, text)
    folder.chmod(0o755)
    for counts in ("1 added, 0 replaced, 0 unchanged", "0 added, 0 replaced, 1 unchanged"):
        done = cli("index", folder, "--only", "search")
        assert (done.status, done.out[: len(counts)]) == (0, counts)
        assert "kazoe-data" not in done.err
    assert (
        cli("remove", "--matching", "記事", "--yes").status == cli("check", "--rebuild").status == 0
    )
    assert {name: (folder / name).read_text() for name in files} == files
    assert folder.stat().st_mode & 0o777 == 0o755


def test_other_users_cannot_read_the_corpus():
    with tempfile.TemporaryDirectory() as name:
        public = Path(name)
        public.chmod(0o755)
        news = write(public / "a.csv", "本文\n記事だ。\n")
        news.chmod(0o644)
        run_kazoe("index", news, "--corpus", public, "--only", "search", umask=0, check=True)
        assert {path.name for path in public.iterdir()} == {"a.csv", "kazoe-data"}
        assert Store(public).data.stat().st_mode & 0o077 == 0
        if os.geteuid() == 0:  # only root can try it as somebody else
            for path, status in ((news, 0), (Store(public).database, 1)):
                tried = subprocess.run(["cat", path], user=65534, group=65534, capture_output=True)
                assert tried.returncode == status
