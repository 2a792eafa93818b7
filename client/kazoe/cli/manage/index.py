"""`kazoe index`: add files and folders to the corpus."""

import argparse
import gc
import shlex
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import get_args

from kazoe.cli import ANSWERED, FAILED
from kazoe.cli.manage.console import (
    delete_removed_text,
    progress_bars,
    say,
    say_waiting,
    unicode_text,
)
from kazoe.location import corpus_to_write
from kazoe.render.text import printable
from kazoe_query.language import _, ngettext
from kazoe_server.indexing.admit import Admission, Outcomes
from kazoe_server.indexing.build import build, catch_up, is_far_behind
from kazoe_server.indexing.dump import restore_settings
from kazoe_server.indexing.runners import Progress, Runner, jobs_for
from kazoe_server.readers import Reading
from kazoe_server.readers.decoding import codec_name
from kazoe_server.readers.inputs import find_inputs
from kazoe_server.readers.names import ROLES
from kazoe_server.readers.records import Problem, ReadOptions
from kazoe_server.store.article import Batch
from kazoe_server.store.blocks import CompressedBatch
from kazoe_server.store.database import Store
from kazoe_server.store.update import Update, updating
from kazoe_server.text.dates import Order

_PROBLEMS_ON_A_TERMINAL = 20
_MAPPED = (*ROLES, "fields")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option(
        "paths", nargs="+", metavar="PATH", help=_("a file, folder or glob; - is standard input")
    )
    mapping = _("what the files call a field ({fields}); FIELD= leaves it out")
    option(
        "--map",
        action="extend",
        type=_field_names,
        default=[],
        metavar="FIELD=NAME",
        help=mapping.format(fields=", ".join(_MAPPED)),
    )
    option(
        "--element",
        metavar="NAME",
        help=_("the XML element of an article, or of a web page's text"),
    )
    option("--encoding", type=_encoding, help=_("of the files (default: detected)"))
    option("--date-order", choices=get_args(Order), help=_("how to read 01/02/2024 and 06/01/16"))
    option(
        "--source",
        type=unicode_text,
        default="",
        metavar="NAME",
        help=_("for articles that name no source"),
    )
    option("--replace", action="store_true", help=_("let any known id replace its article"))
    option("--restore", action="store_true", help=_("bring back articles that were removed"))
    option("--only", choices=["search"], help=_("leave out topics and figures"))
    option("--scheduler", metavar="ADDRESS", help=_("run the heavy work on this Dask cluster"))


def run(arguments: argparse.Namespace) -> int:
    gc.set_threshold(100_000)  # millions of records pass, and none is in a cycle
    folder = corpus_to_write(arguments.corpus)
    options = ReadOptions(
        names=dict(arguments.map),
        encoding=arguments.encoding,
        date_order=arguments.date_order,
        source=arguments.source,
        element=arguments.element,
    )
    inputs, only_search = find_inputs(arguments.paths), arguments.only == "search"
    with progress_bars() as progress, jobs_for(progress, arguments.scheduler) as jobs:
        reading = Reading(inputs, options, _Reporter(), jobs.in_parallel)
        batches = _shown(reading, progress)
        first = next(batches)
        # An empty corpus is not made: it would take the demo's place.
        if not first and not reading.settings:
            say(_("No articles were found."))
            _print(_summary(Outcomes(), reading))
            return FAILED if reading.rejected or not Store(folder).database.exists() else ANSWERED
        with updating(folder, say_waiting) as update:
            counts = _admit(update, reading, chain([first], batches), arguments)
            must_catch_up = not only_search and is_far_behind(update)
            build(update, jobs, only_search or must_catch_up)
        if must_catch_up:
            _catch_up(folder, jobs)
    delete_removed_text(folder)
    _print(_summary(counts, reading))
    if update.generation == 1 and not arguments.corpus:
        say(_("The corpus is in {folder}. Open it with: kazoe").format(folder=folder))
    if counts.added and not arguments.only:
        option = f" --corpus {shlex.quote(str(arguments.corpus))}" if arguments.corpus else ""
        _print([_("See what is new with: {command}").format(command=f"kazoe query{option} brief")])
    return FAILED if reading.rejected else ANSWERED


