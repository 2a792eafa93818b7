"""A server follows its corpus through corrections, restores and disks that cannot be written."""

import shutil
import subprocess

import psutil
import pytest

from indexing.tools import run_kazoe
from kazoe_server.indexing.build import index_articles
from kazoe_server.store.article import Article
from kazoe_server.store.corrections import correct
from kazoe_server.store.database import Store
from service.harness import IN_WORKER, eventually, people


def add(folder, count, prefix):
    articles = [Article(source="", url="", **each) for each in people(count, prefix)]
    index_articles(folder, articles, only_search=True)


def test_a_cursor_keeps_its_corrections_through_the_loss_of_its_worker(folder, serve):
    for pattern in "乙丙丁":
        correct(Store(folder), "watch", pattern, "")
    server = serve(folder)
    wire = server.wire()
    before, first = wire.rows("watch"), wire.call("query", text="watch", page=1)
    correct(Store(folder), "watch", min("乙丙丁"), None)
    assert wire.rows("watch") == before[1:]
    for worker in server.workers():
        worker.kill()
    eventually(lambda: server.load()["warm"])
    assert wire.rest(first, page=1) == before


@pytest.mark.parametrize("is_larger", [False, True])
def test_a_backup_that_is_copied_over_the_folder_is_noticed(folder, serve, tmp_path, is_larger):
    def ids(text):
        return {row["article"][0] for row in wire.rows(text)}

    backup = shutil.copytree(folder, tmp_path / "backup")
    if is_larger:
        add(backup, 300, "b")
    restored = {"p", "b"} if is_larger else {"p"}
    wire = serve(folder).wire()
    add(folder, 1, "x")
    assert ids("search 歳") == ids(IN_WORKER["text"]) == {"p", "x"}
    cursor = wire.call("query", **IN_WORKER)["cursor"]
    subprocess.run(["cp", "-a", f"{backup}/.", folder], check=True)
    add(folder, 1, "y")
    assert ids("search 歳") == ids(IN_WORKER["text"]) == restored | {"y"}
    assert wire.error("next", cursor=cursor) == "cursor"
    assert wire.rows("show y0")[0]["id"] == "y0"


def test_updates_leave_no_descriptors_open(folder, serve):
    server = serve(folder)
    wire = server.wire()

    def descriptors():
        processes = [psutil.Process(server.process.pid), *server.workers()]
        files = (file.path for each in processes for file in each.open_files())
        return sum(path.startswith(str(folder)) and "arrays" not in path for path in files) / len(
            processes
        )

    def update(prefix):
        add(folder, 1, prefix)
        assert prefix in {row["article"][0] for row in wire.rows(IN_WORKER["text"])}

    def pins():
        files = psutil.Process(server.process.pid).open_files()
        return sum("pins" in file.path for file in files)

    for prefix in "abcdefgh":
        update(prefix)
        # SQLite keeps as many descriptors for reuse as were ever open at once.
        eventually(lambda: pins() == 1)
    # The database thrice, its log twice, the index of that, and a pin.
    eventually(lambda: descriptors() <= 7)


@pytest.mark.parametrize("has_pins", [True, False])
def test_a_read_only_copy_is_queried_and_dumped(folder, read_only, has_pins):
    dump = run_kazoe("dump", "--corpus", folder).stdout
    if not has_pins:  # some backup tools leave out empty files
        shutil.rmtree(Store(folder).pins)
    run = read_only(folder)
    assert run("dump").stdout == dump
    assert '"hits": 300' in run("query", "--format", "jsonl", "count 歳").stdout
    assert '"p1"' in run("query", "--format", "jsonl", "show p1").stdout
    assert "cannot be written" in run("query", "watch 歳").stderr
    assert "cannot be written" in run("remove", "p1").stderr
