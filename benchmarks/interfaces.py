"""Every command through the socket and through every other interface, and the server's memory."""

import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import compress
from statistics import quantiles

import psutil
from tests.editors.editor import CURSOR, Editor

import kazoe
from benchmarks.clients import every_client
from benchmarks.corpora import Corpus
from benchmarks.forms import FORMS, THEN, Draws
from benchmarks.measure import Latency, latency, megabytes, memory_of, milliseconds, table
from benchmarks.peers.kazoe import Client, Refused, serving
from kazoe_query.commands import COMMANDS
from kazoe_query.parser import parse

QUERIES_AN_INTERFACE = 3
SECONDS_A_FORM = 3
"""A slow form gets fewer queries."""


def timed(ask: Callable[[str], object], queries: list[str]) -> Latency:
    """An answer is False if the server refused the query, as it may a drawn correction."""

    def ask_each_step(query: str) -> bool:
        try:
            for step in query.split(THEN):
                ask(step)
        except Refused:
            return False
        return True

    return latency(ask_each_step, queries, most_seconds=SECONDS_A_FORM)


def commands(corpus: Corpus) -> None:
    folder = corpus.index("whole")
    with serving(folder) as server:  # one of its own, so that the timed server starts cold
        draws = Draws(corpus, Client(server.endpoint).all_rows)
    with serving(folder) as server:
        client, at_start = Client(server.endpoint), memory_of(server.process)

        def row(form: str) -> tuple[object, ...]:
            first = timed(client.query, draws.queries(form, 1))
            later = timed(client.query, draws.queries(form, corpus.settings.queries))
            answered = f"{sum(later.answers)} of {len(later.answers)}"
            return f"`{form}`", milliseconds(first.median), *later.cells(), answered

        header = ("Query", "First use", "Median", "95th percentile", "Answered")
        table("The first 20 rows of each command, over a socket", header, map(row, FORMS))
        print(f"\nServer start to first answer: {server.first_answer_seconds:.2f} s")
        rows = (
            (moment, memory.processes, *map(megabytes, (memory.private, memory.mapped)))
            for moment, memory in (
                ("Started", at_start),
                ("After these", memory_of(server.process)),
            )
        )
        table("The server's resident memory", ("", "Processes", "Private", "Mapped files"), rows)


def interfaces(corpus: Corpus) -> None:
    """The same few queries, of each command's first form, once the server has seen them."""
    with serving(corpus.index("whole")) as server, every_client(server.endpoint) as clients:
        draws = Draws(corpus, Client(server.endpoint).all_rows)

        def rows() -> Iterator[tuple[str, ...]]:
            seen = set()
            for form in FORMS:
                queries = draws.queries(form, 3 * QUERIES_AN_INTERFACE)
                if (command := parse(queries[0].split(THEN)[0]).command) in seen:
                    continue
                seen.add(command)
                queries = list(map(partial(_limited, command), queries))
                answered = compress(queries, timed(clients["Socket"], queries).answers)
                if not (queries := list(answered)[:QUERIES_AN_INTERFACE]):
                    continue
                is_for_assistants = THEN not in form and "SERIES" not in form
                medians = (
                    milliseconds(timed(ask, queries).median)
                    if name != "MCP" or is_for_assistants
                    else ""
                    for name, ask in clients.items()
                )
                yield f"`{form.removesuffix(' only:hits')}`", *medians

        table("Median by interface, 20 rows", ("Query", *clients), rows())


def _limited(command: str, query: str) -> str:
    query = query.removesuffix(" only:hits")
    takes_limit = "limit" in COMMANDS[command].options and THEN not in query
    return f"{query} limit:20" if takes_limit else query


def editors(corpus: Corpus) -> None:
    """Through `kazoe lsp`, as an editor sees it."""
    workload, count = corpus.workload, corpus.settings.queries
    with serving(corpus.index("whole")) as server, Editor("--connect", server.endpoint) as editor:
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
            (name, *latency(ask, texts[5:], texts[:5]).cells())
            for name, (ask, texts) in requests.items()
        )
        table("The language server", ("Request", "Median", "95th percentile"), rows)


def streaming(corpus: Corpus) -> None:
    """A light query beside a heavy one, and a million rows to a script."""
    with serving(corpus.index("search")) as server, kazoe.connect(server.endpoint) as api:
        heavy, light, times = Client(server.endpoint), Client(server.endpoint), []
        with ThreadPoolExecutor(1) as background:
            running = background.submit(heavy.query, "search の OR 、 sort:relevance")
            while not running.done() or len(times) < 100:
                times.append(latency(light.articles, ["景気"]).median)
            running.result()
        slowest = milliseconds(quantiles(times, n=100)[-1])
        print(f"\n`count` beside a heavy query, 99th percentile: {slowest}")

        this, start, sizes, rows = psutil.Process(), time.perf_counter(), [], 0
        for rows, _ in enumerate(api.query("search の limit:1000000"), 1):
            if rows % 100_000 == 1:
                sizes.append(this.memory_info().rss)
        speed, growth = rows / (time.perf_counter() - start), megabytes(max(sizes) - sizes[0])
        print(f"\n{rows:,} rows to a script: {speed:,.0f} a second; it grew by {growth}")
