"""The time, memory and disk that indexing takes: beside the peers, with every part, and on Dask."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import median

from benchmarks.corpora import Corpus
from benchmarks.measure import Build, gigabytes, table
from benchmarks.peers import kazoe
from benchmarks.workload import records, write_records
from kazoe_server.indexing.parts import PARTS
from kazoe_server.store.database import Store

DASK_SHARE = 8
"""The builds on Dask take one article in so many."""

_HEADER = (
    "System",
    "Time",
    "CPU time",
    "Peak memory",
    "Sum of resident sizes",
    "Bytes a character",
)


def beside_groonga(corpus: Corpus) -> None:
    """In turn, so that a slow spell of the machine falls on both."""
    rounds = [
        (corpus.build("search"), corpus.build("groonga")) for _ in range(corpus.settings.rounds)
    ]
    ours, theirs = map(list, zip(*rounds, strict=True))
    built = {"kazoe `--only search`": ours, "Groonga": theirs}
    _table(f"Building: medians of {len(rounds)} alternating runs", corpus, "search", built)
    leads = [other.seconds / own.seconds for own, other in rounds]
    print(f"\nkazoe's lead: {median(leads):.2f}x, from {min(leads):.2f} to {max(leads):.2f}")


def other_peers(corpus: Corpus) -> None:
    built = {"SQLite FTS5": [corpus.build("fts5")], "infini-gram": [corpus.build("infinigram")]}
    _table("Building: the other peers", corpus, "search", built)


def whole(corpus: Corpus) -> None:
    built, folder = corpus.build("whole"), corpus.index("whole")
    _table("Building every part", corpus, "whole", {"kazoe": [built]})
    if built.milestone_seconds:
        print(f"\nSearch could be queried after {built.milestone_seconds:.1f} s.")

    sizes: Counter[str] = Counter()
    for path in Store(folder).array_paths():
        part = next((part.name for part in PARTS if path.name.startswith(part.name)), "articles")
        sizes[part] += path.stat().st_size
    sizes["database and the rest"] = built.disk_bytes - sizes.total()
    characters = kazoe.Engine(folder).index.characters
    rows = ((part, f"{size / characters:.2f}") for part, size in sizes.most_common())
    table("Disk by part", ("Part", "Bytes a character"), rows)


def on_dask(corpus: Corpus) -> None:
    """What the indexer's own process does cannot be spread over more workers."""
    from distributed import LocalCluster

    share, folder = corpus.work / "share.jsonl", corpus.work / "dask"
    write_records(share, islice(records(corpus.files), 0, None, DASK_SHARE))

    def rows() -> Iterator[tuple[object, ...]]:
        alone = 0.0
        for workers in (1 << power for power in range((os.cpu_count() or 1).bit_length())):
            shutil.rmtree(folder, ignore_errors=True)
            with LocalCluster(  # type: ignore[no-untyped-call]
                n_workers=workers, threads_per_worker=1, memory_limit=0, dashboard_address=None
            ) as cluster:
                built = kazoe.build([share], folder, "--scheduler", cluster.scheduler_address)
            alone = alone or built.seconds
            serial = f"{built.own_cpu_seconds:.1f} s"
            yield workers, f"{built.seconds:.1f} s", f"{alone / built.seconds:.2f}x", serial

    header = ("Workers", "Time", "Speed-up", "CPU time of the indexer itself")
    table(f"Every part on Dask, one article in {DASK_SHARE}", header, rows())


def _table(title: str, corpus: Corpus, own_index: str, built: dict[str, list[Build]]) -> None:
    index = kazoe.Engine(corpus.index(own_index)).index
    medians = {name: Build(*map(median, zip(*runs, strict=True))) for name, runs in built.items()}
    rows = (
        (
            name,
            f"{build.seconds:.1f} s",
            f"{build.cpu_seconds:.1f} s",
            gigabytes(build.peak_bytes),
            gigabytes(build.peak_resident_bytes),
            f"{build.disk_bytes / index.characters:.2f}",
        )
        for name, build in medians.items()
    )
    table(f"{title}; {index.articles:,} articles, {index.characters:,} characters", _HEADER, rows)
