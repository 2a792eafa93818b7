"""What is added, replaced and left unchanged."""

import itertools
import random

import pytest

from indexing.tools import generation, json_lines, stored, write
from kazoe_server.indexing.identity import possible_ids
from kazoe_server.indexing.slots import MOST_VERSIONS_OF_A_PAGE
from kazoe_server.store.article import Article, Delivery, Origin
from kazoe_server.store.update import updating

TEXT, EDITED = "港で祭りがあり、三千人が集まった。", "港で祭りがあり、二千人が集まった。"
OTHER_TEXT = "山では桜が咲き始めている。"
PAGE, SECTION, TOP = "http://a.test/news/1", "http://a.test/local/", "https://a.test/"
ROW = Article("1", "2006-01-16", "祭り", TEXT, "", "")
"""Its id is a row number, which another export may have too."""
NAMED = ROW._replace(id="k2006-77")
OTHER_ROW = Article("1", "2006-02-03", "桜", OTHER_TEXT, "", "")
NEXT_DAY = {"date": "2006-01-17"}

VERSIONS = {
    "row, edited": (ROW, {"body": EDITED}),
    "row, edited and given an outlet": (ROW, {"body": EDITED, "source": "甲"}),
    "row, rewritten on its page": (ROW._replace(url=PAGE), {"title": "訂正", "body": OTHER_TEXT}),
    "row, edited the next day": (ROW._replace(url=PAGE), {"title": "訂正", **NEXT_DAY}),
    "row of a section, retitled": (ROW._replace(url=SECTION), {"title": "訂正"}),
    "named, rewritten": (NAMED, {"body": OTHER_TEXT}),
    "named, retitled": (NAMED, {"title": "訂正"}),
    "named, with another field": (NAMED._replace(fields={"面": "1"}), {"fields": {"面": "2"}}),
    "named, redated": (NAMED._replace(url=PAGE), NEXT_DAY),
    "named, all new on its page": (
        NAMED._replace(url=PAGE),
        OTHER_ROW._replace(id=NAMED.id, url=PAGE)._asdict(),
    ),
    "named, moved": (NAMED._replace(url=PAGE), {"url": PAGE + "0", "body": EDITED}),
    "named, given its page": (NAMED, {"url": PAGE, "body": OTHER_TEXT}),
    "named, without its page": (NAMED._replace(url=PAGE), {"url": "", "body": OTHER_TEXT}),
    "named, edited in a section": (NAMED._replace(url=SECTION), {"body": EDITED, **NEXT_DAY}),
    "named, new in a section": (NAMED._replace(url=SECTION), {"title": "桜", "body": OTHER_TEXT}),
    "outlet renamed": (NAMED._replace(url=PAGE, source="甲"), {"source": "甲新聞", "body": EDITED}),
    "no id, edited on its page": (ROW._replace(id="", url=PAGE), {"body": EDITED}),
}
OTHERS = {
    "row of another outlet": (ROW._replace(source="甲"), {"source": "乙"}),
    "row with the same headline": (ROW, {"body": OTHER_TEXT}),
    "row of another region": (ROW._replace(fields={"地域": "東京"}), {"fields": {"地域": "大阪"}}),
    "row of another edition": (ROW._replace(time="05:00"), {"time": "15:00", "body": EDITED}),
    "row with another title": (ROW, {"title": "訂正"}),
    "row that is a headline": (ROW._replace(body="", url=SECTION), {"title": "山の桜"}),
    "row with no date": (ROW._replace(date=None, url=PAGE), {"body": OTHER_TEXT}),
    "named, with no date, in a section": (NAMED._replace(date=None, url=SECTION), {"body": "桜。"}),
    "named, retitled on another page": (NAMED._replace(url=PAGE), {"url": SECTION, "title": "桜"}),
    "named headline of the same day": (NAMED._replace(body=""), {"title": "桜"}),
    "row of the next day": (ROW, {"body": EDITED, **NEXT_DAY}),
    "row under the top page": (ROW._replace(url=TOP), {"title": "桜", **NEXT_DAY}),
    "row under a section": (ROW._replace(url=SECTION), {"body": EDITED, **NEXT_DAY}),
    "named, of another outlet": (NAMED._replace(source="甲"), {"source": "乙", "body": EDITED}),
    "named, under the top page": (
        NAMED._replace(url=TOP + "index.html"),
        {"body": EDITED, **NEXT_DAY},
    ),
    "named, on another page": (NAMED._replace(url=PAGE), {"url": PAGE + "0", "body": OTHER_TEXT}),
    "named, under a section": (NAMED._replace(url=SECTION), {"body": OTHER_TEXT, **NEXT_DAY}),
    "named, with no title": (NAMED._replace(title=""), {"body": EDITED}),
    "named, with no date": (NAMED._replace(date=None), {"body": EDITED}),
    "named, with a mark for no URL": (NAMED._replace(url="N/A"), {"title": "桜", "body": EDITED}),
    "link of a daily page": (ROW._replace(id=SECTION, url=SECTION), {"body": EDITED, **NEXT_DAY}),
    "no id, edited": (ROW._replace(id=""), {"body": EDITED}),
    "no id, of another region": (
        ROW._replace(id="", fields={"地域": "東京"}),
        {"fields": {"地域": "大阪"}},
    ),
    "same text under the top page": (NAMED._replace(url=TOP), {"id": "k2006-78"}),
}


