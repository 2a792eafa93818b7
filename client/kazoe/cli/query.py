"""`kazoe query`: answer and exit.

It must start fast, so rich is imported only for a table or an error.
"""

import argparse
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from kazoe import Corpus, KazoeError, QueryError, ServerUnavailable, connect
from kazoe.cli import ANSWERED, exit_status
from kazoe.export import FORMATS, export
from kazoe.export.records import CsvWriter, as_json, write_jsonl
from kazoe.render.answer import Answer
from kazoe.render.text import printable
from kazoe.render.waiting import Waiting
from kazoe.render.wording import DEMO_NOTE
from kazoe_query.lexer import COMMENT_MARKS
from kazoe_query.parser import parse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="*", metavar="QUERY", help="the query, or - to read one a line from stdin"
    )
    parser.add_argument("--file", type=Path, help="read a query a line from this file")
    parser.add_argument(
        "--format",
        choices=("table", "jsonl", "csv"),
        help="table (the default) is for people; jsonl and csv print every row and nothing else",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help=f"write a file instead: {' '.join(FORMATS)}"
    )
    parser.set_defaults(refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    is_batch = arguments.file is not None or arguments.query == ["-"]
    _check_usage(arguments, is_batch)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = "utf-8" if arguments.format in ("jsonl", "csv") else None
        sys.stdout.reconfigure(encoding=encoding, errors="replace", write_through=False)
    queries = _lines(arguments.file) if is_batch else iter([(0, " ".join(arguments.query))])
    with ExitStack() as stack:
        asker = _Asker(arguments, stack)
        if arguments.out:
            return _write_file(asker, queries, arguments.out)
        status, write = ANSWERED, _writer(arguments.format or "table")
        for number, text in queries:
            try:
                write(asker.ask(text))
                sys.stdout.flush()
            except KazoeError as error:
                status = max(status, _report(error, number, text))
                is_serving = asker.corpus is not None and not isinstance(error, ServerUnavailable)
                if not (is_serving or isinstance(error, QueryError)):
                    break
        return status


class _Asker:
    """Connects for the first query that parses, so that a bad one never starts a server."""

    def __init__(self, arguments: argparse.Namespace, stack: ExitStack) -> None:
        self._arguments, self._stack = arguments, stack
        self._waiting = Waiting(sys.stderr)
        self.corpus: Corpus | None = None

    def ask(self, text: str) -> Answer:
        query, notes = parse(text), []
        with self._waiting:
            if self.corpus is None:
                self.corpus = self._stack.enter_context(self._connect())
                notes = [DEMO_NOTE] if self.corpus.info["corpus"].get("demo") else []
            rows = self.corpus.query(text)
        return Answer.of(query, rows, self.corpus)._replace(notes=[*rows.notes, *notes])

    def _connect(self) -> Corpus:
        where = self._arguments.connect or self._arguments.corpus
        return connect(where, key=self._arguments.key, on_wait=self._waiting.tell)


def _check_usage(arguments: argparse.Namespace, is_batch: bool) -> None:
    if bool(arguments.query) == (arguments.file is not None):
        arguments.refuse("give one query, or - or --file for a query a line")
    if arguments.out:
        found = FORMATS.get(arguments.out.suffix.lower())
        if found is None:
            arguments.refuse(f"--out takes a file that ends in one of {', '.join(FORMATS)}")
        elif arguments.format not in (None, arguments.out.suffix.lower()[1:]):
            arguments.refuse(
                "--out takes its format from the extension, which --format contradicts"
            )
        elif is_batch and not found.joins_results:
            arguments.refuse(f"a {arguments.out.suffix} file holds the chart of one query")


def _lines(path: Path | None) -> Iterator[tuple[int, str]]:
    """Numbered, without blank lines and # comments."""
    with path.open("rb") if path and str(path) != "-" else sys.stdin.buffer as file:
        for number, line in enumerate(file, start=1):
            try:
                text = line.decode("utf-8-sig").strip()
            except UnicodeDecodeError:
                raise KazoeError(
                    f"Line {number} is not UTF-8. Save the queries as UTF-8."
                ) from None
            if text and not text.startswith(COMMENT_MARKS):
                yield number, text


def _writer(form: str) -> Callable[[Answer], None]:
    if form == "table":
        from kazoe.render.printing import print_whole

        return print_whole
    csv = CsvWriter(sys.stdout, "\n")

    def write(answer: Answer) -> None:
        _print_remarks(answer)
        if form == "csv":
            csv.write(answer)
        else:
            write_jsonl([answer], sys.stdout)

    return write


def _write_file(asker: _Asker, queries: Iterator[tuple[int, str]], path: Path) -> int:
    place = (0, "")

    def answers() -> Iterator[Answer]:
        nonlocal place
        for place in queries:
            _print_remarks(answer := asker.ask(place[1]))
            yield answer

    try:
        export(answers(), path)
    except KazoeError as error:
        return _report(error, *place)
    return ANSWERED


def _print_remarks(answer: Answer) -> None:
    for note in answer.notes:
        print(f"note: {printable(note)}", file=sys.stderr)
    if any(answer.meta.values()):
        print(f"meta: {as_json(answer.meta)}", file=sys.stderr)


def _report(error: KazoeError, line_number: int, query: str) -> int:
    from kazoe.render.errors import error_lines
    from kazoe.render.screen import Screen

    sys.stdout.flush()
    screen = Screen(sys.stderr)
    place = f"line {line_number}: " if line_number and isinstance(error, QueryError) else ""
    screen.write(error_lines(screen, error, query, place))
    return exit_status(error)
