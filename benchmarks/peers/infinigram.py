"""infini-gram over UTF-8 bytes, loaded into memory."""

import resource
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson
from infini_gram.engine import InfiniGramEngine

from benchmarks import measure
from benchmarks.workload import RangeQuery, records


def build(files: Sequence[Path], folder: Path) -> measure.Build:
    """Converting the articles to its input format is not counted."""
    texts = folder.with_name(f"{folder.name}-input")
    texts.mkdir(exist_ok=True)
    with (texts / "texts.jsonl").open("wb") as lines:
        for record in records(files):
            lines.write(orjson.dumps({"text": f"{record['title']}\n{record['body']}"}) + b"\n")
    open_files = min(resource.getrlimit(resource.RLIMIT_NOFILE)[1], 1 << 20)
    options = ["--data_dir", texts, "--save_dir", folder, "--token_dtype", "u8", "--mem", 16]
    indexer = [sys.executable, "-m", "infini_gram.indexing"]
    return measure.build([*indexer, *options, "--ulimit", open_files], folder)


class Engine:
    def __init__(self, folder: Path) -> None:
        no_prefetch = {f"{part}_prefetch_depth": 0 for part in ("ds", "sa", "od")}
        self.engine = InfiniGramEngine(
            str(folder), 0, 255, token_dtype="u8", load_to_ram=True, **no_prefetch
        )

    def hits(self, literal: str) -> Any:
        return self.engine.count(list(literal.encode()))["count"]

    def range(self, query: RangeQuery) -> Any:
        return sum(map(self.hits, query.spellings()))