def without_ids(articles):
    return [article._replace(id="") for article in articles]


@pytest.mark.parametrize("case", VERSIONS)
def test_a_new_version_replaces_and_the_old_one_does_not_return(take, folder, case):
    old, changes = VERSIONS[case]
    new = old._replace(**changes)
    take(old)
    [first] = stored(folder)
    assert take(new) == (0, 1, 0)
    assert take(old) == take(new) == (0, 0, 1)
    assert (stored(folder), generation(folder)) == ([new._replace(id=first.id)], 2)


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize("case", OTHERS)
def test_in_doubt_both_are_kept(take, folder, case, at_once):
    first, changes = OTHERS[case]
    second = first._replace(**changes)
    if not at_once:
        take(first)
    take(first, second)
    assert take.counts.renamed == (bool(first.id) and first.id == second.id)
    assert without_ids(stored(folder)) == without_ids([first, second])
    assert take(second, first) == (0, 0, 2)


def test_two_exports_numbered_from_one(cli, folder, tmp_path):
    files = [
        write(tmp_path / f"{n}.jsonl", json_lines([a._asdict() | {"fields": None}]))
        for n, a in enumerate([ROW, OTHER_ROW])
    ]
    summary = cli("index", *files, "--only", "search").out
    assert summary.startswith("2 added, 0 replaced, 0 unchanged, 0 rejected.")
    assert "1 article got a derived id" in summary
    again = cli("index", *reversed(files), "--only", "search")
    assert again.out.startswith("0 added, 0 replaced, 2 unchanged, 0 rejected.\n")
    assert generation(folder) == 1


def test_text_files_of_one_name_are_told_apart_by_their_folder(cli, folder, tmp_path):
    def index(city, text):
        write(tmp_path / "in" / city / "weather.txt", f"天気\n2020-01-01\n{text}\n")
        cli("index", tmp_path / "in", "--only", "search")
        return sorted(article.body.strip() for article in stored(folder))

    index("tokyo", "東京の天気は晴れのち曇り。")
    assert len(index("osaka", "大阪の天気は晴れのち曇り。")) == 2
    assert index("osaka", "雨。") == ["東京の天気は晴れのち曇り。", "雨。"]
    assert index("tokyo", "雪。") == ["雨。", "雪。"]


def in_file(path="/tokyo/k.txt", **changes):
    return Delivery(NAMED._replace(**changes), Origin(file=path))


def test_a_file_that_was_copied_is_still_corrected_where_it_first_was(take):
    assert take(in_file(), in_file("/backup/k.txt")) == (1, 0, 1)
    assert take(in_file(title="訂正", body=EDITED)) == (0, 1, 0)


