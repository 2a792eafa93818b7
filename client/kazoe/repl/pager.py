"""A view, a screen at a time."""

from collections.abc import Iterator

from kazoe.render.lines import LineBlock
from kazoe.render.screen import Screen


class Pager:
    def __init__(self, screen: Screen, blocks: Iterator[LineBlock]) -> None:
        self._screen, self._blocks = screen, blocks
        self.last_number = len(screen.links or ())
        """Of the rows that have been shown. The next block has its numbers already."""
        self._next: LineBlock | None = next(blocks, None)
        self.is_empty = self._next is None

    @property
    def has_more(self) -> bool:
        return self._next is not None

    def show(self, room: int) -> None:
        """As many blocks as fit in `room` lines, and at least one, each as soon as it arrives."""
        whole_room = room
        while self._next is not None:
            block, self._next = self._next, None  # an interrupted view has no more
            self._screen.write(block)
            room -= len(block)
            self.last_number = len(self._screen.links or ())
            self._next = next(self._blocks, None)
            if self._next is not None and len(self._next) > room:
                # A block is parted only if the screen would otherwise stay mostly empty.
                if room > whole_room * 2 // 3:
                    self._screen.write(self._next[:room])
                    self._next, self.last_number = self._next[room:], len(self._screen.links or ())
                return
