"""The files that hold the articles: each is a run of blocks, and is named for its first key.

Like every array file, a volume is never changed. An update writes it anew without the removed
articles, and the old file is deleted when nobody reads it.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, groupby

import numpy as np

from kazoe_server.store.arrays import Arrays, map_arrays
from kazoe_server.store.blocks import (
    GAP,
    UNREADABLE,
    Block,
    ColumnValues,
    blocks_of,
    find_block,
    read_columns,
)
from kazoe_server.store.checksums import ArrayFile
from kazoe_server.store.database import VOLUME_PREFIX, Store
from kazoe_server.store.files import damaged
from kazoe_server.store.spare import SPARE_PREFIX

VOLUME_BYTES = 8 << 20
_FRAMES_A_BLOCK = 3


def volume_name(first_key: int) -> str:
    return f"{VOLUME_PREFIX}{first_key}"


def spare_name(first_key: int) -> str:
    """Of a copy of the volume that has only the details, which the search index lacks."""
    return SPARE_PREFIX + volume_name(first_key)


def by_first_key(files: Iterable[ArrayFile]) -> dict[int, ArrayFile]:
    """Those that are volumes, in order."""
    volumes = (file for file in files if file.name.startswith(VOLUME_PREFIX))
    return dict(sorted((int(file.name.removeprefix(VOLUME_PREFIX)), file) for file in volumes))


class Volume:
    def __init__(self, arrays: Arrays) -> None:
        self._keys, self._offsets = arrays["keys"], arrays["offsets"]
        self._frames = arrays["frames"].data

    def __iter__(self) -> Iterator[Block]:
        return map(self._block, range(len(self._keys) - 1))

    def __reversed__(self) -> Iterator[Block]:
        return map(self._block, reversed(range(len(self._keys) - 1)))

    def block_of(self, key: int) -> Block:
        return self._block(int(self._keys.searchsorted(key, "right")) - 1)

    def _block(self, number: int) -> Block:
        first = _FRAMES_A_BLOCK * number
        labels, details, bodies, end = self._offsets[first : first + _FRAMES_A_BLOCK + 1].tolist()
        return Block(
            keys=range(*self._keys[number : number + 2].tolist()),
            labels=self._frames[labels:details],
            details=self._frames[details:bodies],
            bodies=self._frames[bodies:end],
        )


def _arrays_of(blocks: Sequence[Block]) -> Arrays:
    frames = [frame for block in blocks for frame in (block.labels, block.details, block.bodies)]
    return {
        "keys": np.array([blocks[0].keys.start, *(block.keys.stop for block in blocks)]),
        "offsets": np.cumsum([0, *map(len, frames)]),
        "frames": np.frombuffer(b"".join(frames), np.uint8),
    }


class Volumes:
    """Those of one generation. Each is mapped when it is first read."""

    def __init__(self, store: Store, files: Iterable[ArrayFile], verify: bool) -> None:
        self._store, self._files, self._verify = store, by_first_key(files), verify
        self._first_keys = list(self._files)
        self._mapped: dict[int, Volume] = {}

    def columns(self, keys: Sequence[int], names: Sequence[str]) -> list[ColumnValues]:
        try:
            return read_columns(self.block_of, keys, names)
        except UNREADABLE as error:
            raise damaged(self._store.folder, f"{VOLUME_PREFIX}*") from error

    def block_of(self, key: int) -> Block:
        return self._volume(self._first_key_of(key)).block_of(key)

    def newest_key(self) -> int:
        """Of an article that is there, or 0."""
        for first_key in reversed(self._first_keys):
            for block in reversed(self._volume(first_key)):
                [ids] = self.columns(list(block.keys), ("id",))
                if any(ids):
                    return max(compress(block.keys, ids))
        return 0

    def _first_key_of(self, key: int) -> int:
        return self._first_keys[bisect_right(self._first_keys, key) - 1]

    def _volume(self, first_key: int) -> Volume:
        if first_key not in self._mapped:
            arrays = map_arrays(self._store, self._files[first_key], self._verify)
            self._mapped[first_key] = Volume(arrays)
        return self._mapped[first_key]


class VolumeWriter(Volumes):
    """For an update. The last volume grows in memory, and removals wait until `finish`."""

    def __init__(
        self,
        store: Store,
        files: Iterable[ArrayFile],
        put: Callable[[str, Arrays], ArrayFile],
        drop: Callable[[str], None],
    ) -> None:
        super().__init__(store, files, verify=True)
        self._put, self._drop = put, drop
        self._unwritten: list[Block] = []
        self._removed: set[int] = set()

    def block_of(self, key: int) -> Block:
        if self._unwritten and key >= self._unwritten[0].keys.start:
            return find_block(self._unwritten, key)
        return super().block_of(key)

    def add(self, blocks: Sequence[Block], first_key: int) -> None:
        """Their keys count from 0. A lone one fills up the last: small blocks shrink badly."""
        if not self._unwritten and self._files:
            last = self._first_keys[-1]
            if self._files[last].size < VOLUME_BYTES:
                self._unwritten = list(self._volume(last))
        added = [block.moved_to(first_key + block.keys.start) for block in blocks]
        if self._unwritten and len(added) == 1 and self._unwritten[-1].has_room():
            reopened = self._unwritten.pop()
            added = list(blocks_of(reopened.articles() + added[0].articles(), reopened.keys.start))
        self._unwritten += added
        size = sum(
            len(each.labels) + len(each.details) + len(each.bodies) for each in self._unwritten
        )
        if size >= VOLUME_BYTES:
            self._flush()

    def remove(self, keys: Iterable[int]) -> None:
        self._removed.update(keys)

    def finish(self) -> None:
        self._flush()
        for first_key, _keys in groupby(sorted(self._removed), self._first_key_of):
            volume = self._volume(first_key)
            self.write([new for block in volume for new in self._without_removed(block)])

    def write(self, blocks: Sequence[Block]) -> None:
        """A volume and its spare, in place of any with that first key."""
        first_key = blocks[0].keys.start
        self._files[first_key] = self._put(volume_name(first_key), _arrays_of(blocks))
        self._first_keys = sorted(self._files)
        self._mapped.pop(first_key, None)
        if any(block.details for block in blocks):
            details = [block._replace(labels=b"", bodies=b"") for block in blocks]
            self._put(spare_name(first_key), _arrays_of(details))
        else:
            self._drop(spare_name(first_key))

    def _flush(self) -> None:
        if self._unwritten:
            self.write(self._unwritten)
            self._unwritten = []

    def _without_removed(self, block: Block) -> Iterable[Block]:
        if self._removed.isdisjoint(block.keys):
            return [block]
        keyed = zip(block.keys, block.articles(), strict=True)
        articles = [GAP if key in self._removed else article for key, article in keyed]
        return blocks_of(articles, block.keys.start)
