"""kazoe beside its peers: engines in this process, and servers over a socket."""

import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from threading import Barrier
from typing import Any

from benchmarks import measure
from benchmarks.corpora import Corpus
from benchmarks.measure import latency, milliseconds, table
from benchmarks.peers import fts5, groonga, infinigram, kazoe, ripgrep
from benchmarks.workload import RANGES

QUERIES = 400
CLIENTS = 8
SECONDS = 4

_COMPARED = ("System", "Median", "95th percentile", "kazoe's lead", "Same answer")


def engines(corpus: Corpus) -> None:
    workload, ours = corpus.workload, kazoe.Engine(corpus.index("search"))
    ripgrep.prepare(corpus.files, corpus.work / "ripgrep")
    gram, grep = (
        infinigram.Engine(corpus.index("infinigram")),
        ripgrep.Engine(corpus.work / "ripgrep"),
    )
    bigrams, trigrams = groonga.Engine(corpus.index("groonga")), fts5.Engine(corpus.index("fts5"))
    hits = {"kazoe": ours.hits, "infini-gram": gram.hits, "ripgrep": grep.hits}
    table(
        "Hits of a literal, in process", _COMPARED, _compare(hits, workload.literals(3 * QUERIES))
    )
    articles = {
        "kazoe": ours.articles,
        "Groonga": bigrams.articles,
        "SQLite FTS5": trigrams.articles,
    }
    literals = workload.literals(3 * QUERIES, range(fts5.SHORTEST, 9))
    table(
        "Articles with a literal of 3 to 8 characters, in process",
        _COMPARED,
        _compare(articles, literals),
    )

    systems = {
        "kazoe": ours,
        "infini-gram": gram,
        "Groonga": bigrams,
        "SQLite FTS5": trigrams,
        "ripgrep": grep,
    }
    for query in RANGES:
        timed = {name: _repeated(system.range, query) for name, system in systems.items()}  # type: ignore[attr-defined]
        rows = (
            (
                name,
                milliseconds(t.median),
                f"{t.median / timed['kazoe'].median:,.1f}x",
                t.answers[0],
            )
            for name, t in timed.items()
        )
        table(f"`{query}`, in process", ("System", "Median", "kazoe's lead", "Found"), rows)


def servers(corpus: Corpus) -> None:
    workload, bigrams = corpus.workload, corpus.index("groonga")
    with kazoe.serving(corpus.index("whole")) as (endpoint, *_), groonga.serving(bigrams) as port:
        ours, theirs = kazoe.Client(endpoint), groonga.Client(port)
        counts = {"kazoe": ours.articles, "Groonga": theirs.articles}
        table(
            "Articles with a literal, over a socket",
            _COMPARED,
            _compare(counts, workload.literals(3 * QUERIES)),
        )
        pages = {
            "kazoe": lambda literal: ours.first_page(literal)[0]["article"],
            "Groonga": lambda literal: theirs.first_page(literal)[0][0],
        }
        table(
            "The newest 20 with context, over a socket",
            _COMPARED,
            _compare(pages, workload.literals(3 * QUERIES)),
        )
        literals = workload.literals(CLIENTS * 2000)
        rows = [
            ("kazoe", f"{_throughput(kazoe.Client, endpoint, literals):,.0f}"),
            ("Groonga", f"{_throughput(groonga.Client, port, literals):,.0f}"),
        ]
        table(
            f"{CLIENTS} clients, counts and first pages in turn",
            ("System", "Requests a second"),
            rows,
        )


def _compare(
    systems: dict[str, Callable[[str], Any]], literals: list[str]
) -> Iterator[Sequence[str]]:
    """The first system is kazoe. Each is warmed up on other literals than it is timed on."""
    ours = None
    for name, ask in systems.items():
        timed = latency(ask, literals[:QUERIES], warm_up=literals[QUERIES:])
        ours = ours or timed
        same = sum(a == b for a, b in zip(timed.answers, ours.answers, strict=True)) / QUERIES
        lead = f"{timed.median / ours.median:,.1f}x, {timed.p95 / ours.p95:,.1f}x"
        yield (name, *timed.cells(), *(("", "") if timed is ours else (lead, f"{same:.1%}")))


def _repeated(ask: Callable[[Any], Any], query: object) -> measure.Latency:
    once = latency(ask, [query])
    return once if once.median > 1 else latency(ask, [query] * (5 if once.median > 0.05 else 100))


def _throughput(connect: Callable[[Any], Any], address: object, literals: list[str]) -> float:
    """Each client is a process, on the same cores as the server."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with context.Manager() as manager, context.Pool(CLIENTS) as pool:
        all_ready = manager.Barrier(CLIENTS)
        shares = [(connect, address, literals[n::CLIENTS], all_ready) for n in range(CLIENTS)]
        return sum(pool.starmap(_keep_asking, shares, chunksize=1)) / SECONDS


def _keep_asking(
    connect: Callable[[Any], Any], address: object, literals: list[str], all_ready: Barrier
) -> int:
    client, answered = connect(address), 0
    all_ready.wait()
    end = time.perf_counter() + SECONDS
    for ask, literal in zip(cycle([client.articles, client.first_page]), cycle(literals)):
        ask(literal)
        if time.perf_counter() > end:
            break
        answered += 1
    return answered
