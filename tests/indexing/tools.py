"""Ways to make files, read them, and run the `kazoe` command."""

import json
import re
import subprocess
import sys
from contextlib import closing, suppress

import zstandard

from kazoe_server.indexing.admit import Admission
from kazoe_server.indexing.contents import contents_of
from kazoe_server.readers import Reading
from kazoe_server.readers.inputs import find_inputs
from kazoe_server.readers.records import ReadOptions
from kazoe_server.store.article import Delivery
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot

KAZOE = [sys.executable, "-m", "kazoe"]
QUERIES = ["search [20..40]歳の", "count 円 by:month", "topic articles", "graph 内閣支持率"]
"""They touch each part, and have rows on the demo articles."""


def deliveries(*paths, **options):
    """What the readers hand over, and each problem as it is printed."""
    problems = []
    reading = Reading(
        find_inputs([str(path) for path in paths]), ReadOptions(**options), problems.append
    )
    return [each for batch in reading.batches() for each in batch], list(map(str, problems))


def read(*paths, **options):
    """The articles, and each problem as it is printed."""
    delivered, problems = deliveries(*paths, **options)
    return [each.article if isinstance(each, Delivery) else each for each in delivered], problems


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def json_lines(records):
    dicts = (each if isinstance(each, dict) else each._asdict() for each in records)
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in dicts)


def stored(folder):
    with contents_of(Store(folder)) as contents:
        return list(contents.articles())


def holders(folder, text):
    """The names of the files in which a text can be read, plainly or in a Zstandard frame."""

    def holds(path):
        try:
            contents = [path.read_bytes()]
        except (FileNotFoundError, IsADirectoryError):
            return False
        for frame in re.finditer(re.escape(zstandard.FRAME_HEADER), contents[0]):
            with suppress(zstandard.ZstdError):
                reader = zstandard.ZstdDecompressor().decompressobj()
                contents.append(reader.decompress(contents[0][frame.start() :]))
        return any(
            text.encode(form) in each for form in ("utf-8", "utf-16-le") for each in contents
        )

    return [path.name for path in folder.rglob("*") if holds(path)]


def admit(update, batches, **options):
    admission = Admission(update, **options)
    for batch in batches:
        admission.take(batch)
    return admission.counts


def generation(folder):
    with closing(Snapshot.open(Store(folder))) as snapshot:
        return snapshot.generation


def run_kazoe(*words, **options):
    """In a process of its own."""
    options = {"capture_output": True, "text": True, "timeout": 200, **options}
    return subprocess.run([*KAZOE, *map(str, words)], **options)


def answers(folder, queries):
    """The rows of each query, as a server would give them."""
    from kazoe_query.parser import parse
    from kazoe_server.commands import execute
    from kazoe_server.commands.result import Context

    with closing(Snapshot.open(Store(folder))) as snapshot:
        return {query: list(execute(parse(query), Context(snapshot)).rows) for query in queries}
