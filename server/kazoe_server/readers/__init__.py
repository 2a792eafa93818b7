"""Files, as users have them, to articles."""

from collections.abc import Callable, Iterator, Sequence

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_server.readers.convert import Conversion
from kazoe_server.readers.formats import read_records
from kazoe_server.readers.inputs import Input, Unpacker, damaged
from kazoe_server.readers.names import Naming
from kazoe_server.readers.records import (
    Entry,
    Irrelevant,
    Place,
    Problem,
    ReadOptions,
    Setting,
    Unreadable,
)
from kazoe_server.readers.source import STREAM_ERRORS, Source
from kazoe_server.store.article import Article, Delivery

_BATCH_ARTICLES = 4000
_BATCH_CHARACTERS = 4_000_000


class Reading:
    """The articles of some inputs, in batches of a bounded size."""

    def __init__(
        self, inputs: Sequence[Input], options: ReadOptions, report: Callable[[Problem], None]
    ) -> None:
        self._inputs, self._naming, self._report = inputs, Naming(options), report
        self._conversion = Conversion(self._naming)
        self._unpacker, self._finished_bytes = Unpacker(options.encoding), 0
        self.total_bytes = sum(each.size for each in inputs)
        self.settings: list[Setting] = []
        self.rejected = 0

    @property
    def done_bytes(self) -> int:
        return min(self._finished_bytes + self._unpacker.consumed, self.total_bytes)

    def summary(self) -> list[str]:
        """Lines that say which column became what, once the batches have been read."""
        return list(self._conversion.summary.lines())

    def batches(self) -> Iterator[list[Article | Delivery]]:
        batch: list[Article | Delivery] = []
        characters, converter = 0, self._conversion.converter
        latest_keys: list[str] = []
        convert = converter(())
        for name, source in self._files():
            try:
                for place, record in read_records(source, self._naming):
                    try:
                        if isinstance(record, dict):
                            if (keys := [*record]) != latest_keys:
                                convert, latest_keys = converter(tuple(keys)), keys
                            read = convert(record)
                        elif isinstance(record, Entry):
                            read = self._conversion.of_entry(record)
                        else:
                            raise record
                    except Unreadable as fault:
                        self._note(name, place, fault)
                        continue
                    if isinstance(read, Article):
                        article = read
                    elif isinstance(read, Delivery):
                        article = read.article
                    else:
                        self.settings.append(read)
                        continue
                    batch.append(read)
                    characters += len(article.body) + len(article.title)
                    if article.fields:
                        characters += sum(map(len, article.fields.values()))
                    if len(batch) == _BATCH_ARTICLES or characters > _BATCH_CHARACTERS:
                        yield batch
                        batch, characters = [], 0
            except Unreadable as fault:
                self._note(name, fault.place, fault)
            except STREAM_ERRORS as error:
                self._note(name, "", damaged(error))
        if unused := self._naming.unused_names():
            message = _("--map names {name}, which no file has. Nothing was changed.")
            raise KazoeError(message.format(name=unused[0]))
        yield batch

    def _files(self) -> Iterator[tuple[str, Source]]:
        for given in self._inputs:
            for name, source in self._unpacker.open(given):
                if isinstance(source, Unreadable):
                    self._note(name, source.place, source)
                else:
                    yield name, source
            self._finished_bytes += given.size
            self._unpacker = Unpacker(self._naming.options.encoding)

    def _note(self, file: str, place: Place, fault: Unreadable) -> None:
        is_rejection = not isinstance(fault, Irrelevant)
        self.rejected += is_rejection
        self._report(Problem(file, place, str(fault), is_rejection))
