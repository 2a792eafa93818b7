"""Damage is never a silent wrong answer, and costs no article that has an intact copy.

For many more blocks: DAMAGED_BLOCKS=500 pytest tests/store/test_damage.py -k block --timeout 0
"""

import os
import random
import shutil
from collections import Counter
from contextlib import closing

import pytest

import kazoe
from indexing.tools import QUERIES, answers, json_lines, stored, write
from kazoe.server_lock import ServerLock
from kazoe_query.errors import KazoeError
from kazoe_server.indexing import runners
from kazoe_server.indexing.build import build, index_articles
from kazoe_server.indexing.demo import demo_articles
from kazoe_server.indexing.remove import remove
from kazoe_server.indexing.words import change_words
from kazoe_server.service import caretaker
from kazoe_server.service.caretaker import Caretaker
from kazoe_server.store.article import Article
from kazoe_server.store.checksums import aligned, map_file
from kazoe_server.store.corrections import correct
from kazoe_server.store.database import PAGE_SIZE, Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import updating
from kazoe_server.store.verified import known_sound, note_written
from service.harness import eventually

BLOCKS = int(os.environ.get("DAMAGED_BLOCKS", "12"))
BLOCK_BYTES = 4096
NEWS = {"id": "new", "date": "2020-01-04", "body": "30歳の記者が書いた。"}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A corpus with some of everything that a user can have."""
    folder = tmp_path_factory.mktemp("original")
    articles = [
        each._replace(url=f"https://a.test/{number}", time="09:30", fields={"面": str(number)})
        for number, each in enumerate(demo_articles()[::4])
    ]
    with updating(folder) as update:
        change_words(update, ["ひふみ町"])
    index_articles(folder, articles)
    with runners.jobs_for() as jobs, updating(folder) as update:
        remove(update, [1])
        update.reset("topics")  # or a topic keeps the removed article's id, as no rebuild would
        build(update, jobs)
    correct(Store(folder), "alias", "人気", "内閣支持率")
    return folder


@pytest.fixture
def store(original, folder):
    shutil.copytree(original, folder)
    yield Store(folder)
    ServerLock.of(folder).stop()


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


def flip_a_bit(store, prefix, array):
    with closing(Snapshot.open(store)) as snapshot:
        listed = next(each for each in snapshot.array_files() if each.name.startswith(prefix))
    path = store.array_path(listed.name, listed.born)
    content = path.read_bytes()
    at = aligned(8 + int.from_bytes(content[:8], "little"))
    at += map_file(path, listed).extents[array].start
    overwrite(path, at, bytes([content[at] ^ 1]))
    return path


def change_text(store):
    """In the first block of articles."""
    return flip_a_bit(store, "articles-", "frames")


def flip_a_key(store):
    """In the search index, where it makes one article stand for another."""
    return flip_a_bit(store, "search-", "keys")


def change_an_id(store):
    overwrite(store.database, store.database.read_bytes().index(b"demo-0"), b"demo-00")


def damage_a_block(store, chance):
    files = sorted(path for path in store.data.rglob("*") if path.is_file() and path.stat().st_size)
    path = chance.choice(
        chance.choice([files, files, [store.database], [*store.volumes.iterdir()]])
    )
    content = path.read_bytes()
    blocks = [
        at for at in range(0, len(content), BLOCK_BYTES) if any(content[at : at + BLOCK_BYTES])
    ]
    at = chance.choice(blocks)
    block = bytearray(content[at : at + BLOCK_BYTES])
    used = chance.choice([place for place, byte in enumerate(block) if byte])
    block[used] ^= 1 << chance.randrange(8)
    overwrite(path, at, chance.choice([block, bytes(len(block)), chance.randbytes(len(block))]))
    return path.name.partition("-")[0].partition(".")[0]


def as_a_server_would(folder, queries):
    """None if it would refuse."""
    with closing(Caretaker(folder)) as looking:
        looking.wait_until_verified()
        return None if looking.damage() else answers(folder, queries)


def test_damaged_blocks(cli, original, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(runners.Runner, "in_parallel", staticmethod(map))  # to save time
    queries = [*QUERIES, "graph 人気", f"show {stored(original)[3].id}"]
    shutil.copytree(original, folder)
    right, dump = answers(folder, queries), sorted(cli("dump").out.splitlines())
    news, outcomes = write(tmp_path / "news.jsonl", json_lines([NEWS])), Counter()

    def try_block(chance):
        as_a_server_would(folder, [])  # it notes that the files are sound
        file = damage_a_block(Store(folder), chance)
        answered = as_a_server_would(folder, queries)
        assert answered in (None, right)
        assert sorted(cli("dump").out.splitlines()) == dump
        was_added = chance.random() < 0.3 and cli("index", news, "--only", "search").status == 0
        assert cli("check").status == 0
        lines = sorted(cli("dump").out.splitlines())
        assert [line for line in lines if '"id":"new"' not in line] == dump
        assert len(lines) == len(dump) + was_added
        assert was_added or as_a_server_would(folder, queries) == right
        outcomes[file, "answered" if answered else "refused"] += 1

    for seed in range(BLOCKS):
        shutil.rmtree(folder)
        shutil.copytree(original, folder)
        try:
            try_block(random.Random(seed))
        except Exception as error:
            error.add_note(f"Seed {seed}")
            raise
    print(sorted(outcomes.items()))


def test_a_writer_does_not_act_on_a_damaged_index(cli, store, tmp_path):
    articles, path = stored(store.folder), flip_a_key(store)
    news = write(tmp_path / "news.jsonl", json_lines([NEWS]))
    for done in (cli("remove", "--matching", "。", "--yes"), cli("index", news)):
        assert (done.status, path.name in done.err, "kazoe check" in done.err) == (1, True, True)
    assert f"{path.name} was damaged" in cli("check").out
    assert (stored(store.folder), cli("check").out) == (articles, "The corpus is sound.\n")


def test_changed_text_is_not_built_on_but_restored(cli, store, tmp_path):
    articles = stored(store.folder)
    change_text(store)
    with closing(Snapshot.open(store)) as snapshot, pytest.raises(KazoeError, match="kazoe check"):
        snapshot.articles([snapshot.key_of(articles[0].id)])
    assert "kazoe check" in cli("index", write(tmp_path / "a.jsonl", json_lines([NEWS]))).err
    assert "articles were restored from the search index: demo-" in cli("check").out
    assert (stored(store.folder), cli("check").out) == (articles, "The corpus is sound.\n")


@pytest.mark.parametrize("is_sealed", [True, False])
def test_a_changed_id_is_not_built_on_but_restored(cli, store, tmp_path, is_sealed):
    articles = stored(store.folder)
    change_an_id(store)
    if not is_sealed:  # as after a kill
        store.seal.unlink()
    assert "kazoe check" in cli("index", write(tmp_path / "a.jsonl", json_lines([NEWS]))).err
    assert "corpus.sqlite was damaged" in cli("check").out
    assert cli("remove", *(each.id for each in articles)).status == 0


@pytest.mark.parametrize(
    "loss",
    [
        lambda store: store.database.write_bytes(bytes(PAGE_SIZE)),
        lambda store: store.database.unlink(),
        lambda store: shutil.rmtree(store.volumes),
    ],
    ids=["database zeroed", "database deleted", "articles deleted"],
)
def test_a_whole_copy_that_is_gone_is_made_again(cli, store, tmp_path, loss):
    dump, right = cli("dump").out, answers(store.folder, QUERIES)
    loss(store)
    assert "kazoe check" in cli("index", write(tmp_path / "a.jsonl", json_lines([NEWS]))).err
    assert cli("check").status == 0
    assert sorted(cli("dump").out.splitlines()) == sorted(dump.splitlines())
    assert answers(store.folder, QUERIES) == right


@pytest.mark.parametrize(
    "loss", [os.unlink, lambda path: path.write_bytes(b"")], ids=["gone", "cut"]
)
def test_index_files_that_are_all_gone_are_made_again(cli, store, loss):
    right, paths = answers(store.folder, QUERIES), list(store.arrays.iterdir())
    for path in paths:
        loss(path)
    findings = cli("check").out
    assert all(path.name in findings for path in paths)
    assert (answers(store.folder, QUERIES), cli("check").out) == (right, "The corpus is sound.\n")


def test_with_no_intact_copy_nothing_changes_and_no_backup_is_replaced(cli, store, tmp_path):
    undated = Article("old", None, "", "古い記事。" * 4000, "", "")  # so it joins the same segment
    index_articles(store.folder, [undated, undated._replace(id="next block")], only_search=True)
    articles, backup = stored(store.folder), tmp_path / "backup.jsonl"
    cli("dump", "--out", backup)
    flip_a_key(store)
    volume = change_text(store)
    before = backup.read_bytes(), volume.read_bytes()
    checked, forced = cli("check"), cli("dump", "--out", backup, "--force")
    assert (checked.status, forced.status, "kazoe dump" in checked.err) == (1, 1, True)
    assert (backup.read_bytes(), volume.read_bytes()) == before
    saved = cli("dump")
    assert saved.status == 1 and 0 < saved.out.count('"body"') < len(articles)


def test_corrections_damaged_in_both_copies_are_not_passed_over(cli, store):
    for path in store.correction_files:
        overwrite(path, 20, b"x")
    with pytest.raises(KazoeError, match="corrections"):
        answers(store.folder, ["graph 人気"])
    assert cli("check").status == cli("dump").status == 1


def test_a_server_refuses_damage_and_goes_on_after_the_repair(cli, store):
    def count():
        try:
            return list(corpus.query("count 。"))
        except KazoeError as error:
            return error.code

    with kazoe.connect(store.folder) as corpus:
        right = count()
        for damage in (flip_a_key, change_text, change_an_id):
            damage(store)
            eventually(lambda: count() == "corpus")
            assert cli("check").status == 0
            assert count() == right
    ServerLock.of(store.folder).stop()
    flip_a_key(store)
    with pytest.raises(KazoeError, match="kazoe check"):
        kazoe.connect(store.folder).query("count 。")


def test_no_answer_waits_for_files_that_are_known_to_be_sound(cli, store, tmp_path, monkeypatch):
    def read_before_the_first_answer():
        read = []
        monkeypatch.setattr(caretaker, "is_intact", lambda path, _file: not read.append(path))
        monkeypatch.setattr(caretaker, "violated_seal", lambda _store: read.append(store.database))
        with closing(Caretaker(store.folder)) as looking:
            looking.wait_until_verified()
        return set(read)

    monkeypatch.setattr(Caretaker, "_read_some_again", lambda _self: None)
    assert read_before_the_first_answer() == {store.database, *store.array_paths()}  # of a copy
    assert read_before_the_first_answer() == set()
    cli("index", write(tmp_path / "news.jsonl", json_lines([NEWS])), "--only", "search")
    assert read_before_the_first_answer() == set()
    path = next(store.arrays.glob("topics-*"))
    shutil.copy2(path, tmp_path / "copy")
    (tmp_path / "copy").replace(path)
    assert read_before_the_first_answer() == {path}


@pytest.mark.parametrize("damage", [flip_a_key, change_an_id])
def test_decay_that_the_file_system_does_not_show_is_found_and_remembered(store, damage):
    damage(store)
    note_written(store, [store.database, *store.array_paths()])
    with closing(Caretaker(store.folder)) as looking:
        eventually(looking.damage)
    assert not known_sound(store)


def test_a_damaged_backup_that_takes_the_place_of_a_corpus_gives_no_answer(store, tmp_path):
    backup = Store(shutil.copytree(store.folder, tmp_path / "backup"))
    flip_a_key(backup)
    with kazoe.connect(store.folder) as corpus:
        assert list(corpus.query("count 。"))
        store.data.rename(tmp_path / "old")
        backup.data.rename(store.data)
        with pytest.raises(KazoeError, match="kazoe check"):
            corpus.query("count 。")
