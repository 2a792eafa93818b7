"""`kazoe dump`: write the articles, corrections and word list as JSON Lines."""

import argparse
import gzip
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from kazoe.cli import ANSWERED
from kazoe.cli.manage.console import readable, say
from kazoe.export.replace import replacing
from kazoe.location import corpus_to_write
from kazoe_query.errors import KazoeError
from kazoe_query.language import _, ngettext
from kazoe_server.indexing.contents import Contents, contents_of
from kazoe_server.indexing.dump import dump_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option(
        "--out", type=Path, metavar="FILE", help=_("FILE.jsonl or FILE.jsonl.gz (default: print)")
    )
    option("--force", action="store_true", help=_("overwrite the file if it exists"))


def run(arguments: argparse.Namespace) -> int:
    with readable(corpus_to_write(arguments.corpus)) as store, contents_of(store) as contents:
        if arguments.out is None:
            sys.stdout.buffer.writelines(dump_lines(contents))
        else:
            try:
                _save(contents, arguments.out, arguments.force)
            except OSError as error:
                message = _("{file} could not be written, and is as it was: {cause}")
                cause = error.strerror
                raise KazoeError(message.format(file=arguments.out, cause=cause)) from error
    if contents.is_incomplete:
        message = _(
            "The corpus is damaged, and some of it could not be read. The rest is in the dump, "
            "with {found:,} of {total:,} articles."
        )
        raise KazoeError(message.format(found=contents.found, total=contents.manifest.articles))
    if contents.is_damaged:
        say(_("The corpus is damaged, but the dump is whole. Repair the corpus with: kazoe check"))
    return ANSWERED


def _save(contents: Contents, path: Path, force: bool) -> None:
    """The file appears whole or not at all, and is as private as the corpus."""
    if not path.name.lower().endswith((".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz")):
        raise KazoeError(_("A dump is JSON Lines. Name the file FILE.jsonl or FILE.jsonl.gz."))
    if path.exists() and not force:
        raise KazoeError(_("{file} exists. To overwrite it, add --force.").format(file=path))
    if not path.parent.is_dir():
        raise KazoeError(_("There is no folder {folder}.").format(folder=path.parent))
    with replacing(path, 0o600) as file:
        os.fchmod(file.fileno(), 0o600)  # also in place of a file that others could read
        is_packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 6, file, mtime=0) if is_packed else nullcontext(file) as out:
            out.writelines(dump_lines(contents))
        if contents.is_incomplete and path.exists():
            message = _(
                "The corpus is damaged, and some of it could not be read. {file} is left as it "
                "was. To save the rest, dump to a new file."
            )
            raise KazoeError(message.format(file=path))
    message = ngettext(
        "Wrote {count:,} article to {file}.", "Wrote {count:,} articles to {file}.", contents.found
    )
    say(message.format(count=contents.found, file=path))
