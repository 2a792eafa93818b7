"""`kazoe query`: answer and exit.

It must start fast, so rich is imported only for a table or an error.
"""

import argparse
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from kazoe import Corpus, KazoeError, QueryError, ServerUnavailable, connect
from kazoe.cli import ANSWERED, exit_status
from kazoe.cli.query_file import QueryLine, read_query_file
from kazoe.conversation.requests import in_typed_line, understood
from kazoe.conversation.script import Script
from kazoe.export import FORMATS, Heading, export
from kazoe.export.records import CsvWriter, as_json, write_jsonl
from kazoe.render.answer import Answer
from kazoe.render.text import printable
from kazoe.render.waiting import Waiting
from kazoe.render.wording import DEMO_NOTE
from kazoe_query.language import _
from kazoe_query.parser import parse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query",
        nargs="*",
        metavar="QUERY",
        help=_("a query, a question, run NAME for a saved one, or - to read one a line from stdin"),
    )
    parser.add_argument("--file", type=Path, help=_("read a query a line from this file"))
    parser.add_argument(
        "--format",
        choices=("table", "jsonl", "csv"),
        help=_("table (the default) is for people; jsonl and csv print every row and nothing else"),
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help=_("write a file instead: {extensions}").format(extensions=" ".join(FORMATS)),
    )
    parser.add_argument("--title", default="", help=_("the title of the chart or page of --out"))
    parser.set_defaults(refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    is_batch = arguments.file is not None or arguments.query == ["-"]
    _check_usage(arguments, is_batch)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = "utf-8" if arguments.format in ("jsonl", "csv") else None
        sys.stdout.reconfigure(encoding=encoding, errors="replace", write_through=False)
    text = " ".join(arguments.query).strip()
    parts = read_query_file(arguments.file) if is_batch else iter([QueryLine(0, text)])
    with ExitStack() as stack:
        asker = _Asker(arguments, stack)
        if arguments.out:
            return _write_file(asker, parts, arguments.out, arguments.title)
        return _print_all(asker, parts, arguments.format or "table")


class _Asker:
    """Connects for the first query that parses, so that a bad one never starts a server."""

    def __init__(self, arguments: argparse.Namespace, stack: ExitStack) -> None:
        self._arguments, self._stack = arguments, stack
        self._waiting = Waiting(sys.stderr)
        self._line, self._query = QueryLine(0, ""), ""
        self.script = Script()
        self.corpus: Corpus | None = None

    def begin(self, line: QueryLine) -> None:
        self._line, self._query = line, line.text

    def ask(self) -> Answer:
        self._query = self._line.text and self.script.query_for(self._line.text)
        query, notes = parse(self._query), []
        with self._waiting:
            if self.corpus is None:
                self.corpus = self._stack.enter_context(self._connect())
                notes = [_(DEMO_NOTE)] if self.corpus.info["corpus"].get("demo") else []
            rows = self.corpus.query(query.text)
        answer = Answer.of(query, rows, self.corpus)._replace(notes=[*rows.notes, *notes])
        self.script.note(answer)
        return answer

    def report(self, error: KazoeError) -> int:
        """Tell what went wrong with the present line, and return the exit status."""
        from kazoe.render.errors import error_lines
        from kazoe.render.screen import Screen

        text, number = "", 0
        if isinstance(error, QueryError):
            error, text = in_typed_line(error, self._query, self._line.text)
            number = self._line.number
        sys.stdout.flush()
        screen = Screen(sys.stderr)
        screen.write(error_lines(screen, error, text, number))
        return exit_status(error)

    def _connect(self) -> Corpus:
        where = self._arguments.connect or self._arguments.corpus
        return connect(where, key=self._arguments.key, on_wait=self._waiting.tell)


def _check_usage(arguments: argparse.Namespace, is_batch: bool) -> None:
    if bool(arguments.query) == (arguments.file is not None):
        arguments.refuse(_("give one query, or - or --file for a query a line"))
    if not arguments.out:
        if arguments.title:
            arguments.refuse(_("--title goes with --out"))
        return
    extension = arguments.out.suffix.lower()
    if extension not in FORMATS:
        message = _("--out takes a file that ends in one of {extensions}")
        arguments.refuse(message.format(extensions=", ".join(FORMATS)))
    if arguments.format not in (None, extension[1:]):
        arguments.refuse(_("--out takes its format from the extension, which --format contradicts"))
    if is_batch and not FORMATS[extension].joins_results:
        message = _("a {extension} file holds the chart of one query; .html holds several")
        arguments.refuse(message.format(extension=extension))


def _print_all(asker: _Asker, parts: Iterator[QueryLine | Heading], form: str) -> int:
    status, write = ANSWERED, _writer(form)
    for line in (part for part in parts if isinstance(part, QueryLine)):
        asker.begin(line)
        try:
            if form != "table" or not _answer_own_word(line.text, asker.script):
                write(asker.ask(), line.text)
            sys.stdout.flush()
        except EOFError:
            break
        except KazoeError as error:
            status = max(status, asker.report(error))
            is_serving = asker.corpus is not None and not isinstance(error, ServerUnavailable)
            if not (is_serving or isinstance(error, QueryError)):
                break
    return status


def _answer_own_word(text: str, script: Script) -> bool:
    """Those of the REPL's words that need no screen to go back to. Raises `EOFError` to quit."""
    action, argument, _guess = understood(text, script.last_query)
    if action == "quit":
        raise EOFError
    if action not in ("help", "saved", "save", "forget"):
        return False
    from kazoe.conversation import saved
    from kazoe.render.screen import Screen
    from kazoe.repl import help

    screen = Screen(sys.stdout)
    if action == "help":
        blocks = help.help_page(screen, argument)
    elif action == "saved":
        blocks = help.saved_list(screen, saved.saved_queries())
    else:
        done = (
            saved.save(argument, script.last_query) if action == "save" else saved.forget(argument)
        )
        blocks = iter([screen.paragraph(done)])
    for block in blocks:
        screen.write(block)
    return True


def _writer(form: str) -> Callable[[Answer, str], None]:
    """Of an answer, and the line that asked for it."""
    csv = CsvWriter(sys.stdout, "\n")

    def write(answer: Answer, typed: str) -> None:
        if form == "table":
            from kazoe.cli.printing import print_whole

            print_whole(answer, typed)
            return
        _print_remarks(answer)
        if form == "csv":
            csv.write(answer)
        else:
            write_jsonl([answer], sys.stdout)

    return write


def _write_file(asker: _Asker, parts: Iterator[QueryLine | Heading], path: Path, title: str) -> int:
    """A person at a terminal is told in words, and a script in the lines that it looks for."""
    from kazoe.cli.printing import print_reading, print_written

    is_watched = sys.stderr.isatty()

    def answered() -> Iterator[Answer | Heading]:
        for part in parts:
            if isinstance(part, Heading):
                yield part
            else:
                asker.begin(part)
                answer = asker.ask()
                if is_watched:
                    print_reading(answer, part.text)
                else:
                    _print_remarks(answer)
                yield answer

    try:
        written = export(answered(), path, title)
    except KazoeError as error:
        return asker.report(error)
    if is_watched:
        print_written(path, written)
    else:
        _print_notes(written.notes)
    return ANSWERED


def _print_remarks(answer: Answer) -> None:
    """Scripts look for these two prefixes, so they are the same in every language."""
    _print_notes(answer.notes)
    if any(answer.meta.values()):
        print(f"meta: {as_json(answer.meta)}", file=sys.stderr)


def _print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        print(f"note: {printable(note)}", file=sys.stderr)
