"""The corpora that the labels name, read into one table of nouns, and the background they give."""

import gzip
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.topics.features import background
from kazoe_server.topics.features.background import BACKGROUND_TRAITS
from kazoe_server.topics.features.bags import (
    COUNT,
    IN_TITLE,
    Bags,
    is_leading,
    join_bags,
    read_bags,
)
from kazoe_server.topics.features.vectors import document_counts, membership, with_values
from kazoe_server.topics.features.weights import burstiness

NAMES = ("nhk", "wikinews", "headlines", "livedoor")
HARD_NEWS = ("nhk", "wikinews")
LEAST_DAYS = 3
"""A word that is used on fewer is left out of the background."""
UNSEEN_SHARE = 0.0004
"""About one day of all that were counted, which is added to every word's share."""
_BATCH = 1000


class Corpora(NamedTuple):
    """Columns with a row an article."""

    name: Array
    """Of its corpus."""
    id: list[str]
    day: Array
    bags: Bags


class Table(NamedTuple):
    """What a `Background` is made from."""

    words: list[str]
    table: Array

    def save(self) -> None:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        np.savez_compressed(background.PATH, words=words, table=np.asfortranarray(self.table))


def read_corpora(folder: Path) -> Corpora:
    names, articles = [], []
    for name in NAMES:
        with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
            read = sorted(map(json.loads, file), key=lambda each: (each["date"], each["id"]))
        names += [name] * len(read)
        articles += read
    texts = [(article["title"], article["body"]) for article in articles]
    batches = [read_bags(texts[at : at + _BATCH], ()) for at in range(0, len(texts), _BATCH)]
    days = np.array([article["date"][:10] for article in articles], "datetime64[D]").astype(int)
    return Corpora(np.array(names), [each["id"] for each in articles], days, join_bags(batches))


def count_background(corpora: Corpora, counted: Array) -> Table:
    """From the articles for which `counted` is true."""
    rows = np.flatnonzero(counted)
    entries, name = corpora.bags.entries[rows], corpora.name[rows]
    _, corpus = np.unique(name, return_inverse=True)
    issues, issue = np.unique(corpora.day[rows] * len(NAMES) + corpus, return_inverse=True)
    presence = with_values(entries, np.ones(entries.nnz))
    days = document_counts(membership(issue, len(issues)) @ presence)
    listed = np.flatnonzero(days >= LEAST_DAYS)

    # One more column, which is empty, gives the row of the words that are not listed.
    entries = entries[:, listed]
    entries.resize(len(rows), len(listed) + 1)
    day_share = np.append(days[listed], 0) / len(issues)
    whole_texts, hard_news = entries[name != "headlines"], entries[np.isin(name, HARD_NEWS)]
    flags, articles = whole_texts.data, document_counts(whole_texts)

    def share(is_so: Array, usual: float) -> Array:
        having = np.bincount(whole_texts.indices, is_so, len(articles))
        return np.asarray((having + 2 * usual) / (articles + 2))

    traits = {
        "rarity": np.log(1.2 / (day_share + UNSEEN_SHARE)),
        "articles": articles + 1,
        "burstiness": burstiness(hard_news),
        "title_share": share(flags & IN_TITLE > 0, 0.15),
        "lead_share": share(is_leading(flags), 0.3),
        "repeat_share": share(flags & COUNT > 1, 0.3),
    }
    table = np.log([traits[trait] for trait in BACKGROUND_TRAITS]).T
    # Rounded, so that the file compresses.
    table = (table * 32).round().astype(np.float16) / 32
    return Table([corpora.bags.words[word] for word in listed], table)
