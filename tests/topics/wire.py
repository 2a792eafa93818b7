"""A made-up news wire whose stories are known, and ways to index and query it in process."""

import random
from collections import defaultdict
from datetime import date, timedelta

from kazoe_query.parser import parse
from kazoe_server.commands import execute
from kazoe_server.commands.result import Context
from kazoe_server.indexing.build import build
from kazoe_server.indexing.runners import jobs_for
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.sources import fingerprint
from kazoe_server.store.update import updating
from kazoe_server.topics import build as topics

STOCK = "政府 会社 警察 住民 学校 市場 病院 議会 選手 銀行 工場 地域 調査 計画 問題 予定".split()


def day(number):
    return str(date(2020, 1, 1) + timedelta(number))


def coin(dice):
    """A word that the tagger keeps whole and that occurs nowhere else."""
    return "".join(dice.choices("bcdfghjklmnpqrstvwxz", k=7))


def story(name, days, source="wire", words=None):
    """An article on each of these days. Their ids begin with the name, which heads each title."""
    dice = random.Random(name)
    words = words or [coin(dice) for _ in range(10)]
    for number, offset in enumerate(days):
        nouns = [name, *dice.sample(words, min(6, len(words))), coin(dice), *dice.sample(STOCK, 4)]
        title, body = f"{name}の{nouns[1]}", "と".join(nouns) + "について発表した。"
        yield Article(f"{name}-{number}", day(offset), title, body, source, "")


def wire(days, stories, alone, seed=0):
    dice = random.Random(seed)
    articles = []
    for length in [dice.randint(3, 8) for _ in range(stories)] + [1] * alone:
        first = dice.randrange(days)
        offsets = sorted(min(first + dice.randrange(12), days - 1) for _ in range(length))
        articles += story(coin(dice), offsets)
    return articles


class InProcess:
    def map(self, label, job, work, total):
        return map(job, work)


def revise(folder, added=(), removed=()):
    """Update search and topics, the latter in this process, and return the `assignments`."""
    with jobs_for() as jobs, updating(folder) as update:
        update.remove_articles([update.key_of(article) for article in removed])
        update.add_articles(list(added))
        topics.update(update, update.changes("topics"), InProcess())
        update.mark_built("topics", fingerprint(topics.__name__))
        build(update, jobs, only_search=True)
    return assignments(folder)


def ask(folder, text, **files):
    files = {f"{name}.csv": content.encode() for name, content in files.items()}
    result = execute(parse(text), Context(Snapshot.open(Store(folder)), files))
    return result._replace(rows=list(result.rows))


def assignments(folder):
    return {row["article"]: row["topic"] for row in ask(folder, "topic articles").rows}


def tracked(folder, term):
    rows = ask(folder, f"topic track {term}").rows
    return {article["id"] for row in rows for article in row["articles"]}


def partition(group_of):
    groups = defaultdict(set)
    for article, group in group_of.items():
        groups[group].add(article)
    return set(map(frozenset, groups.values()))


def true_stories(articles):
    return partition({article.id: article.id.rpartition("-")[0] for article in articles})
