"""Files, as users have them, to articles."""

from collections.abc import Callable, Iterator, Sequence

from kazoe_query.errors import KazoeError
from kazoe_server.readers.fields import Fields
from kazoe_server.readers.formats import read_records
from kazoe_server.readers.inputs import Input, Unpacker, damaged
from kazoe_server.readers.records import (
    Irrelevant,
    Place,
    Problem,
    ReadOptions,
    Records,
    Setting,
    Unreadable,
)
from kazoe_server.readers.source import STREAM_ERRORS
from kazoe_server.store.article import Article

_BATCH_ARTICLES = 4000
_BATCH_CHARACTERS = 4_000_000


class Reading:
    """The articles of some inputs, in batches of a bounded size."""

    def __init__(
        self, inputs: Sequence[Input], options: ReadOptions, report: Callable[[Problem], None]
    ) -> None:
        self._inputs, self._fields, self._report = inputs, Fields(options), report
        self._unpacker, self._finished_bytes = Unpacker(options.encoding), 0
        self.total_bytes = sum(each.size for each in inputs)
        self.settings: list[Setting] = []
        self.rejected = 0

    @property
    def done_bytes(self) -> int:
        return min(self._finished_bytes + self._unpacker.consumed, self.total_bytes)

    def batches(self) -> Iterator[list[Article]]:
        batch, characters, converter = [], 0, self._fields.converter
        for name, records in self._files():
            try:
                for place, record in records:
                    try:
                        if isinstance(record, Unreadable):
                            raise record
                        read = converter(tuple(record))(record)
                    except Unreadable as fault:
                        self._note(name, place, fault)
                        continue
                    if isinstance(read, Setting):
                        self.settings.append(read)
                        continue
                    batch.append(read)
                    characters += len(read.body) + len(read.title)
                    if len(batch) == _BATCH_ARTICLES or characters > _BATCH_CHARACTERS:
                        yield batch
                        batch, characters = [], 0
            except Unreadable as fault:
                self._note(name, fault.place, fault)
            except STREAM_ERRORS as error:
                self._note(name, "", damaged(error))
        if unused := self._fields.unused_names():
            raise KazoeError(f"--map names {unused[0]}, which no file has. Nothing was changed.")
        yield batch

    def _files(self) -> Iterator[tuple[str, Records]]:
        for given in self._inputs:
            for name, source in self._unpacker.open(given):
                if isinstance(source, Unreadable):
                    self._note(name, source.place, source)
                else:
                    yield name, read_records(source, self._fields)
            self._finished_bytes += given.size
            self._unpacker = Unpacker(self._fields.options.encoding)

    def _note(self, file: str, place: Place, fault: Unreadable) -> None:
        is_rejection = not isinstance(fault, Irrelevant)
        self.rejected += is_rejection
        self._report(Problem(file, place, str(fault), is_rejection))
