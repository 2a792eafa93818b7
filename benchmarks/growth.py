"""A corpus that grows: by a day, and by a year of days."""

import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, islice
from pathlib import Path
from statistics import median

from benchmarks.corpora import Corpus
from benchmarks.forms import FORMS, Draws
from benchmarks.interfaces import timed
from benchmarks.measure import latency, milliseconds, table
from benchmarks.peers.kazoe import Client, Engine, build, serving, wait_until_idle
from benchmarks.workload import Record, records, write_records
from kazoe_server.indexing.build import index_articles
from kazoe_server.store.article import Article

A_DAY = 300
DAYS = 3
SLOWEST = 8


def daily(corpus: Corpus) -> None:
    """With every part, into a corpus that is being served; and the queries that come next."""
    copy, day_file, seconds = corpus.copy_of_index("whole"), corpus.work / "day.jsonl", []
    firsts: dict[str, list[float]] = {form: [] for form in FORMS}
    with serving(copy) as server:
        client = Client(server.endpoint)
        for day in islice(_days(corpus, copy), DAYS):
            write_records(day_file, day)
            draws = Draws(corpus, client.all_rows)
            wait_until_idle(client, server.process)  # or it still loads the day before
            seconds.append(build([day_file], copy).seconds)
            for form in FORMS:
                if not any(changing in form for changing in ("TOPIC", "POINT")):
                    firsts[form].append(timed(client.query, draws.queries(form, 1)).median)
    print(
        f"\nAdding {A_DAY} articles: median {median(seconds):.1f} s, at most {max(seconds):.1f} s"
    )
    medians = sorted(
        ((median(times), form) for form, times in firsts.items() if times), reverse=True
    )
    rows = ((f"`{form}`", milliseconds(time)) for time, form in medians[:SLOWEST])
    table(
        "The slowest first queries after an update",
        ("Query", f"Median of {len(seconds)} days"),
        rows,
    )


def year(corpus: Corpus) -> None:
    grown, fresh = corpus.copy_of_index("search"), corpus.work / "fresh"
    days, year_file = list(islice(_days(corpus, grown), 365)), corpus.work / "year.jsonl"
    for day in days:
        index_articles(grown, [Article(**{"url": ""} | each) for each in day], only_search=True)
    write_records(year_file, chain.from_iterable(days))
    shutil.rmtree(fresh, ignore_errors=True)
    build([*corpus.files, year_file], fresh, "--only", "search")

    count, rows = corpus.settings.queries, []
    literals = corpus.workload.literals(4 * count)
    for name, folder in (("Built at once", fresh), ("Day by day", grown)):
        with serving(folder) as server:
            client = Client(server.endpoint)
            row = [name, client.query("status")[0]["segments"]]
            for form in ("count {} only:hits", "search {}"):
                queries = list(map(form.format, literals))
                row.append(
                    ", ".join(latency(client.query, queries[:count], queries[count:]).cells())
                )
            rows.append(row)
    header = ("Corpus", "Segments", "`count only:hits`", "First page")
    table(f"After {len(days)} more days: median and 95th percentile over a socket", header, rows)


def _days(corpus: Corpus, folder: Path) -> Iterator[list[Record]]:
    """The corpus's own articles under new ids, for each day after its last."""
    day, articles = date.fromordinal(int(Engine(folder).index.days[0])), records(corpus.files)
    while some := list(islice(articles, A_DAY)):
        day += timedelta(1)
        yield [{**record, "id": f"{day}-{record['id']}", "date": str(day)} for record in some]
