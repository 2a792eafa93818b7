"""A corpus some times as large: real sentences, recombined, with other numbers and dates."""

import random
import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from benchmarks.workload import Record

_NEIGHBOURS = 5000  # sentences are swapped among these, which keeps outlets and periods apart
_SENTENCE = re.compile("[^。]+。?")
_DIGIT = re.compile("[1-9１-９]")


def enlarged(articles: Iterator[Record], times: int) -> Iterator[Record]:
    rng = random.Random(0)

    def other_digit(digit: re.Match[str]) -> str:
        return chr(ord(digit[0]) - int(digit[0]) + rng.randint(1, 9))

    while batch := list(islice(articles, _NEIGHBOURS)):
        yield from batch
        bodies = [_SENTENCE.findall(article["body"]) for article in batch]
        sentences = [sentence for body in bodies for sentence in body]
        for copy in range(1, times):
            shuffled = iter(rng.sample(sentences, len(sentences)))
            for article, body in zip(batch, bodies, strict=True):
                yield article | {
                    "id": f"{article['id']}-{copy}",
                    "date": str(date.fromisoformat(article["date"][:10]) - timedelta(3 * copy)),
                    "body": _DIGIT.sub(other_digit, "".join(islice(shuffled, len(body)))),
                }
