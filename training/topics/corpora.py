"""The corpora that the labels name, read into one table of nouns, and the background they give."""

import gzip
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.utils.extmath import randomized_svd

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.evidence import tf_idf
from kazoe_server.topics.features import background
from kazoe_server.topics.features.background import GENRE_SCALE, Background
from kazoe_server.topics.features.bags import Bags, join_bags, read_bags
from kazoe_server.topics.features.nouns import Kind
from kazoe_server.topics.features.vectors import document_counts, membership, with_values

NAMES = ("nhk", "wikinews", "headlines", "livedoor")
LEAST_DAYS = 3
"""A word that is used on fewer is left out of the background."""
GENRES = 48
LEAST_GENRE_DAYS = 8
GENRE_SAMPLING = {"nhk": 1, "wikinews": 1, "livedoor": 3}
"""Genres are found in one of so many articles. Bare headlines have too few words."""
_BATCH = 1000


class Corpora(NamedTuple):
    """Columns with a row an article."""

    name: Array
    """Of its corpus."""
    id: list[str]
    day: Array
    bags: Bags


class Table(NamedTuple):
    """The columns of a `Background`."""

    words: list[str]
    day_share: Array
    genres: Array

    def save(self) -> None:
        np.savez_compressed(
            background.PATH,
            words=np.frombuffer("\n".join(self.words).encode(), np.uint8),
            day_share=self.day_share.astype(np.float16),
            genres=self.genres,
        )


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
    words, kinds, entries = corpora.bags.take(rows)
    _, corpus = np.unique(corpora.name[rows], return_inverse=True)
    issues, issue = np.unique(corpora.day[rows] * len(NAMES) + corpus, return_inverse=True)
    presence = with_values(entries, np.ones(entries.nnz))
    days = document_counts(membership(issue, len(issues)) @ presence)
    listed = np.flatnonzero(days >= LEAST_DAYS)
    table = Table(
        [words[word] for word in listed],
        days[listed] / len(issues),
        np.zeros((len(listed), GENRES), np.int8),
    )

    # Genres are the main directions of the common nouns. Names would make a genre of an affair.
    step = np.array([GENRE_SAMPLING.get(name, len(rows) + 1) for name in corpora.name[rows]])
    sample = entries[np.flatnonzero(np.arange(1, len(rows) + 1) % step == 0)]
    is_generic = (days[listed] >= LEAST_GENRE_DAYS) & (kinds[listed] <= Kind.FOREIGN)
    vectors = tf_idf(sample[:, listed[is_generic]], Background(*table).rarity[:-1][is_generic])
    _, _, directions = randomized_svd(vectors, GENRES, n_iter=3, random_state=0)
    table.genres[is_generic] = np.round(directions.T * GENRE_SCALE)
    return table
