"""Clocks, memory and tables."""

import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil


class Latency(NamedTuple):
    median: float
    p95: float
    answers: list[Any]

    def cells(self) -> list[str]:
        return [milliseconds(self.median), milliseconds(self.p95)]


class Build(NamedTuple):
    seconds: float
    peak_bytes: int
    disk_bytes: int


def latency(
    ask: Callable[[Any], Any], queries: Iterable[Any], warm_up: Iterable[Any] = ()
) -> Latency:
    for query in warm_up:
        ask(query)
    times, answers = [], []
    for query in queries:
        start = time.perf_counter()
        answer = ask(query)
        times.append(time.perf_counter() - start)
        answers.append(answer)
    return Latency(float(np.median(times)), float(np.percentile(times, 95)), answers)


def build(command: Sequence[object], folder: Path) -> Build:
    """Run an indexer. Its memory is the peak of the resident sizes of all its processes."""
    folder.mkdir(parents=True, exist_ok=True)
    start, peak = time.perf_counter(), 0
    with folder.with_suffix(".log").open("w") as log:
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, f"see {log.name}")
    seconds = time.perf_counter() - start
    return Build(seconds, peak, sum(path.stat().st_blocks * 512 for path in folder.rglob("*")))


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
