"""The articles to index, and seeded queries drawn from their text."""

import gzip
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

Record = dict[str, Any]

SAMPLED_CHARACTERS = 5_000_000

# Kana and kanji without numerals, on which every system's idea of a match is the same.
_PLAIN = re.compile("(?:(?![〇一二三四五六七八九十百千万億兆零])[ぁ-んァ-ヶー一-鿿])+")
_COUNTED = re.compile("(?<![0-9,.])([1-9][0-9]{0,3})([ぁ-ん一-鿿%]{1,2})")
_NOUN = re.compile("[一-鿿]{2,4}|[ァ-ヶー]{3,8}")


class RangeQuery(NamedTuple):
    low: int
    high: int
    unit: str
    regex: str

    def __str__(self) -> str:
        return f"[{self.low}..{self.high}]{self.unit}"

    def spellings(self) -> list[str]:
        """What a system without ranges has to ask for."""
        return [f"{value}{self.unit}" for value in range(self.low, self.high + 1)]


RANGES = (
    RangeQuery(20, 40, "歳の", "([23][0-9]|40)歳の"),
    RangeQuery(1000, 50000, "円", "([1-9],?[0-9]{3}|[1-4][0-9],?[0-9]{3}|50,?000)円"),
)


def records(files: Sequence[Path]) -> Iterator[Record]:
    for path in files:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            yield from map(orjson.loads, lines)


def write_records(path: Path, articles: Iterable[Record]) -> None:
    """The file is there only once it is whole."""
    with path.with_suffix(".part").open("wb") as lines:
        lines.writelines(orjson.dumps(article) + b"\n" for article in articles)
    path.with_suffix(".part").replace(path)


class Workload:
    """Every position of the text is equally likely, so frequent terms come up frequently."""

    def __init__(self, files: Sequence[Path], seed: int) -> None:
        self.random = random.Random(seed)
        characters = sum(len(record["body"]) for record in records(files))
        sampled = islice(records(files), 0, None, max(characters // SAMPLED_CHARACTERS, 1))
        self.text = "\n".join(record["body"] for record in sampled)
        self._found: dict[re.Pattern[str], list[re.Match[str]]] = {}

    def literals(self, count: int, lengths: Sequence[int] = (2, 2, 3, 3, 4, 5, 6, 8)) -> list[str]:
        """All different, so that no cache of answers can help."""
        found: dict[str, None] = {}
        while len(found) < count:
            start, length = self.random.randrange(len(self.text)), self.random.choice(lengths)
            if _PLAIN.fullmatch(literal := self.text[start : start + length]):
                found[literal] = None
        return list(found)

    def nouns(self, count: int) -> list[str]:
        return [match[0] for match in self._matches(_NOUN, count)]

    def ranges(self, count: int) -> list[str]:
        matches = self._matches(_COUNTED, count)
        return [f"[{m[1]}..{int(m[1]) * self.random.choice([2, 50])}]{m[2]}" for m in matches]

    def among(self, choices: Sequence[str], count: int) -> list[str]:
        return self.random.choices(choices, k=count)

    def _matches(self, pattern: re.Pattern[str], count: int) -> list[re.Match[str]]:
        if pattern not in self._found:
            self._found[pattern] = list(pattern.finditer(self.text))
        return self.random.choices(self._found[pattern], k=count)
