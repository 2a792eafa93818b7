"""Articles come back from their blocks as a dictionary and `sorted` would give them."""

import pickle
import random
from contextlib import closing

import numpy as np
import pytest

from indexing.tools import stored
from kazoe_server.store import blocks, volumes
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import updating


def any_article(chance, number):
    def text(most):
        return "".join(chance.choices("あ円a\0\n😀\ufeff\uffff", k=chance.randint(0, most)))

    has_details = number // 40 % 2
    return Article(
        id=f"{chance.choice('aあ😀ｚ')}{number}",
        date=chance.choice([None, "1999-12-31", "2020-01-02", "2020-01-10"]),
        title=text(5),
        body=text(chance.choice([0, 30, 900])),
        source=text(2),
        url=text(3) if has_details else "",
        time=chance.choice(["", "00:00", "23:59"]) if has_details else "",
        fields={"面": text(3)} if has_details and number % 3 else {},
    )


def assert_reads_as(snapshot, articles, chance):
    keys = chance.sample(list(articles), chance.randint(0, len(articles)))
    wanted = [articles[key] for key in keys]
    assert snapshot.articles(keys + keys[:2]) == wanted + wanted[:2]
    assert snapshot.without_bodies(keys) == [each._replace(body="") for each in wanted]
    assert snapshot.headlines(keys) == [(a.id, a.date, a.time, a.title) for a in wanted]
    assert [snapshot.key_of(each.id) for each in wanted] == keys

    by_id = sorted(keys, key=lambda key: articles[key].id)
    newest = sorted(by_id, key=lambda k: (articles[k].date or "", articles[k].time), reverse=True)
    assert snapshot.in_result_order(keys)[0].tolist() == newest
    dated = sorted((key for key in by_id if articles[key].date), key=lambda k: articles[k].date)
    assert snapshot.dated_in_order(keys).tolist() == dated

    sent = pickle.dumps(snapshot.compressed_articles(np.array(keys, int)))
    titles, bodies = pickle.loads(sent).columns("title", "body")
    assert (titles, bodies) == ([a.title for a in wanted], [a.body for a in wanted])


@pytest.mark.parametrize("seed", range(3))
def test_additions_and_removals_across_many_blocks_and_volumes(folder, monkeypatch, seed):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 400)
    monkeypatch.setattr(volumes, "VOLUME_BYTES", 3000)
    chance, articles, last_key = random.Random(seed), {}, 0
    for _update in range(12):
        with updating(folder) as update:
            for _batch in range(chance.randint(1, 3)):
                keys = range(last_key + 1, last_key + chance.choice([2, 3, 30]))
                articles |= {key: any_article(chance, key) for key in keys}
                update.add_articles([articles[key] for key in keys])
                last_key = keys[-1]
                removed = [key for key in articles if chance.random() < 0.1]
                assert update.remove_articles(removed) == len(removed)
                articles = {key: articles[key] for key in articles if key not in removed}
                assert_reads_as(update, articles, chance)
        with closing(Snapshot.open(Store(folder))) as snapshot:
            assert_reads_as(snapshot, articles, chance)
            assert snapshot.volumes.newest_key() == max(articles, default=0)
        assert stored(folder) == list(articles.values())
        Store(folder).seal.unlink()  # so that the next update compares its tables with the articles
    assert len(list(Store(folder).volumes.iterdir())) > 2


def test_articles_that_come_one_by_one_share_a_block(folder):
    for number in range(5):
        with updating(folder) as update:
            update.add_articles([Article(str(number), None, "", "短い記事。", "", "")])
    with closing(Snapshot.open(Store(folder))) as snapshot:
        assert snapshot.volumes.block_of(1).keys == range(1, 6)
