"""Every command through the socket, and the same few queries through every interface."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

import pexpect
import psutil
from tests.editors.editor import CURSOR, Editor

import kazoe
from benchmarks.measure import latency, milliseconds, table
from benchmarks.peers.kazoe import KAZOE, Client, serving
from benchmarks.workload import Workload

FORMS = (
    "count TEXT only:hits",
    "count TEXT",
    "count RANGE",
    "count CHARACTER",
    "count NOUN in:title since:YEAR",
    "count NOUN by:month",
    "count NOUN OTHER",
    "count NOUN OR OTHER",
    "count NOUN NEAR OTHER",
    "count NOUN*OTHER",
    "count [..]月RANGE",
    "search TEXT",
    "search RANGE",
    "search CHARACTER",
    "search NOUN until:YEAR",
    "search NOUN NOT OTHER",
    "search NOUN NEAR OTHER",
    "search NOUN sort:right",
    "search NOUN sort:relevance",
    "numbers RANGE",
    "usage NOUN",
    "usage *NOUN",
    "usage RANGE",
    "usage NOUN*OTHER",
    "synonyms NOUN",
    "articles NOUN",
    "count NOUN by:year,source",
    "count NOUN as:word",
    "related NOUN",
    "keywords since:YEAR until:YEAR",
    "brief until:YEAR",
    "topic list since:YEAR",
    "topic track LABEL",
    "topic track NOUN",
    "graph NAME",
    "graph NOUN",
)
HEADLINES = ("search [20..40]歳の", "topic track ライブドア", "graph 内閣支持率")


def commands(workload: Workload, folder: Path, count: int) -> None:
    with serving(folder) as (endpoint, started):
        client = Client(endpoint)
        rows = (
            (f"`{form}`", *latency(client.query, queries[:count], queries[count:]).cells())
            for form, queries in _queries(workload, client, count + 30)
        )
        table(
            "The first 20 rows of each command, over a socket",
            ("Query", "Median", "95th percentile"),
            rows,
        )
        print(f"\nServer start to first answer: {started:.2f} s")


def _queries(workload: Workload, client: Client, count: int) -> Iterator[tuple[str, list[str]]]:
    def among(query: str, field: str) -> list[str]:
        rows = client.call("query", text=f"{query} limit:200", page=200)["rows"]
        found = [row[field][0] if field == "labels" else row[field] for row in rows if row[field]]
        return workload.random.choices([f'"{text}"' for text in found], k=count)

    last = client.query("status")[0]["last"]
    draws = {
        "TEXT": lambda: workload.literals(count),
        "CHARACTER": lambda: [literal[0] for literal in workload.literals(count)],
        "NOUN": lambda: workload.nouns(count),
        "OTHER": lambda: workload.nouns(count),
        "RANGE": lambda: workload.ranges(count),
        "YEAR": lambda: [str(int(last[:4]) - workload.random.randrange(10)) for _ in range(count)],
        "LABEL": lambda: among("topic list", "labels"),
        "NAME": lambda: among("graph", "name"),
    }
    for form in FORMS:
        queries = [form] * count
        for placeholder in filter(form.__contains__, draws):
            drawn = zip(queries, draws[placeholder](), strict=True)
            queries = [query.replace(placeholder, text) for query, text in drawn]
        yield form, queries


def interfaces(folder: Path) -> None:
    with serving(folder) as (endpoint, _), kazoe.connect(endpoint) as corpus:
        client, repl = Client(endpoint), _Repl(endpoint)
        command = [*KAZOE, "query", "--connect", endpoint]
        ways = {
            "Socket": client.query,
            "Python API": lambda query: list(corpus.query(query)),
            "REPL, Enter to the next prompt": repl.enter,
            "`kazoe query`, the whole process": lambda query: subprocess.run(
                [*command, query], check=True, capture_output=True
            ),
        }
        queries = [f"{query} limit:20" for query in HEADLINES]
        rows = (
            (
                name,
                *(
                    milliseconds(latency(ask, [query] * 20, [query] * 2).median)
                    for query in queries
                ),
            )
            for name, ask in ways.items()
        )
        table(
            "Median by interface, 20 rows",
            ("Interface", *(f"`{query}`" for query in HEADLINES)),
            rows,
        )
        repl.process.close(force=True)
        _beside_a_heavy_query(endpoint)

        this, start, sizes, rows_read = psutil.Process(), time.perf_counter(), [], 0
        for rows_read, _ in enumerate(corpus.query("search の limit:1000000"), 1):
            if rows_read % 100_000 == 1:
                sizes.append(this.memory_info().rss / 1e6)
        speed = rows_read / (time.perf_counter() - start)
        print(
            f"\n{rows_read:,} rows to a script: {speed:,.0f} a second; "
            f"it grew by {max(sizes) - sizes[0]:.0f} MB"
        )


def editors(workload: Workload, folder: Path, count: int) -> None:
    """Through `kazoe lsp`, as an editor sees it."""
    with serving(folder) as (endpoint, _), Editor("--connect", endpoint) as editor:
        editor.until_it_completes("今年の")
        numbers = [
            re.sub(r"\[(\d+)\.\.\d+\]", rf"\1{CURSOR}", each) for each in workload.ranges(count)
        ]
        requests = {
            "Completion": (editor.complete, workload.literals(count, (8, 12))),
            "Hover on a word": (editor.hover, [CURSOR + noun for noun in workload.nouns(count)]),
            "Hover on a number": (editor.hover, numbers),
        }
        rows = (
            (name, *latency(ask, texts, texts[:5]).cells())
            for name, (ask, texts) in requests.items()
        )
        table("The language server", ("Request", "Median", "95th percentile"), rows)


def _beside_a_heavy_query(endpoint: str) -> None:
    heavy, light, times = Client(endpoint), Client(endpoint), []
    with ThreadPoolExecutor(1) as background:
        running = background.submit(
            lambda: [heavy.query("search の OR 、 sort:left") for _ in range(2)]
        )
        while not running.done():
            times.append(latency(light.articles, ["景気"]).median)
        running.result()
    slowest = milliseconds(quantiles(times, n=100)[-1])
    print(f"\n`count` beside a heavy query, 99th percentile: {slowest}")


class _Repl:
    # prompt-toolkit turns bracketed paste off when it accepts a line, and on for the next prompt.
    ACCEPTED, PROMPTING = r"\x1b\[\?2004l", r"\x1b\[\?2004h"

    def __init__(self, endpoint: str) -> None:
        command = [sys.executable, "-m", "kazoe", "--connect", endpoint]
        self.process = pexpect.spawn(
            "env", ["PROMPT_TOOLKIT_NO_CPR=1", *command], dimensions=(50, 120)
        )
        self.process.delaybeforesend = None
        self.process.expect(self.PROMPTING)

    def enter(self, query: str) -> None:
        self.process.send(f"{query}\r")
        self.process.expect(self.ACCEPTED)
        self.process.expect(self.PROMPTING)
