"""The forms of query that are timed: at least one for every command, with seeded arguments."""

import random
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.corpora import Corpus
from kazoe_query.commands import COMMANDS
from kazoe_query.lexer import quote

THEN = " ; "
"""Parts a correction from the query that takes it back. The two are timed together."""
FORMS = (
    "count TEXT only:hits",
    "count TEXT",
    "count RANGE",
    "count CHARACTER",
    "count NOUN in:title since:YEAR",
    "count NOUN source:OUTLET",
    "count NOUN by:month",
    "count NOUN by:year,source",
    "count NOUN, OTHER by:quarter",
    "count NOUN as:word",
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
    "articles NOUN",
    "articles until:YEAR",
    "show ARTICLE",
    "numbers RANGE",
    "usage NOUN",
    "usage *NOUN",
    "usage RANGE",
    "usage NOUN*OTHER",
    "synonyms NOUN",
    "related NOUN",
    "keywords since:YEAR until:YEAR",
    "brief until:DAY",
    "ask NOUNの記事は何件？",
    "status",
    "topic list since:YEAR",
    "topic track LABEL",
    "topic track NOUN",
    "topic show TOPIC",
    "topic articles since:YEAR",
    "topic relate SERIES",
    "topic predict SERIES",
    "topic corrections",
    "graph",
    "graph NAME",
    "graph NOUN",
    "figures NAME",
    "graph corrections",
    "watch NOUN ; unwatch NOUN",
    "topic merge TOPIC SECOND ; topic unmerge TOPIC SECOND",
    "topic detach ARTICLE ; topic restore ARTICLE",
    "graph reject POINT ; graph restore POINT",
    "graph alias 仮の名 = NAME ; graph unalias 仮の名",
)
_STEPS = [f"{step} " for form in FORMS for step in form.split(THEN)]
# A command without a form of its own is timed by its first example.
FORMS += tuple(
    command.examples[0]
    for name, command in COMMANDS.items()
    if not any(step.startswith(f"{name} ") for step in _STEPS)
)
_CHOICES = 200
"""Days, topics, names and articles are drawn from the first so many rows that list them."""


class Draws:
    def __init__(self, corpus: Corpus, rows_of: Callable[[str], list[Any]]) -> None:
        """`rows_of` answers a query on the corpus."""
        workload, [status] = corpus.workload, rows_of("status")
        years = range(int(status["first"][:4]), int(status["last"][:4]) + 1)
        days = rows_of(f"count by:day sort:largest limit:{_CHOICES}")
        topics = rows_of(f"topic list limit:{_CHOICES}")
        names = [quote(row["name"]) for row in rows_of(f"graph limit:{_CHOICES}")]
        choices = {
            "YEAR": list(map(str, years[-10:])),
            "DAY": [row["period"] for row in days],
            "OUTLET": [quote(row["source"]) for row in rows_of("count by:source")],
            "LABEL": [quote(row["labels"][0]) for row in topics if row["labels"]],
            "TOPIC": [row["topic"] for row in topics[::2]],
            "SECOND": [row["topic"] for row in topics[1::2]],
            "ARTICLE": [quote(row["article"]) for row in topics if row["size"] > 2],
            "NAME": names,
            "POINT": [row["point"] for name in names[-3:] for row in rows_of(f"graph {name}")],
            "SERIES": [str(_write_series(corpus.work / "series.csv", years))],
        }
        self._draws: dict[str, Callable[[int], list[str]]] = {
            "TEXT": workload.literals,
            "CHARACTER": lambda count: [literal[0] for literal in workload.literals(count)],
            "NOUN": workload.nouns,
            "OTHER": workload.nouns,
            "RANGE": workload.ranges,
            **{name: partial(workload.among, values) for name, values in choices.items()},
        }

    def queries(self, form: str, count: int) -> list[str]:
        pieces = re.split(f"({'|'.join(self._draws)})", form)
        drawn = {name: self._draws[name](count) for name in dict.fromkeys(pieces[1::2])}
        return [
            "".join(drawn[piece][number] if piece in drawn else piece for piece in pieces)
            for number in range(count)
        ]


def _write_series(path: Path, years: range) -> Path:
    """A random walk by month."""
    rng, value, lines = random.Random(0), 100.0, ["date,value"]
    for year in years:
        for month in range(1, 13):
            value += rng.gauss(0, 1)
            lines.append(f"{year}-{month:02},{value:.2f}")
    path.write_text("\n".join(lines))
    return path
