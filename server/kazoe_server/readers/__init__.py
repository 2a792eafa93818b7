"""Files, as users have them, to articles."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_server.readers.convert import Conversion
from kazoe_server.readers.formats import reader_of
from kazoe_server.readers.inputs import Input, Unpacker, damaged
from kazoe_server.readers.json_values import line_chunks, lines_in, read_lines, records_in
from kazoe_server.readers.names import Naming
from kazoe_server.readers.records import (
    Irrelevant,
    Locator,
    Problem,
    ReadOptions,
    Records,
    Setting,
    Unreadable,
)
from kazoe_server.readers.source import STREAM_ERRORS, Source
from kazoe_server.readers.summary import Summary
from kazoe_server.store.article import Article, Batch, Delivery
from kazoe_server.store.blocks import CompressedBatch

_BATCH_ARTICLES = 4000
_BATCH_CHARACTERS = 4_000_000
_CHUNKS_BEFORE_WORKERS = 4
"""Of one file. A smaller one is read sooner than workers start."""

InParallel = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""Like `map`, on all cores."""


class Reading:
    """The articles of some inputs, in batches of a bounded size."""

    def __init__(
        self,
        inputs: Sequence[Input],
        options: ReadOptions,
        report: Callable[[Problem], None],
        in_parallel: InParallel | None = None,
    ) -> None:
        self._inputs, self._naming, self._report = inputs, Naming(options), report
        self._in_parallel = in_parallel
        self._conversion = Conversion(self._naming)
        self._unpacker, self._finished_bytes = Unpacker(options.encoding), 0
        self._batch: list[Article | Delivery] = []
        self._characters = 0
        self.total_bytes = sum(each.size for each in inputs)
        self.settings: list[Setting] = []
        self.rejected = 0

    @property
    def done_bytes(self) -> int:
        return min(self._finished_bytes + self._unpacker.consumed, self.total_bytes)

    def summary(self) -> list[str]:
        """Lines that say which column became what, once the batches have been read."""
        return list(self._conversion.summary.lines())

    def batches(self) -> Iterator[Batch | CompressedBatch]:
        """Only the last can be empty."""
        for name, source in self._files():
            try:
                read = reader_of(source, self._naming)
                if read is read_lines and self._in_parallel:
                    yield from self._read_in_parallel(name, source, self._in_parallel)
                else:
                    yield from self._collect(name, read(source, self._naming))
            except Unreadable as fault:
                self._note(name, fault.place, fault)
            except STREAM_ERRORS as error:
                self._note(name, "", damaged(error))
        if unused := self._naming.unused_names():
            message = _("--map names {name}, which no file has. Nothing was changed.")
            raise KazoeError(message.format(name=unused[0]))
        yield self._take_batch()

    def _files(self) -> Iterator[tuple[str, Source]]:
        for given in self._inputs:
            for name, source in self._unpacker.open(given):
                if isinstance(source, Unreadable):
                    self._note(name, source.place, source)
                else:
                    yield name, source
            self._finished_bytes += given.size
            self._unpacker = Unpacker(self._naming.options.encoding)

    def _collect(self, file: str, records: Records) -> Iterator[Batch]:
        for place, read in self._conversion.convert(records):
            if isinstance(read, Unreadable):
                self._note(file, place, read)
            elif isinstance(read, Setting):
                self.settings.append(read)
            else:
                self._batch.append(read)
                article = read.article if isinstance(read, Delivery) else read
                self._characters += len(article.body) + len(article.title)
                if article.fields:
                    self._characters += sum(map(len, article.fields.values()))
                if len(self._batch) == _BATCH_ARTICLES or self._characters > _BATCH_CHARACTERS:
                    yield self._take_batch()

    def _take_batch(self) -> Batch:
        batch, self._batch, self._characters = self._batch, [], 0
        return batch

    def _read_in_parallel(
        self, file: str, source: Source, in_parallel: InParallel
    ) -> Iterator[Batch | CompressedBatch]:
        """JSON Lines. A chunk that holds anything but plain articles is read here, in its turn."""
        job = partial(_read_chunk, self._naming.options)
        lines_before = 0
        for chunk, done in _with_results(line_chunks(source), job, in_parallel):
            if done:
                self._conversion.summary.add(done.summary)
                self._naming.found |= done.found_names
                yield from filter(None, (self._take_batch(), done.batch))
                lines_before += len(done.batch.ids)
            else:
                lines = lines_in(chunk)
                records = records_in(lines, lines_before, self._naming, source.undecodable)
                yield from self._collect(file, records)
                lines_before += len(lines)

    def _note(self, file: str, place: Locator, fault: Unreadable) -> None:
        is_rejection = not isinstance(fault, Irrelevant)
        self.rejected += is_rejection
        self._report(Problem(file, place, str(fault), is_rejection))


class _ReadChunk(NamedTuple):
    batch: CompressedBatch
    summary: Summary
    found_names: set[str]


def _read_chunk(options: ReadOptions, chunk: bytes) -> _ReadChunk | None:
    """None unless each line is one plain article."""
    conversion, lines = Conversion(Naming(options)), lines_in(chunk)
    articles: list[Article] = []
    for line, read in conversion.convert(records_in(lines, 0, conversion.naming, lambda: None)):
        if type(read) is not Article or line != len(articles) + 1:
            return None
        articles.append(read)
    if not articles or len(articles) != len(lines):
        return None
    return _ReadChunk(CompressedBatch.of(articles), conversion.summary, conversion.naming.found)


def _with_results(
    chunks: Iterator[bytes], job: Callable[[bytes], _ReadChunk | None], in_parallel: InParallel
) -> Iterator[tuple[bytes, _ReadChunk | None]]:
    """If the file is damaged, that is raised after the chunks that come before the damage."""
    for _number, chunk in zip(range(_CHUNKS_BEFORE_WORKERS), chunks, strict=False):
        yield chunk, None
    sent: deque[bytes] = deque()
    faults: list[Exception] = []

    def work() -> Iterator[bytes]:
        try:
            for chunk in chunks:
                sent.append(chunk)
                yield chunk
        except Exception as fault:
            faults.append(fault)

    for done in in_parallel(job, work()):
        yield sent.popleft(), done
    if faults:
        raise faults[0]
