"""Writes a corpus some times as large: real sentences, recombined, with other numbers and dates.

python -m benchmarks.enlarge TIMES OUT.jsonl FILE...
"""

import random
import re
import sys
from datetime import date, timedelta
from itertools import islice
from pathlib import Path

import orjson

from benchmarks.workload import records

_NEIGHBOURS = 5000  # sentences are swapped among these, which keeps outlets and periods apart
_SENTENCE = re.compile("[^。]+。?")
_DIGIT = re.compile("[1-9１-９]")


def enlarge(times: int, out: Path, files: list[Path]) -> None:
    rng, articles = random.Random(0), records(files)

    def other_digit(digit: re.Match[str]) -> str:
        return chr(ord(digit[0]) - int(digit[0]) + rng.randint(1, 9))

    with out.open("wb") as lines:
        while batch := list(islice(articles, _NEIGHBOURS)):
            bodies = [_SENTENCE.findall(article["body"]) for article in batch]
            sentences = [sentence for body in bodies for sentence in body]
            for copy in range(times):
                shuffled = iter(rng.sample(sentences, len(sentences)))
                for article, body in zip(batch, bodies, strict=True):
                    changed = {
                        "id": f"{article['id']}-{copy}",
                        "date": str(date.fromisoformat(article["date"][:10]) - timedelta(3 * copy)),
                        "body": _DIGIT.sub(other_digit, "".join(islice(shuffled, len(body)))),
                    }
                    lines.write(orjson.dumps(article | changed if copy else article) + b"\n")


if __name__ == "__main__":
    enlarge(int(sys.argv[1]), Path(sys.argv[2]), list(map(Path, sys.argv[3:])))
