"""`kazoe dump`: write the articles, corrections and word list as JSON Lines."""

import argparse
import gzip
import os
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from kazoe.cli import ANSWERED
from kazoe.cli.manage.console import say
from kazoe.export.replace import replacing
from kazoe.location import corpus_to_write
from kazoe.render.wording import counted
from kazoe_query.errors import KazoeError
from kazoe_server.indexing.build import upgrade
from kazoe_server.indexing.dump import Dump
from kazoe_server.store.database import FORMAT, Store
from kazoe_server.store.snapshot import Snapshot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--out", type=Path, metavar="FILE", help="FILE.jsonl or FILE.jsonl.gz (default: print)")
    option("--force", action="store_true", help="overwrite the file if it exists")


def run(arguments: argparse.Namespace) -> int:
    store = Store(corpus_to_write(arguments.corpus))
    if store.format() < FORMAT:
        upgrade(store.folder)
    dump = Dump(Snapshot.open(store))
    if arguments.out is None:
        sys.stdout.buffer.writelines(dump.lines())
    else:
        _save(dump.lines(), arguments.out, arguments.force)
        say(f"Wrote {counted(dump.articles, 'article')} to {arguments.out}.")
    if dump.unreadable:
        raise KazoeError(
            f"The corpus is damaged: {' and '.join(sorted(dump.unreadable))} could not be read. "
            f"The rest is in the dump, with {counted(dump.articles, 'article')}."
        )
    return ANSWERED


def _save(lines: Iterable[bytes], path: Path, force: bool) -> None:
    """The file appears whole or not at all, and is as private as the corpus."""
    if not path.name.lower().endswith((".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz")):
        raise KazoeError("A dump is JSON Lines. Name the file FILE.jsonl or FILE.jsonl.gz.")
    if path.exists() and not force:
        raise KazoeError(f"{path} exists. To overwrite it, add --force.")
    if not path.parent.is_dir():
        raise KazoeError(f"There is no folder {path.parent}.")
    with replacing(path, 0o600) as file:
        os.fchmod(file.fileno(), 0o600)  # also in place of a file that others could read
        is_packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 6, file, mtime=0) if is_packed else nullcontext(file) as out:
            out.writelines(lines)
