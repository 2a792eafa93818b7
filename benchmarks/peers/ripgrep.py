"""ripgrep over plain text, split into a file a core so that it uses them all."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path

from benchmarks.workload import RangeQuery, records


def prepare(files: Sequence[Path], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with ExitStack() as stack:
        parts = [
            stack.enter_context((folder / str(n)).open("w")) for n in range(os.cpu_count() or 1)
        ]
        for part, record in zip(cycle(parts), records(files), strict=False):
            part.write(f"{record['title']}\n{record['body']}\n")


class Engine:
    def __init__(self, folder: Path) -> None:
        self.files = list(folder.iterdir())

    def hits(self, regex: str) -> int:
        command = ["rg", "--count-matches", "--no-filename", "--mmap", regex, *self.files]
        return sum(map(int, subprocess.run(command, capture_output=True).stdout.split()))

    def range(self, query: RangeQuery) -> int:
        return self.hits(query.regex)