def test_a_files_name_is_no_evidence(take):
    assert take(NAMED, in_file(body=OTHER_TEXT)) == (2, 0, 0)


def test_a_field_may_change_again_and_again(take):
    versions = [NAMED._replace(fields={"面": page}) for page in "123"]
    assert list(map(take, versions)) == [(1, 0, 0), (0, 1, 0), (0, 1, 0)]


def test_an_article_whose_ids_are_all_taken_gets_one_more(take, folder):
    article = ROW._replace(id="", time="09:30")
    take(*(OTHER_ROW._replace(id=each) for each in possible_ids(Delivery(article))))
    assert take(article) == (1, 0, 0) and len(stored(folder)) == 3


def test_items_of_a_feed_that_share_a_link_are_all_kept(cli, folder, tmp_path):
    items = "".join(f"<item><title>{t}</title><link>{PAGE}</link></item>" for t in "甲乙丙")
    path = write(tmp_path / "a.rss", f"<rss><channel>{items}</channel></rss>")
    assert cli("index", path, "--only", "search").out.startswith("3 added")
    assert [article.title for article in stored(folder)] == list("甲乙丙")


def test_derived_ids_are_those_of_the_first_release(take, folder):
    """Or a user's files would go in twice."""
    first = Article("", "2006-01-16", "祭り", "一。", "", "http://a.test/1")
    take(
        first, first._replace(body="二。"), ROW, OTHER_ROW, OTHER_ROW._replace(date=None, url=PAGE)
    )
    ids = ["47e3642841dc7147", "6760c96b2430e7dc", "1", "1-d58da79b29cc", "1-51868fdca52a"]
    assert [article.id for article in stored(folder)] == ids


def test_a_correction_finds_the_article_with_a_derived_id(take, folder):
    take(OTHER_ROW, ROW)
    assert take(ROW._replace(body=EDITED)) == (0, 1, 0)
    assert [article.body for article in stored(folder)] == [OTHER_TEXT, EDITED]


@pytest.mark.parametrize("article", [ROW, ROW._replace(id="")])
def test_a_file_that_gains_columns_completes_its_articles(take, folder, article):
    take(article)
    richer = article._replace(time="09:30", fields={"地域": "沖縄"})
    assert take(richer) == (0, 1, 0)
    assert take(article, richer) == (0, 0, 2)
    assert without_ids(stored(folder)) == without_ids([richer])


@pytest.mark.parametrize("batch", [1, 10])
@pytest.mark.parametrize("ids", [["", "", ""], ["1", "2", "1"], ["c-1", "c-2", "c-3"]])
def test_crawls_of_one_page_with_the_same_text_are_one_article(take, folder, ids, batch):
    crawls = [
        ROW._replace(id=each, date=f"2006-01-2{day}", url=PAGE, time="09:30" if day else "")
        for day, each in enumerate(ids)
    ]
    assert take(*crawls, batch=batch) == (1, 0, 2)
    assert without_ids(stored(folder)) == without_ids(crawls[:1])


@pytest.mark.parametrize("batch", [1, 100])
def test_a_url_that_many_rows_share_merges_none(take, batch):
    answers = [*range(MOST_VERSIONS_OF_A_PAGE + 1), 0, 0]
    rows = [
        ROW._replace(id=f"a{n}", body=f"回答{each}", url=PAGE) for n, each in enumerate(answers)
    ]
    assert take(*rows, batch=batch) == (len(rows), 0, 0)


def test_the_first_answers_of_a_survey_stay_apart_too(take):
    answers = [0, *range(MOST_VERSIONS_OF_A_PAGE + 1)]
    rows = [
        ROW._replace(id=f"a{n}", body=f"回答{each}", url=PAGE) for n, each in enumerate(answers)
    ]
    assert take(*rows) == (len(rows), 0, 0)
    assert take(*rows) == (0, 0, len(rows))


