"""After many articles, search is committed first, and the other parts follow."""

from concurrent.futures import Executor, Future
from contextlib import closing
from importlib import import_module

import pytest

from indexing.tools import QUERIES, answers, json_lines, write
from kazoe_query.errors import KazoeError
from kazoe_query.parser import parse
from kazoe_server.commands import execute
from kazoe_server.commands.result import Context
from kazoe_server.figures import build as figures
from kazoe_server.indexing import build
from kazoe_server.indexing.demo import demo_articles
from kazoe_server.indexing.parts import PARTS
from kazoe_server.indexing.runners import Runner, jobs_for
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import Update, updating


def notes_of_status(folder):
    with closing(Snapshot.open(Store(folder))) as snapshot:
        return execute(parse("status"), Context(snapshot)).notes


@pytest.fixture
def news(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "MANY_ARTICLES", 10)
    return write(tmp_path / "a.jsonl", json_lines(demo_articles()[::4]))


def test_search_answers_and_status_says_how_far_the_rest_is(cli, folder, news, monkeypatch):
    build_figures, meanwhile = figures.update, []

    def watched(*arguments):
        build_figures(*arguments)
        meanwhile.extend([answers(folder, QUERIES[:1]), *notes_of_status(folder)])

    monkeypatch.setattr(figures, "update", watched)
    assert cli("index", news).status == 0
    hits, note = meanwhile
    assert hits == answers(folder, QUERIES[:1]) and note.endswith("being built: Figures 100%")
    assert all(answers(folder, QUERIES).values()) and not notes_of_status(folder)


def test_the_next_run_finishes_what_failed(cli, folder, news, monkeypatch):
    def fail(*_arguments):
        raise KazoeError("No memory.")

    with monkeypatch.context() as patch:
        patch.setattr(figures, "update", fail)
        done = cli("index", news)
    assert (done.status, "can be searched" in done.err) == (1, True)
    assert "Run kazoe index" in notes_of_status(folder)[0]
    assert cli("index", news).out.startswith("0 added")
    assert all(answers(folder, QUERIES).values())


def test_the_other_parts_of_a_day_are_built_while_the_workers_read_figures(folder):
    class Workers(Executor):
        def submit(self, job, item):
            (future := Future()).set_result(job(item))
            return future

    def note(label, done, _total):
        steps.append((label, done > 0))

    articles, steps = demo_articles()[:120], []
    with updating(folder) as update:
        update.add_articles(articles)
        build.build(update, Runner(Workers(), workers=1, local=False, progress=note))
    assert steps.index(("Figures", False)) < steps.index(("Words", True))
    assert steps.index(("Words", True)) < steps.index(("Figures", True))
    assert all(answers(folder, QUERIES[1:3]).values())


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.name)
def test_a_part_reads_no_arrays_but_its_own(folder, monkeypatch, part):
    articles, read, arrays = demo_articles()[:40], set(), Update.arrays
    build.index_articles(folder, articles[:20])
    monkeypatch.setattr(Update, "arrays", lambda self, name: read.add(name) or arrays(self, name))
    with jobs_for() as jobs, updating(folder) as update:
        update.add_articles(articles[20:])
        update.remove_articles([1])
        import_module(part.module).update(update, update.changes(part.name), jobs)
    assert {name.partition("-")[0] for name in read} == {part.name}
