"""A removed article leaves the disk, and stays out."""

from contextlib import closing

import pytest

import kazoe
from indexing.tools import admit, answers, holders, json_lines, stored, write
from kazoe_server.indexing.admit import Admission
from kazoe_server.indexing.history import History, Marks, removals
from kazoe_server.indexing.identity import sample_of
from kazoe_server.indexing.remove import remove
from kazoe_server.store.article import Article, Delivery, Origin
from kazoe_server.store.database import Store
from kazoe_server.store.garbage import collect_if_due
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import updating
from service.harness import eventually, people

NAME = "鵺野"
SECRET = Article("s-1", "2006-01-16", f"{NAME}さん", f"{NAME}商店の借金は300万円だった。", "", "")
PAGE = "https://a.test/news/7"
TOP = "https://a.test/"


def take(folder, *articles, **options):
    with updating(folder) as update:
        return admit(update, [articles], **options)


def remove_first(folder):
    with updating(folder) as update:
        remove(update, [update.key_of(stored(folder)[0].id)])


def test_a_server_deletes_the_text_once_no_cursor_reads_it(cli, folder, tmp_path):
    other = SECRET._replace(id="s-2", title="鶉子さん", body="鶉子さんは80歳だった。")
    cli("index", write(tmp_path / "a.jsonl", json_lines([*people(10), SECRET, other])))
    with kazoe.connect(folder) as corpus:
        assert list(corpus.query("topic articles")) and holders(folder, NAME)
        assert cli("remove", SECRET.id).status == 0
        eventually(lambda: not holders(folder, NAME))

        rows = corpus.query("search 歳 sort:left", page=2)
        assert cli("remove", other.id).status == 0
        assert other.id in {row["article"] for row in rows}
        eventually(lambda: not holders(folder, "鶉子"))


def test_an_old_cursor_keeps_only_what_it_can_see(folder):
    take(folder, SECRET._replace(id="old", title="", body="前からある記事。"))
    with closing(Snapshot.open(Store(folder))) as snapshot:
        take(folder, SECRET)
        with updating(folder) as update:
            remove(update, [1, 2])
        assert not holders(folder, NAME)
        assert snapshot.articles([1])[0].id == "old"
    assert holders(folder, "前から")
    collect_if_due(Store(folder))
    assert not holders(folder, "前から")


def test_replaced_text_leaves_parts_that_only_search_leaves_behind(cli, folder, tmp_path):
    wrong = SECRET._replace(
        date="2020-03-01", body=f"{NAME}市の2月の完全失業率は24%だった。", title="失業率"
    )
    cli("index", write(tmp_path / "a.jsonl", json_lines([wrong])))
    queries = ["graph 失業率", "topic articles"]
    assert answers(folder, queries)["topic articles"]
    right = wrong._replace(body="2月の完全失業率は2.4%だった。")
    path = write(tmp_path / "a.jsonl", json_lines([right]))
    cli("index", path, "--only", "search")
    assert (answers(folder, queries), holders(folder, NAME)) == ({each: [] for each in queries}, [])
    cli("index", path)
    assert [row["value"] for row in answers(folder, queries)["graph 失業率"]] == [2.4]


def test_no_copy_is_left_where_the_database_moved_a_row(cli, folder):
    """SQLite leaves one, rarely, in the unused middle of a page. This puts it there."""
    url = f"https://a.test/{NAME}"
    take(folder, SECRET._replace(url=url), SECRET._replace(id="other", title="", body="残る記事。"))
    store = Store(folder)
    store.seal.unlink()
    with store.database.open("r+b") as file:
        file.seek(file.read().index(NAME.encode()) - 8000)
        file.write(url.encode())
    remove_first(folder)
    assert (holders(folder, NAME), cli("check").out) == ([], "The corpus is sound.\n")


COMING_BACK = {
    "the same": (SECRET, {}),
    "with more columns": (SECRET, {"time": "09:00", "fields": {"面": "1"}}),
    "edited": (SECRET, {"body": "訂正。"}),
    "a row with no outlet, edited": (SECRET._replace(id="1"), {"body": SECRET.body + "訂正した。"}),
    "a row of an outlet, rewritten": (SECRET._replace(id="1", source="甲"), {"body": "訂正。"}),
    "a feed's link, edited": (SECRET._replace(id=TOP, url=TOP), {"body": SECRET.body + "訂正。"}),
    "with no date": (SECRET._replace(date=None), {}),
    "retitled on its page": (SECRET._replace(id="1", url=PAGE), {"title": "訂正"}),
    "with no id": (SECRET._replace(id=""), {}),
    "with no id, edited": (SECRET._replace(id="", url=PAGE), {"body": "訂正。"}),
    "in a renumbered export": (SECRET._replace(id="1"), {"id": "2"}),
    "crawled again": (SECRET._replace(url=PAGE), {"id": "s-2", "date": "2006-02-01"}),
}


