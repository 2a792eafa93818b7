"""What is added, replaced and left unchanged."""

import random

import pytest

from indexing.tools import generation, json_lines, stored, write
from kazoe_server.indexing.admit import admit
from kazoe_server.store.article import Article
from kazoe_server.store.update import updating

FIRST = Article("1", "2006-01-16", "祭り", "港で祭りがあった。", "", "http://a.test/1")
OTHER = Article("1", "2006-02-03", "桜", "桜が咲いた。", "", "")


@pytest.fixture
def take(folder):
    def take(*articles, replace=False, batch=1000):
        batches = [list(articles[at : at + batch]) for at in range(0, len(articles), batch)]
        with updating(folder) as update:
            counts = admit(update, batches, replace)
        return counts.added, counts.replaced, counts.unchanged

    return take


@pytest.mark.parametrize(
    "changes", [{"title": "訂正", "date": "2006-01-17"}, {"body": "訂正。", "url": ""}]
)
def test_a_known_id_replaces_if_the_url_or_the_date_and_title_agree(take, folder, changes):
    take(FIRST)
    assert take(FIRST._replace(**changes)) == (0, 1, 0)
    assert stored(folder) == [FIRST._replace(**changes)]


@pytest.mark.parametrize("lacking", [{"title": ""}, {"date": None}, {"title": "", "date": None}])
def test_what_both_lack_is_no_agreement(take, lacking):
    take(OTHER._replace(**lacking))
    assert take(OTHER._replace(body="別の記事。", **lacking)) == (1, 0, 0)


@pytest.mark.parametrize("url", ["-", "NULL", "なし"])
def test_a_mark_for_no_url_is_no_agreement(take, url):
    articles = [FIRST, OTHER, OTHER._replace(title="梅")]
    assert take(*(each._replace(url=url) for each in articles)) == (3, 0, 0)


def test_items_of_a_feed_that_share_a_link_are_all_kept(cli, folder, tmp_path):
    items = "".join(f"<item><title>{t}</title><link>{FIRST.url}</link></item>" for t in "甲乙丙")
    path = write(tmp_path / "a.rss", f"<rss><channel>{items}</channel></rss>")
    assert cli("index", path, "--only", "search").out.startswith("3 added")
    assert [article.title for article in stored(folder)] == list("甲乙丙")


def test_two_exports_numbered_from_one(cli, folder, tmp_path):
    files = [write(tmp_path / f"{n}.jsonl", json_lines([a])) for n, a in enumerate([FIRST, OTHER])]
    summary = cli("index", *files, "--only", "search").out
    assert summary.startswith("2 added, 0 replaced, 0 unchanged, 0 rejected.")
    assert "1 article got a derived id" in summary
    assert stored(folder) == [FIRST, OTHER._replace(id=stored(folder)[1].id)]
    again = cli("index", *reversed(files), "--only", "search")
    assert again.out == "0 added, 0 replaced, 2 unchanged, 0 rejected.\n"
    assert generation(folder) == 1


def test_a_correction_finds_the_article_with_a_derived_id(take, folder):
    take(FIRST, OTHER)
    assert take(OTHER._replace(body="訂正。")) == (0, 1, 0)
    assert [article.body for article in stored(folder)] == [FIRST.body, "訂正。"]


def test_a_derived_id_stays_when_the_own_one_falls_free(take, folder):
    take(FIRST, OTHER)
    with updating(folder) as update:
        update.remove_articles([update.key_of("1")])
    assert take(OTHER) == (0, 0, 1)


@pytest.mark.parametrize("tried_without", [False, True])
def test_replace_leaves_one_article(take, folder, tried_without):
    take(FIRST, *[OTHER] * tried_without)
    assert take(OTHER, replace=True) == (0, 1, 0)
    assert stored(folder) == [OTHER]


def test_articles_without_ids_never_replace_each_other(take, folder):
    twins = [FIRST._replace(id="", body=body) for body in ("一。", "二。")]
    assert take(*twins) == (2, 0, 0)
    assert take(*reversed(twins), replace=True) == (0, 0, 2)
    # Later releases must derive the same, or a user's files would go in twice.
    assert [article.id for article in stored(folder)] == ["47e3642841dc7147", "6760c96b2430e7dc"]


def test_the_last_version_in_a_file_stands(take, folder):
    versions = [FIRST._replace(body=body) for body in ("速報。", "続報。", "詳報。")]
    assert take(*versions) == (1, 2, 0)
    assert take(*versions) == (0, 0, 3)
    assert (stored(folder), generation(folder)) == (versions[-1:], 1)


@pytest.mark.parametrize("seed", range(30))
def test_nothing_is_lost_and_a_second_run_changes_nothing(take, folder, seed):
    chance = random.Random(seed)
    incoming = [
        Article(
            chance.choice(["", "1", "2"]), day, chance.choice("甲乙"), chance.choice("あい"), "", ""
        )
        for day in chance.choices([None, "2006-01-16", "2006-01-17"], k=25)
    ]
    # An id, a date and a title make one article; without those, only equal content does.
    latest = {each[:3] if each.id and each.date else each[:6]: each for each in incoming}
    assert sum(take(*incoming, batch=chance.randint(1, 25))) == 25
    after = stored(folder)
    assert sorted(str(each[1:]) for each in after) == sorted(str(a[1:]) for a in latest.values())
    assert len({article.id for article in after}) == len(after)
    assert take(*incoming, batch=chance.randint(1, 25)) == (0, 0, 25)
    assert (stored(folder), generation(folder)) == (after, 1)
