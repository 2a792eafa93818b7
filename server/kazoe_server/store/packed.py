"""Many articles on their way to a job in another process, with no object for each."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from typing import NamedTuple

import orjson

from kazoe_server.store.arrays import Array
from kazoe_server.store.blocks import Block, find_block, read_columns
from kazoe_server.text.symbols import PACKED_END

_END = PACKED_END.decode(errors="surrogateescape")


class PackedArticles(NamedTuple):
    """Columns in UTF-8. A value ends with `PACKED_END`, which UTF-8 never holds."""

    keys: Array
    ids: bytes
    dates: bytes
    times: bytes
    sources: bytes
    fields: bytes
    """Each a JSON object, or nothing."""
    titles_and_bodies: bytes


class CompressedArticles(NamedTuple):
    """Quick to make and to send: the work of unpacking them falls to the job."""

    keys: Array
    blocks: list[Block]
    keys_in_blocks: Array

    def packed(self) -> PackedArticles:
        read = partial(read_columns, partial(find_block, self.blocks), self.keys_in_blocks.tolist())
        # In two steps, as holding all the strings at once would be the peak of a build's memory.
        texts = _packed(chain.from_iterable(zip(*read(("title", "body")), strict=True)))
        ids, dates, times, sources, fields = read(("id", "date", "time", "source", "fields"))
        return PackedArticles(
            keys=self.keys,
            ids=_packed(ids),
            dates=_packed(date or "" for date in dates),
            times=_packed(times),
            sources=_packed(sources),
            fields=_packed(orjson.dumps(each).decode() if each else "" for each in fields),
            titles_and_bodies=texts,
        )


def _packed(values: Iterable[str]) -> bytes:
    return _END.join([*values, ""]).encode(errors="surrogateescape")
