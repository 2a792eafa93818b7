"""python -m benchmarks FILE...: measure kazoe beside its peers, and print Markdown tables."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import compare, growth, interfaces
from benchmarks.workload import Workload

STAGES = (
    "builds",
    "engines",
    "servers",
    "commands",
    "interfaces",
    "editors",
    "daily",
    "year",
    "scale",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="JSON Lines, gzipped or not")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--queries", type=int, default=300, help="for each command")
    parser.add_argument("--work", type=Path, help="keep the indexes here, to rerun later stages")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    arguments = parser.parse_args()
    files, workload = arguments.files, Workload(arguments.files, arguments.seed)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).absolute()
        stages = {
            "builds": lambda: compare.builds(files, work),
            "engines": lambda: compare.engines(workload, work),
            "servers": lambda: compare.servers(workload, work),
            "commands": lambda: interfaces.commands(workload, work / "kazoe", arguments.queries),
            "interfaces": lambda: interfaces.interfaces(work / "kazoe"),
            "editors": lambda: interfaces.editors(workload, work / "kazoe", arguments.queries),
            "daily": lambda: growth.daily(files, work),
            "year": lambda: growth.year(files, workload, work),
            "scale": lambda: growth.scale(files, workload, work),
        }
        for stage in arguments.stages:
            stages[stage]()


if __name__ == "__main__":
    main()
