"""Scores `graph` against a test: for each of some names, the points that it should give.

A row is right if it has a point's value, and the middle of its period lies within the point's.
Optional points count neither way. A name without required points should give no rows.
"""

import json
import math
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from statistics import mean
from typing import Any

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