def _catch_up(folder: Path, jobs: Runner) -> None:
    delete_removed_text(folder)
    if sys.stderr.isatty():
        say(_("The articles can be searched now. Words, topics and figures follow."))
    try:
        catch_up(folder, jobs, say_waiting)
    except BaseException:
        say(_("The articles are in, and can be searched. To build the rest, run this again."))
        raise


def _admit(
    update: Update,
    reading: Reading,
    batches: Iterable[Batch | CompressedBatch],
    arguments: argparse.Namespace,
) -> Outcomes:
    """A dump's other lines stand ahead of its articles, and so take effect ahead of them."""
    admission, restored = Admission(update, arguments.replace, arguments.restore), 0
    for batch in batches:
        if settings := reading.settings[restored:]:
            restore_settings(update, admission, settings)
            restored += len(settings)
        admission.take(batch)
    return admission.counts


def _shown(reading: Reading, progress: Progress) -> Iterator[Batch | CompressedBatch]:
    for batch in reading.batches():
        progress(_("Reading"), reading.done_bytes, reading.total_bytes)
        yield batch


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))


def _summary(counts: Outcomes, reading: Reading) -> Iterator[str]:
    yield _(
        "{added:,} added, {replaced:,} replaced, {unchanged:,} unchanged, {rejected:,} rejected."
    ).format(rejected=reading.rejected, **vars(counts))
    yield from (remark.format(count=count) for count, remark in _remarks(counts) if count)
    yield from reading.summary()
    if reading.settings:
        message = _("Corrections, words and other records from the dump: {count:,}.")
        yield message.format(count=len(reading.settings))


def _remarks(counts: Outcomes) -> Iterator[tuple[int, str]]:
    yield counts.undated, ngettext(
        "{count:,} article came without a date, and will be on no timeline. "
        "If the files have one, name it with --map date=NAME.",
        "{count:,} articles came without a date, and will be on no timeline. "
        "If the files have one, name it with --map date=NAME.",
        counts.undated,
    )  # fmt: skip
    yield counts.renamed, ngettext(
        "{count:,} article got a derived id, because a different article has the file's own. "
        "Both are kept. To overwrite instead, index again with --replace.",
        "{count:,} articles got a derived id, because different articles have the file's own. "
        "All are kept. To overwrite instead, index again with --replace.",
        counts.renamed,
    )  # fmt: skip
    yield counts.withdrawn, ngettext(
        "{count:,} article was cancelled by its provider, and is withdrawn.",
        "{count:,} articles were cancelled by their provider, and are withdrawn.",
        counts.withdrawn,
    )  # fmt: skip
    yield counts.removed_before, ngettext(
        "{count:,} article was left out, as you have removed it. To bring it back, add --restore.",
        "{count:,} articles were left out, as you have removed them. "
        "To bring them back, add --restore.",
        counts.removed_before,
    )  # fmt: skip
    yield counts.outdated, ngettext(
        "{count:,} article is an earlier version, and was passed over.",
        "{count:,} articles are earlier versions, and were passed over.",
        counts.outdated,
    )  # fmt: skip


class _Reporter:
    """A terminal gets the first problems, and a log gets them all."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, problem: Problem) -> None:
        self.count += 1
        if self.count <= _PROBLEMS_ON_A_TERMINAL or not sys.stderr.isatty():
            say(problem)
        elif self.count == _PROBLEMS_ON_A_TERMINAL + 1:
            say(_("There are more. For the whole list, add: 2> problems.txt"))


def _field_names(text: str) -> list[tuple[str, str]]:
    pairs = []
    for pair in text.replace("＝", "=").split(","):
        field, equals, name = (part.strip() for part in pair.partition("="))
        if field not in _MAPPED:
            field, name = name, field
        if not equals or field not in _MAPPED:
            message = _("write FIELD=NAME, with a FIELD out of {fields}")
            raise argparse.ArgumentTypeError(message.format(fields=", ".join(_MAPPED)))
        pairs.append((field, name))
    return pairs


def _encoding(name: str) -> str:
    try:
        return codec_name(name)
    except LookupError:
        message = _("{name} is not known. Try utf-8, utf-16, cp932, euc-jp or iso-2022-jp")
        raise argparse.ArgumentTypeError(message.format(name=name)) from None
