"""Scores `graph` against a test: for each of some names, the points that it should give.

A row is right if it has a point's value, and the middle of its period lies within the point's.
Optional points count neither way. A name without required points should give no rows.
"""

import json
import math
import tempfile
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from statistics import mean
from typing import Any

from training.figures.corpora import read_corpus

import kazoe
from kazoe.server_lock import ServerLock
from kazoe_server.indexing.build import index_articles

Row = dict[str, Any]


def score_graphs(test: Path, query: Callable[[str], Iterable[Row]]) -> dict[str, float]:
    """Each measure is a mean over names."""
    measures: dict[str, list[float]] = {"f1": [], "precision": [], "recall": [], "silent": []}
    for task in json.loads(test.read_text(encoding="utf-8"))["tasks"]:
        rows = list(query(f"graph {task['name']}"))
        required = [point for point in task["points"] if point["required"]]
        right = _take_matching(rows, required)
        _take_matching(rows, [point for point in task["points"] if not point["required"]])
        if required:
            measures["f1"].append(2 * right / (right + len(rows) + len(required)))
            measures["precision"].append(right and right / (right + len(rows)))
            measures["recall"].append(right / len(required))
        else:
            measures["silent"].append(not rows)
    return {name: round(mean(values), 3) for name, values in measures.items() if values}


def score_blind_test(test: Path, corpora: Path) -> dict[str, float]:
    """Index the test's articles into a scratch corpus, and ask a real server."""
    header = json.loads(test.read_text(encoding="utf-8"))
    articles = read_corpus(corpora, header["corpus"][0].removesuffix(".jsonl.gz")).values()
    with tempfile.TemporaryDirectory() as folder:
        index_articles(
            Path(folder), (one for one in articles if one.date >= header.get("since", ""))
        )
        try:
            with kazoe.connect(folder) as corpus:
                return score_graphs(test, corpus.query)
        finally:
            ServerLock.of(Path(folder)).stop()


def _take_matching(rows: list[Row], points: list[Row]) -> int:
    """Remove a row for each point that has one, and count them."""
    before = len(rows)
    for point in points:
        if matching := [row for row in rows if _is_point(row, point)]:
            rows.remove(max(matching, key=lambda row: row["article"] == point["article"]))
    return before - len(rows)


def _is_point(row: Row, point: Row) -> bool:
    start, end = date.fromisoformat(row["start"]), date.fromisoformat(row["end"])
    middle = str(start + (end - start) // 2)
    return math.isclose(row["value"], point["value"]) and point["start"] <= middle <= point["end"]
