"""A corpus that grows: by a day, by a year of days, and to ten times its size."""

import shutil
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import orjson

from benchmarks.enlarge import enlarge
from benchmarks.measure import latency, table
from benchmarks.peers.kazoe import Client, Engine, build, serving
from benchmarks.workload import Workload, records
from kazoe_server.indexing.build import index_articles
from kazoe_server.store.article import Article

A_DAY = 300
QUERIES = 1000


def daily(files: Sequence[Path], work: Path) -> None:
    """With topics and graphs, into a corpus that is being served."""
    copy, day_file, seconds = _copy(work / "kazoe"), work / "day.jsonl", []
    with serving(copy):
        for day in islice(_days(files, copy), 5):
            day_file.write_bytes(b"\n".join(map(orjson.dumps, day)))
            seconds.append(build([day_file], copy).seconds)
    print(
        f"\nAdding {A_DAY} articles: median {median(seconds):.1f} s, at most {max(seconds):.1f} s"
    )


def year(files: Sequence[Path], workload: Workload, work: Path) -> None:
    grown, fresh, year_file = _copy(work / "search"), work / "fresh", work / "year.jsonl"
    with year_file.open("wb") as lines:
        for day in islice(_days(files, grown), 365):
            index_articles(
                grown, [Article(**{"url": ""} | record) for record in day], only_search=True
            )
            lines.writelines(orjson.dumps(record) + b"\n" for record in day)
    build([*files, year_file], fresh, "--only", "search")
    _side_by_side(
        "After 365 daily additions", workload, {"Built at once": fresh, "Day by day": grown}
    )


def scale(files: Sequence[Path], workload: Workload, work: Path) -> None:
    enlarged, large = work / "enlarged.jsonl", work / "enlarged"
    if not enlarged.exists():
        enlarge(10, enlarged, list(files))
    seconds, peak, disk = build([enlarged], large, "--only", "search")
    print(f"\nTen times the corpus, search only: {seconds:.0f} s, ", end="")
    print(f"{peak / 1e9:.1f} GB of memory, {disk / 1e9:.1f} GB on disk")
    _side_by_side(
        "Ten times the corpus", workload, {"The corpus": work / "search", "Ten times": large}
    )


def _days(files: Sequence[Path], folder: Path) -> Iterator[list[dict[str, Any]]]:
    """The corpus's own articles under new ids, for each day after its last."""
    day, articles = date.fromordinal(int(Engine(folder).index.days[0])), records(files)
    while some := list(islice(articles, A_DAY)):
        day += timedelta(1)
        yield [{**record, "id": f"{day}-{record['id']}", "date": str(day)} for record in some]


def _copy(folder: Path) -> Path:
    copy = folder.with_name(f"{folder.name}-grown")
    shutil.rmtree(copy, ignore_errors=True)
    return Path(shutil.copytree(folder, copy))


def _side_by_side(title: str, workload: Workload, corpora: dict[str, Path]) -> None:
    literals, rows = workload.literals(4 * QUERIES), []
    for name, folder in corpora.items():
        with serving(folder) as (endpoint, started):
            client = Client(endpoint)
            row = [name, client.query("status")[0]["segments"], f"{started:.1f} s"]
            for form in ("count {} only:hits", "search {}"):
                queries = list(map(form.format, literals))
                row.append(
                    ", ".join(latency(client.query, queries[:QUERIES], queries[QUERIES:]).cells())
                )
            rows.append(row)
    header = ("Corpus", "Segments", "Server start", "`count only:hits`", "First page")
    table(f"{title}: median and 95th percentile over a socket", header, rows)
