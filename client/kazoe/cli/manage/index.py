"""`kazoe index`: add files and folders to the corpus."""

import argparse
import gc
import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import get_args

from kazoe.cli import ANSWERED, FAILED
from kazoe.cli.manage.console import progress_bars, say, say_waiting, unicode_text
from kazoe.location import corpus_to_write
from kazoe.render.wording import counted
from kazoe_server.indexing.admit import Counts, admit
from kazoe_server.indexing.build import build
from kazoe_server.indexing.runners import Progress, jobs_for
from kazoe_server.indexing.words import change_words
from kazoe_server.readers import Reading
from kazoe_server.readers.inputs import find_inputs
from kazoe_server.readers.records import Problem, ReadOptions
from kazoe_server.readers.source import codec_name
from kazoe_server.store.article import COLUMNS, Article, Delivery
from kazoe_server.store.corrections import Correction
from kazoe_server.store.database import Store
from kazoe_server.store.migrations import current_value
from kazoe_server.store.update import updating
from kazoe_server.text.dates import Order

_PROBLEMS_ON_A_TERMINAL = 20
_MAPPED = (*COLUMNS, "time")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("paths", nargs="+", metavar="PATH", help="a file, folder or glob; - is standard input")
    option(
        "--map",
        action="extend",
        type=_field_names,
        default=[],
        metavar="FIELD=NAME",
        help=f"what the files call a field ({', '.join(_MAPPED)}); FIELD= leaves it out",
    )
    option("--element", metavar="NAME", help="the XML element of an article (default: detected)")
    option("--encoding", type=_encoding, help="of the files (default: detected)")
    option("--date-order", choices=get_args(Order), help="how to read 01/02/2024 and 06/01/16")
    option(
        "--source",
        type=unicode_text,
        default="",
        metavar="NAME",
        help="for articles that name no source",
    )
    option("--replace", action="store_true", help="let any known id replace its article")
    option("--only", choices=["search"], help="leave out topics and graphs")
    option("--scheduler", metavar="ADDRESS", help="run the heavy work on this Dask cluster")


def run(arguments: argparse.Namespace) -> int:
    gc.set_threshold(100_000)  # millions of records pass, and none is in a cycle
    folder = corpus_to_write(arguments.corpus)
    options = ReadOptions(
        dict(arguments.map),
        arguments.encoding,
        arguments.date_order,
        arguments.source,
        arguments.element,
    )
    reading = Reading(find_inputs(arguments.paths), options, _Reporter())
    with progress_bars() as progress:
        batches = _shown(reading, progress)
        first = next(batches)
        # An empty corpus is not made: it would take the demo's place.
        if not first and not reading.settings:
            say("No articles were found.")
            print(_summary(Counts(), reading.rejected))
            return FAILED if reading.rejected or not Store(folder).database.exists() else ANSWERED
        with (
            jobs_for(progress, arguments.scheduler) as jobs,
            updating(folder, say_waiting) as update,
        ):
            counts = admit(update, chain([first], batches), arguments.replace)
            change_words(update, [key for kind, key, _ in reading.settings if kind == "word"])
            build(update, jobs, only_search=arguments.only == "search")
            update.put_corrections(
                [
                    Correction(kind, key, current_value(kind, value))
                    for kind, key, value in reading.settings
                    if kind != "word"
                ]
            )
    print(_summary(counts, reading.rejected))
    if update.generation == 1 and not arguments.corpus:
        say(f"The corpus is in {folder}. Open it with: kazoe")
    if reading.settings:
        print(f"Corrections, aliases and words from the dump: {len(reading.settings):,}.")
    return FAILED if reading.rejected else ANSWERED


def _shown(reading: Reading, progress: Progress) -> Iterator[Sequence[Article | Delivery]]:
    for batch in reading.batches():
        progress("Reading", reading.done_bytes, reading.total_bytes)
        yield batch


def _summary(counts: Counts, rejected: int) -> str:
    summary = (
        f"{counts.added:,} added, {counts.replaced:,} replaced, "
        f"{counts.unchanged:,} unchanged, {rejected:,} rejected."
    )
    if counts.undated:
        summary += (
            f"\n{counted(counts.undated, 'article')} came without a date, and will be on no "
            "timeline. If the files have one, name it with --map date=NAME."
        )
    if counts.renamed:
        summary += (
            f"\n{counted(counts.renamed, 'article')} got a derived id, because a different article "
            "has the file's own. To overwrite those instead, index again with --replace."
        )
    return summary


class _Reporter:
    """A terminal gets the first problems, and a log gets them all."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, problem: Problem) -> None:
        self.count += 1
        if self.count <= _PROBLEMS_ON_A_TERMINAL or not sys.stderr.isatty():
            say(problem)
        elif self.count == _PROBLEMS_ON_A_TERMINAL + 1:
            say("There are more. For the whole list, add: 2> problems.txt")


def _field_names(text: str) -> list[tuple[str, str]]:
    pairs = []
    for pair in text.replace("＝", "=").split(","):
        field, equals, name = (part.strip() for part in pair.partition("="))
        if field not in _MAPPED:
            field, name = name, field
        if not equals or field not in _MAPPED:
            fields = ", ".join(_MAPPED)
            raise argparse.ArgumentTypeError(f"write FIELD=NAME, with a FIELD out of {fields}")
        pairs.append((field, name))
    return pairs


def _encoding(name: str) -> str:
    try:
        return codec_name(name)
    except LookupError:
        message = f"{name} is not known. Try utf-8, utf-16, cp932, euc-jp or iso-2022-jp"
        raise argparse.ArgumentTypeError(message) from None