def test_a_dump_goes_in_as_it_is(take):
    twins = [NAMED._replace(id=each, url=PAGE) for each in "ab"]
    assert take(*(Delivery(each, is_dumped=True) for each in twins)) == (2, 0, 0)


def test_a_dump_overwrites_no_other_article(take):
    assert take(ROW, Delivery(OTHER_ROW, is_dumped=True)) == (2, 0, 0)


def test_a_dump_keeps_look_alikes_and_an_article_that_went_back(cli, take, folder, tmp_path):
    tokyo, osaka = (
        Delivery(ROW, Origin(file="/tokyo/1.txt")),
        Delivery(ROW._replace(body=EDITED), Origin(file="/osaka/1.txt")),
    )
    take(tokyo, osaka, NAMED, NAMED._replace(body=EDITED))
    take(tokyo._replace(article=ROW._replace(body=TEXT + "雨だった。")))
    take(NAMED, replace=True)
    before = stored(folder)
    cli("dump", "--out", tmp_path / "dump.jsonl")
    folder.rename(tmp_path / "old")
    cli("index", tmp_path / "dump.jsonl", "--only", "search")
    assert (stored(folder), len(before)) == (before, 3)


def test_a_derived_id_stays_when_the_own_one_falls_free(take, folder):
    take(ROW, OTHER_ROW)
    with updating(folder) as update:
        update.remove_articles([update.key_of("1")])
    assert take(OTHER_ROW) == (0, 0, 1)


@pytest.mark.parametrize("tried_without", [False, True])
def test_replace_leaves_one_article(take, folder, tried_without):
    take(ROW, *[OTHER_ROW] * tried_without)
    assert take(OTHER_ROW, replace=True) == (0, 1, 0)
    assert stored(folder) == [OTHER_ROW]


def test_replace_touches_nothing_else(take, folder):
    take(OTHER_ROW, ROW, revision(1))
    assert take(OTHER_ROW, NAMED, revision(1, provider="乙"), replace=True) == (2, 0, 1)
    assert take(ROW._replace(body=EDITED), replace=True) == (0, 1, 0)
    assert TEXT in [each.body for each in stored(folder) if each.id.startswith("1-")]


@pytest.mark.parametrize("article", [ROW, ROW._replace(id="", url=PAGE)])
def test_replace_goes_back_to_an_earlier_version(take, folder, article):
    take(article, article._replace(body=EDITED))
    assert take(article, replace=True) == (0, 1, 0)
    assert without_ids(stored(folder)) == without_ids([article])


@pytest.mark.parametrize("batch", [1, 10])
@pytest.mark.parametrize("bodies", ["速続詳", "速続速"])
def test_the_last_version_in_a_file_stands(take, folder, bodies, batch):
    versions = [NAMED._replace(body=f"{body}報。") for body in bodies]
    assert take(*versions, batch=batch) == (1, 2, 0)
    assert take(*versions, batch=batch) == (0, 0, 3)
    assert (stored(folder), generation(folder)) == (versions[-1:], 1)


def revision(number, withdrawn=False, provider="甲", ranked_by="revision"):
    article = Article("n1", f"2006-01-1{number}", f"第{number}報", "あいう"[number % 3] * 9, "", "")
    rank = number if ranked_by == "revision" else f"2006-01-1{number}T00:00:00Z"
    return Delivery(article, Origin(f"{provider}:n1", withdrawn=withdrawn, **{ranked_by: rank}))


@pytest.mark.parametrize("ranked_by", ["revision", "updated"])
@pytest.mark.parametrize("is_cancelled", [False, True])
@pytest.mark.parametrize("order", list(itertools.permutations([1, 2, 3])), ids=str)
def test_the_latest_revision_stands_in_any_order(take, folder, order, is_cancelled, ranked_by):
    revisions = [revision(n, is_cancelled and n == 3, ranked_by=ranked_by) for n in order]
    for each in revisions:
        take(each)
    before = generation(folder)
    assert take(*revisions) == (0, 0, 3)
    assert stored(folder) == ([] if is_cancelled else [revision(3).article])
    assert generation(folder) == before


