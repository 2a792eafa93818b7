"""How many questions `ask` reads as they were meant, and how long the reading takes.

    python -m training.asking.evaluate CORPUS training/asking/held_out.txt

CORPUS is a folder into which Japanese Wikinews has been indexed. A question counts if its query is
one of the accepted ones, or has rows and the same rows as one of them.
"""

import argparse
import statistics
import time
from pathlib import Path

from training.asking.lessons import TODAY
from training.asking.wordings import read_questions

from kazoe_query.asking import ask_query
from kazoe_query.errors import KazoeError
from kazoe_query.parser import parse
from kazoe_server.commands import execute
from kazoe_server.commands.ask import meaning_of
from kazoe_server.commands.result import Context, Row
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot


def answer(text: str, snapshot: Snapshot) -> tuple[str, list[Row]]:
    """The query that was run, and its rows."""
    try:
        result = execute(parse(text, TODAY), Context(snapshot))
        return result.meta.get("query", text), list(result.rows)
    except KazoeError as error:
        return f"({error})", []


def is_right(meant: str, rows: list[Row], accepted: list[str], snapshot: Snapshot) -> bool:
    if any(sorted(meant.split()) == sorted(query.split()) for query in accepted):
        return True
    return bool(rows) and any(rows == answer(query, snapshot)[1] for query in accepted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--misses", action="store_true", help="list them")
    arguments = parser.parse_args()
    snapshot = Snapshot.open(Store(arguments.corpus))
    right, milliseconds = [], []
    for last, question, accepted in read_questions(arguments.questions):
        text = ask_query(question, last)
        started = time.process_time()
        meaning_of(parse(text, TODAY), snapshot)
        milliseconds.append(1000 * (time.process_time() - started))
        meant, rows = answer(text, snapshot)
        right.append(is_right(meant, rows, accepted, snapshot))
        if arguments.misses and not right[-1]:
            print(f"{text}\n    read as {meant}\n    meant   {accepted[0]}")
    print(f"{sum(right)} of {len(right)} right: {statistics.mean(right):.3f}")
    p95 = statistics.quantiles(milliseconds, n=20)[-1]
    print(f"Reading: median {statistics.median(milliseconds):.1f} ms, p95 {p95:.1f} ms of CPU")


if __name__ == "__main__":
    main()
