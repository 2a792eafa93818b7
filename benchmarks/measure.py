"""Clocks, memory and tables."""

import math
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import psutil

_SAMPLING_SECONDS = 0.1
_WARMING_SECONDS = 3
"""A warm-up ends after so long, which spares hundreds of runs of a peer that scans the text."""


class Latency(NamedTuple):
    median: float
    p95: float
    answers: list[Any]

    @staticmethod
    def of(times: Sequence[float], answers: Iterable[Any] = ()) -> "Latency":
        return Latency(float(np.median(times)), float(np.percentile(times, 95)), list(answers))

    def cells(self) -> list[str]:
        return [milliseconds(self.median), milliseconds(self.p95)]


class Build(NamedTuple):
    seconds: float
    cpu_seconds: float
    own_cpu_seconds: float
    """Without the processes that it starts."""
    milestone_seconds: float
    """0 if the milestone was never seen."""
    peak_bytes: float
    peak_resident_bytes: float
    disk_bytes: float


class Memory(NamedTuple):
    """What is resident of a process and of those that it has started, in bytes."""

    processes: int
    private: int
    mapped: int
    """The most that any one of them has of mapped files, which they share."""
    resident: int
    """The sum of their resident sizes, which counts a shared file once for each."""


def latency(
    ask: Callable[[Any], Any],
    queries: Iterable[Any],
    warm_up: Iterable[Any] = (),
    most_seconds: float = math.inf,
) -> Latency:
    warm = time.perf_counter() + _WARMING_SECONDS
    for query in warm_up:
        ask(query)
        if time.perf_counter() > warm:
            break
    times, answers, end = [], [], time.perf_counter() + most_seconds
    for query in queries:
        start = time.perf_counter()
        answers.append(ask(query))
        times.append(time.perf_counter() - start)
        if time.perf_counter() > end:
            break
    return Latency.of(times, answers)


def memory_of(process: psutil.Process) -> Memory:
    family = [each.memory_info() for each in (process, *process.children(recursive=True))]
    mapped = [getattr(member, "shared", 0) for member in family]  # only Linux tells it
    resident = sum(member.rss for member in family)
    return Memory(len(family), resident - sum(mapped), max(mapped), resident)


def build(
    command: Sequence[object], folder: Path, milestone: Callable[[], bool] = lambda: False
) -> Build:
    """Run an indexer, and look at it ten times a second."""
    folder.mkdir(parents=True, exist_ok=True)
    start, cpu_before = time.perf_counter(), _cpu_seconds_of_children()
    own_cpu = reached = peak = peak_resident = 0.0
    with folder.with_suffix(".log").open("w") as log:
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                own_cpu, memory = sum(process.cpu_times()[:2]), memory_of(process)
                peak = max(peak, memory.private + memory.mapped)
                peak_resident = max(peak_resident, memory.resident)
            if not reached and milestone():
                reached = time.perf_counter() - start
            with suppress(psutil.TimeoutExpired):
                process.wait(_SAMPLING_SECONDS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, f"see {log.name}")
    return Build(
        seconds=time.perf_counter() - start,
        cpu_seconds=_cpu_seconds_of_children() - cpu_before,
        own_cpu_seconds=own_cpu,
        milestone_seconds=reached,
        peak_bytes=peak,
        peak_resident_bytes=peak_resident,
        disk_bytes=sum(path.stat().st_blocks * 512 for path in folder.rglob("*")),
    )


def build_by_module(peer: ModuleType, files: Sequence[Path], folder: Path) -> Build:
    return build([sys.executable, "-m", peer.__name__, folder, *files], folder)


def _cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.2f} GB"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