@pytest.mark.parametrize("case", COMING_BACK)
def test_a_removed_article_comes_back_only_when_asked(folder, case):
    article, changes = COMING_BACK[case]
    again = article._replace(**changes)
    take(folder, article)
    remove_first(folder)
    assert (
        take(folder, again).removed_before == take(folder, again, replace=True).removed_before == 1
    )
    assert (stored(folder), holders(folder, NAME)) == ([], [])
    assert take(folder, again, restore=True).added == 1
    assert take(folder, again).unchanged == 1
    assert again.id in ("", stored(folder)[0].id)


def in_file(path, **changes):
    return Delivery(SECRET._replace(**changes), Origin(file=path))


@pytest.mark.parametrize(
    ("earlier", "coming", "is_barred"),
    [
        ([SECRET._replace(title="初報"), SECRET], SECRET._replace(title="初報"), True),
        ([in_file("/a/1.txt")], in_file("/a/1.txt", body="訂正。"), True),
        ([in_file("/a/1.txt")], in_file("/b/1.txt", body="別の記事。"), False),
        ([SECRET._replace(url=PAGE)], SECRET._replace(title="別", url=PAGE + "0"), False),
        ([SECRET._replace(date=None)], SECRET._replace(date=None, body="別の記事。"), False),
        ([SECRET], Delivery(SECRET._replace(id="s-2"), is_dumped=True), False),
        ([SECRET._replace(id="1")], Delivery(SECRET._replace(id="2"), is_dumped=True), True),
    ],
)
def test_what_else_a_removal_bars(folder, earlier, coming, is_barred):
    take(folder, *earlier)
    remove_first(folder)
    assert take(folder, coming).removed_before == is_barred


@pytest.mark.parametrize("changes", [{"source": "甲"}, {"date": None}, {"id": "s-1", "url": PAGE}])
def test_no_sample_of_the_text_is_kept_where_none_is_needed(changes):
    row = SECRET._replace(id="1")
    assert sample_of(row) and not sample_of(row._replace(**changes))


def test_a_dumps_removal_bars_what_follows_it_but_takes_nothing_out(folder):
    row = SECRET._replace(id="1")
    take(folder, row._replace(id="kept", title="残る"))
    with updating(folder) as update:
        admission = Admission(update)
        admission.remember(dict.fromkeys(["1", "kept"], History(removed=Marks.of(row))))
        admission.take([row._replace(id="2")])
        assert (admission.counts.removed_before, [*dict(removals(update))]) == (1, ["1"])


def test_later_revisions_of_a_removed_item_stay_out(folder):
    take(folder, Delivery(SECRET, Origin("urn:1", 1)))
    remove_first(folder)
    later = Delivery(SECRET._replace(title="続報", body="別の文。"), Origin("urn:1", 2))
    assert (take(folder, later).removed_before, stored(folder)) == (1, [])


def test_a_removal_bars_no_other_article_and_keeps_its_id(folder):
    take(folder, SECRET._replace(id="1"))
    remove_first(folder)
    assert take(folder, SECRET._replace(id="1", body="別の新聞の記事。")).renamed == 1
    assert take(folder, SECRET._replace(id="1", title="別", body="他。"), replace=True).renamed == 1


def test_removals_are_listed_dumped_and_undone(cli, folder, tmp_path):
    twins = [SECRET._replace(id="1"), SECRET._replace(id="2")]
    path = write(tmp_path / "a.jsonl", json_lines(twins))
    cli("index", path, "--only", "search")
    cli("remove", "1")
    cli("dump", "--out", tmp_path / "dump.jsonl")
    folder.rename(tmp_path / "old")
    cli("index", tmp_path / "dump.jsonl", "--only", "search")
    assert (stored(folder), cli("remove", "--list").out) == (twins[1:], "1\n")
    assert "1 article was left out" in cli("index", path, "--only", "search").out
    assert "has been removed" in cli("remove", "--undo", "1", "2").err
    assert cli("remove", "--undo", "1").status == 0
    assert cli("index", path, "--only", "search").out.startswith("1 added")
