"""The corpora that are measured, and their indexes, each built when a section first needs it."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks import measure
from benchmarks.enlarge import enlarged
from benchmarks.peers import fts5, groonga, infinigram, kazoe
from benchmarks.workload import Record, Workload, records, write_records
from kazoe_server.indexing.demo import demo_articles

CORPORA = ("demo", "benchmark", "dense", "enlarged")
"""The last two are so many times the benchmark corpus's news, and so many times all of it."""
SHORTEST_NEWS = 300
"""Characters. Nearly every shorter text of the benchmark corpus is a survey's comment."""

_BUILDERS: dict[str, Callable[[Sequence[Path], Path], measure.Build]] = {
    "search": lambda files, folder: kazoe.build(files, folder, "--only", "search"),
    "whole": kazoe.build,
    "groonga": lambda files, folder: measure.build_by_module(groonga, files, folder),
    "fts5": lambda files, folder: measure.build_by_module(fts5, files, folder),
    "infinigram": infinigram.build,
}


class Settings(NamedTuple):
    files: list[Path]
    work: Path
    seed: int
    queries: int
    rounds: int
    times: int


class Corpus:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.settings = name, settings
        self.work = settings.work / name
        self.work.mkdir(parents=True, exist_ok=True)

    @cached_property
    def files(self) -> list[Path]:
        if self.name == "benchmark":
            return self.settings.files
        if not (path := self.work / "articles.jsonl").exists():
            write_records(path, self._derived_records())
        return [path]

    @cached_property
    def workload(self) -> Workload:
        return Workload(self.files, self.settings.seed)

    def build(self, system: str) -> measure.Build:
        """From nothing. "search" and "whole" are kazoe's, and the others its peers."""
        folder, done = self.work / system, self.work / f"{system}.done"
        done.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        built = _BUILDERS[system](self.files, folder)
        done.touch()
        return built

    def index(self, system: str) -> Path:
        if not (self.work / f"{system}.done").exists():
            self.build(system)
        return self.work / system

    def copy_of_index(self, system: str) -> Path:
        """For a section that adds articles."""
        shutil.rmtree(copy := self.work / "copy", ignore_errors=True)
        return Path(shutil.copytree(self.index(system), copy))

    def _derived_records(self) -> Iterable[Record]:
        if self.name == "demo":
            return (article._asdict() for article in demo_articles())
        originals = records(self.settings.files)
        if self.name == "dense":
            originals = (each for each in originals if len(each["body"]) >= SHORTEST_NEWS)
        return enlarged(originals, self.settings.times)
