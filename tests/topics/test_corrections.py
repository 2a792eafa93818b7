import shutil

import pytest

from kazoe_query.errors import QueryError
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import updating
from topics.wire import ask, assignments, revise, story, tracked, wire


@pytest.fixture
def known(tmp_path):
    stories = [*story("fire", [1, 2, 3]), *story("trial", [20, 21, 22])]
    return revise(tmp_path, stories + wire(30, stories=2, alone=40))


def test_a_merge_keeps_the_older_id_and_can_be_undone(tmp_path, known):
    older, newer = known["fire-0"], known["trial-0"]
    [row] = ask(tmp_path, f"topic merge {newer} {older}").rows
    assert (row["kind"], row["key"]) == ("merge", f"{older} {newer}")
    assert assignments(tmp_path) == known | {f"trial-{n}": older for n in range(3)}
    assert len(tracked(tmp_path, "trial")) == 6
    assert ask(tmp_path, f"topic show {newer}").rows == ask(tmp_path, f"topic show {older}").rows
    ask(tmp_path, f"topic unmerge {newer}")
    assert assignments(tmp_path) == known
    assert ask(tmp_path, "topic corrections").rows == []


@pytest.mark.parametrize("article", ["fire-0", "fire-1"])
def test_a_detached_article_leaves_the_id_with_the_rest(tmp_path, known, article):
    ask(tmp_path, f"topic detach {article}")
    now = assignments(tmp_path)
    assert {each for each in now if now[each] != known[each]} == {article}
    assert now[article] not in known.values()
    assert ask(tmp_path, f"topic show {known[article]}").rows[0]["topic"] == known[article]
    ask(tmp_path, f"topic restore {article}")
    assert assignments(tmp_path) == known


def test_an_article_is_moved_by_detaching_and_merging(tmp_path, known):
    ask(tmp_path, "topic detach fire-1")
    ask(tmp_path, f"topic merge {assignments(tmp_path)['fire-1']} {known['trial-0']}")
    assert assignments(tmp_path) == known | {"fire-1": known["trial-0"]}
    ask(tmp_path, "topic restore fire-1")
    assert not Snapshot.open(Store(tmp_path)).corrections("merge")


def test_corrections_outlast_a_rebuild_new_articles_and_the_founders(tmp_path, known):
    ask(tmp_path, f"topic merge {known['fire-0']} {known['trial-0']}")
    ask(tmp_path, "topic detach trial-2")
    corrected = assignments(tmp_path)
    with updating(tmp_path) as update:
        update.reset("topics")
    assert revise(tmp_path) == corrected
    now = revise(tmp_path, list(story("trial", [20, 21, 22, 23]))[3:], ["fire-0", "trial-0"])
    assert now["fire-1"] == now["trial-1"] == now["trial-3"] != now["trial-2"]


def test_corrections_outlast_a_dump(cli, folder, tmp_path):
    known = revise(folder, [*story("fire", [1, 2, 3]), *story("trial", [20, 21, 22])])
    ask(folder, f"topic merge {known['fire-0']} {known['trial-0']}")
    ask(folder, "topic detach trial-2")
    corrected, listed = assignments(folder), ask(folder, "topic corrections").rows
    assert cli("dump", "--out", tmp_path / "dump.jsonl").status == 0
    shutil.rmtree(folder)
    assert cli("index", tmp_path / "dump.jsonl").status == 0
    assert assignments(folder) == corrected != known
    assert ask(folder, "topic corrections").rows == listed


@pytest.mark.parametrize(
    "query", ["merge t1", "merge t1 t2", "detach nothing", "restore fire-0", "unmerge t1"]
)
def test_a_correction_of_nothing_is_refused(tmp_path, known, query):
    with pytest.raises(QueryError):
        ask(tmp_path, f"topic {query}")


def test_a_correction_that_would_change_nothing_is_not_kept(tmp_path, known):
    alone = next(each for each in known if list(known.values()).count(known[each]) == 1)
    revise(tmp_path, [Article("undated", None, "地震", "", "", ""), *story("last", [40, 40])])
    same = f"merge {known['fire-0']} {known['fire-1']}"
    for query in (same, f"detach {alone}", "detach undated"):
        assert ask(tmp_path, f"topic {query}").rows == []
    with pytest.raises(QueryError, match="Name two"):
        ask(tmp_path, f"topic merge {known['fire-0']}")
    assert ask(tmp_path, "topic corrections").rows == []


def test_an_unmerge_that_names_nothing_undoes_nothing(tmp_path, known):
    ask(tmp_path, f"topic merge {known['fire-0']} {known['trial-0']}")
    with pytest.raises(QueryError):
        ask(tmp_path, 'topic unmerge " "')


def test_corrections_are_listed_with_what_is_left_of_their_articles(tmp_path, known):
    def values():
        return [row["value"] for row in ask(tmp_path, "topic corrections").rows]

    ask(tmp_path, f"topic merge {known['fire-0']} {known['trial-0']}")
    ask(tmp_path, "topic detach trial-2")
    revise(tmp_path, removed=["fire-0", "fire-1", "fire-2"])
    labels, title = values()
    assert "trial" in labels
    assert title.startswith("trial")
    revise(tmp_path, removed=["trial-0", "trial-1", "trial-2"])
    assert values() == ["", ""]


def test_an_id_opens_a_detached_article_that_is_all_that_is_left_of_its_topic(tmp_path, known):
    ask(tmp_path, "topic detach fire-0")
    revise(tmp_path, removed=["fire-1", "fire-2"])
    [row] = ask(tmp_path, f"topic show {known['fire-0']}").rows
    assert row["headline"]["id"] == "fire-0"
    assert ask(tmp_path, f"topic show t{'a' * 12}").rows == []
