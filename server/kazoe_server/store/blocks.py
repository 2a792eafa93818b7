"""Articles with neighbouring keys, compressed together.

A block has three Zstandard frames, so that a headline can be read without the bodies around it.
Each frame has a checksum. There is no shared dictionary: it would keep pieces of removed articles.
"""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import orjson
import zstandard

from kazoe_server.store.arrays import Array
from kazoe_server.store.article import Article

BLOCK_CHARACTERS = 16_000
"""Twice as many would save a twentieth of the space, and double the time to read one article."""
_LEVEL = 1
"""The default, 3, saves a twentieth too, and takes half as long again."""
_CHARACTERS_OF_LABELS = 30
"""About as many as an id, a date and a source have."""

GAP = Article("", None, "", "", "", "")
"""Stands where an article was removed, so that the others keep their keys."""

UNREADABLE = (zstandard.ZstdError, MemoryError)
"""What reading a damaged block raises. A frame's header may claim any size."""

_LABELS = ("id", "date", "title", "source", "body_length")
DETAILS = ("url", "time", "fields")

ColumnValues = list[Any]
Frame = bytes | memoryview

_per_thread = threading.local()


class Block(NamedTuple):
    keys: range
    labels: Frame
    """JSON: a list for each of `_LABELS`."""
    details: Frame
    """JSON: a list for each of `DETAILS`. Empty if no article has any."""
    bodies: Frame
    """UTF-16, which for Japanese is smaller and quicker than UTF-8."""

    def columns(self, names: Sequence[str]) -> list[ColumnValues]:
        """By the names of an article's fields, and `body_length`."""
        columns: dict[str, ColumnValues] = {}
        if not set(names) <= set(DETAILS):
            columns.update(zip(_LABELS, _from_json(self.labels), strict=True))
        if self.details and not set(names).isdisjoint(DETAILS):
            columns.update(zip(DETAILS, _from_json(self.details), strict=True))
        if "body" in names:
            text = _decompressed(self.bodies).decode("utf-16-le")
            edges = accumulate(columns["body_length"], initial=0)
            columns["body"] = [text[start:end] for start, end in pairwise(edges)]
        return [columns.get(name) or [getattr(GAP, name)] * len(self.keys) for name in names]

    def articles(self) -> list[Article]:
        """With the gaps."""
        return list(map(Article, *self.columns(Article._fields)))

    def detached(self) -> "Block":
        """From the file that it lies in, so that it can be sent to another process."""
        return Block(self.keys, bytes(self.labels), bytes(self.details), bytes(self.bodies))

    def moved_to(self, first_key: int) -> "Block":
        return self._replace(keys=range(first_key, first_key + len(self.keys)))

    def has_room(self) -> bool:
        [titles, lengths] = self.columns(("title", "body_length"))
        return int(_sizes(titles, lengths).sum()) < BLOCK_CHARACTERS


class CompressedBatch(NamedTuple):
    """Articles that a job has made ready to store, with what it takes to tell that they are new."""

    ids: list[str]
    urls: list[str]
    undated: int
    blocks: list[Block]
    """With keys from 0."""

    @staticmethod
    def of(articles: Sequence[Article]) -> "CompressedBatch":
        return CompressedBatch(
            ids=[article.id for article in articles],
            urls=[article.url for article in articles],
            undated=[article.date for article in articles].count(None),
            blocks=list(blocks_of(articles, first_key=0)),
        )

    def articles(self) -> list[Article]:
        return [article for block in self.blocks for article in block.articles()]


class CompressedArticles(NamedTuple):
    """Articles on their way to a job in another process, which has the work of unpacking them."""

    keys: Array
    blocks: list[Block]
    keys_in_blocks: Array

    def columns(self, *names: str) -> list[ColumnValues]:
        return read_columns(partial(find_block, self.blocks), self.keys_in_blocks.tolist(), names)


def blocks_of(articles: Sequence[Article], first_key: int) -> Iterator[Block]:
    if not articles:
        return
    compress = zstandard.ZstdCompressor(_LEVEL, write_checksum=True).compress
    ids, dates, titles, bodies, sources, *details = zip(*articles, strict=True)
    lengths = list(map(len, bodies))
    ends, start = _sizes(titles, lengths).cumsum(), 0
    while start < len(articles):
        full = (ends[start - 1] if start else 0) + BLOCK_CHARACTERS
        end = min(int(ends.searchsorted(full)) + 1, len(articles))
        labels = [column[start:end] for column in (ids, dates, titles, sources, lengths)]
        own_details = [column[start:end] for column in details]
        yield Block(
            keys=range(first_key + start, first_key + end),
            labels=compress(orjson.dumps(labels)),
            details=compress(orjson.dumps(own_details)) if any(map(any, own_details)) else b"",
            bodies=compress("".join(bodies[start:end]).encode("utf-16-le")),
        )
        start = end


def read_columns(
    block_of: Callable[[int], Block], keys: Sequence[int], names: Sequence[str]
) -> list[ColumnValues]:
    """In the order of `keys`. Each block is decompressed once."""
    ascending = sorted(keys)
    columns: list[ColumnValues] = [[] for _name in names]
    for block, own_keys in by_block(block_of, ascending):
        is_whole = own_keys == list(block.keys)
        for column, values in zip(columns, block.columns(names), strict=True):
            column += values if is_whole else [values[key - block.keys.start] for key in own_keys]
    if ascending == keys:
        return columns
    ranks = np.searchsorted(ascending, keys).tolist()
    return [[column[rank] for rank in ranks] for column in columns]


def by_block(
    block_of: Callable[[int], Block], ascending_keys: list[int]
) -> Iterator[tuple[Block, list[int]]]:
    start = 0
    while start < len(ascending_keys):
        block = block_of(ascending_keys[start])
        end = bisect_left(ascending_keys, block.keys.stop, start + 1)
        yield block, ascending_keys[start:end]
        start = end


def find_block(blocks: Sequence[Block], key: int) -> Block:
    return blocks[bisect_left(blocks, key + 1, key=lambda block: block.keys.stop)]


def _sizes(titles: Sequence[str], body_lengths: list[int]) -> Array:
    return np.add(list(map(len, titles)), body_lengths) + _CHARACTERS_OF_LABELS


def _from_json(frame: Frame) -> Any:
    return orjson.loads(_decompressed(frame))


def _decompressed(frame: Frame) -> bytes:
    """Making a decompressor takes as long as a small frame, and threads cannot share one."""
    if not hasattr(_per_thread, "decompressor"):
        _per_thread.decompressor = zstandard.ZstdDecompressor()
    content: bytes = _per_thread.decompressor.decompress(frame)
    return content