def test_items_of_two_providers_are_two_and_a_cancellation_takes_one(take, folder):
    assert take(revision(1), revision(1, provider="乙"), revision(2, provider="乙")) == (2, 1, 0)
    take(revision(2, withdrawn=True))
    assert take.counts.withdrawn == 1
    assert [article.title for article in stored(folder)] == ["第2報"]


def test_an_item_that_came_without_its_identity_is_recognised(take, folder):
    take(revision(1).article)
    assert take(revision(1), revision(2)) == (0, 1, 1)
    assert stored(folder) == [revision(2).article]
    assert take(revision(2).article._replace(body=EDITED)) == (0, 1, 0)


@pytest.mark.parametrize(
    ("known", "changes", "origin", "left"),
    [
        (NAMED, {"body": OTHER_TEXT}, Origin(NAMED.id), 1),
        (NAMED, {"body": EDITED}, Origin("urn:1"), 1),
        (NAMED, {"body": OTHER_TEXT}, Origin("urn:1"), 2),
        (NAMED._replace(source="甲"), {"source": "乙"}, Origin("urn:1"), 2),
        (NAMED, {"body": ""}, Origin("urn:1", withdrawn=True), 0),
        (ROW, {"body": ""}, Origin("urn:1", withdrawn=True), 1),
    ],
)
def test_what_shows_that_a_known_article_is_the_item(take, folder, known, changes, origin, left):
    take(known, Delivery(known._replace(title="続報", **NEXT_DAY, **changes), origin))
    assert len(stored(folder)) == left


def test_a_cancellation_finds_its_text_under_a_derived_id(take, folder):
    take(OTHER_ROW, ROW, Delivery(ROW, Origin("urn:1", withdrawn=True)))
    assert stored(folder) == [OTHER_ROW]


def test_the_same_text_is_cancelled_and_reinstated_and_keeps_its_id(take, folder):
    first, cancelled, again = (Delivery(NAMED, Origin("urn:1", n, "", n == 2)) for n in (1, 2, 3))
    take(first, cancelled, NAMED._replace(title="桜", body=OTHER_TEXT))
    assert take.counts.withdrawn == take.counts.renamed == 1
    assert take(again) == (1, 0, 0) and NAMED in stored(folder)


def test_a_revision_may_be_sent_again_corrected_and_a_later_one_may_undo_that(take):
    sent, corrected = (Delivery(NAMED._replace(body=b), Origin("urn:1", 1)) for b in (TEXT, EDITED))
    later = Delivery(NAMED, Origin("urn:1", 2))
    assert list(map(take, [sent, corrected, sent, later]))[1:] == [(0, 1, 0), (0, 0, 1), (0, 1, 0)]


def test_two_items_on_one_page_stay_two(take):
    items = [Delivery(NAMED._replace(id=each, url=PAGE), Origin(f"urn:{each}")) for each in "ab"]
    assert take(*items) == (2, 0, 0)


@pytest.mark.parametrize("seed", range(10))
def test_nothing_is_lost_and_a_second_run_changes_nothing(take, folder, seed):
    chance = random.Random(seed)
    incoming = [
        Article(
            chance.choice(["", "1", "k"]), day, chance.choice("甲乙"), chance.choice("あい"), "", ""
        )
        for day in chance.choices([None, "2006-01-16", "2006-01-17"], k=25)
    ]
    incoming = [each._replace(body=each.body + each.title) for each in incoming]
    # An id that is no row number, a date and a title make one article; else only equal content.
    latest = {each[:3] if each.id == "k" and each.date else each[:6]: each for each in incoming}
    assert sum(take(*incoming, batch=chance.randint(1, 25))) == 25
    after = stored(folder)
    assert sorted(str(each[1:]) for each in after) == sorted(str(a[1:]) for a in latest.values())
    assert len({article.id for article in after}) == len(after)
    assert take(*incoming, batch=chance.randint(1, 25)) == (0, 0, 25)
    assert (stored(folder), generation(folder)) == (after, 1)
