"""python -m benchmarks FILE...: measure kazoe beside its peers, and print Markdown tables."""

import argparse
import os
import platform
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import builds, compare, growth, interfaces, memory
from benchmarks.corpora import CORPORA, Corpus, Settings

SECTIONS: dict[str, Callable[[Corpus], None]] = {
    "builds": builds.beside_groonga,
    "peers": builds.other_peers,
    "whole": builds.whole,
    "engines": compare.engines,
    "servers": compare.servers,
    "commands": interfaces.commands,
    "interfaces": interfaces.interfaces,
    "editors": interfaces.editors,
    "streaming": interfaces.streaming,
    "cap": memory.under_a_cap,
    "daily": growth.daily,
    "year": growth.year,
    "dask": builds.on_dask,
}
ON_EVERY_CORPUS = ("whole", "commands", "interfaces", "editors")


def main() -> None:
    arguments = _parser().parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(
            files=[file.absolute() for file in arguments.files],
            work=(arguments.work or Path(scratch)).absolute(),
            seed=arguments.seed,
            queries=arguments.queries,
            rounds=arguments.rounds,
            times=arguments.times,
        )
        for name in arguments.corpora:
            print(f"\n## The {name} corpus")
            corpus, usual = (
                Corpus(name, settings),
                SECTIONS if name == "benchmark" else ON_EVERY_CORPUS,
            )
            for section in arguments.sections or usual:
                start = time.perf_counter()
                SECTIONS[section](corpus)
                print(f"\n({section}: {time.perf_counter() - start:.0f} s)", flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", type=Path, help="the benchmark corpus, as JSON Lines, gzipped or not")
    add("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    add("--sections", nargs="+", choices=SECTIONS, help="by default, all that suit each corpus")
    add("--work", type=Path, help="keep the indexes here, for later runs of other sections")
    add("--queries", type=int, default=100, help="of each form")
    add("--rounds", type=int, default=5, help="of the builds beside Groonga")
    add("--times", type=int, default=10, help="how much larger the enlarged corpora are")
    add("--seed", type=int, default=0)
    return parser


if __name__ == "__main__":
    main()
