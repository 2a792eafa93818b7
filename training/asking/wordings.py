"""Questions with the queries that they mean: written out, or made from `wordings.txt`."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent

_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile("[A-Z]")
_SUBJECT_IN_QUERY = re.compile("(?<![A-Z])[A-Z](?![A-Z])")
_SHARE_OF_TWO_NOUNS = 0.25
_LINKS = (*["の"] * 10, "による", "での", "への", "からの", "をめぐる", "で起きた", "に対する")
_ANY_RANGE = "[1..]円"
_QUOTED_SHARE = {"W": 0.45, "P": 0.7}
_TIMES = ("Tの", "Tの", "T、", "Tに", "Tで", "T ")


class Asked(NamedTuple):
    last: str
    """The query before it, if any."""
    text: str
    queries: list[str]
    """The one that is meant, then others that are as good."""


def read_questions(path: Path) -> Iterator[Asked]:
    for line in _lines(path):
        asked, _, queries = line.partition(" => ")
        last, _, text = asked.rpartition(" >> ")
        yield Asked(last, text, queries.split(" | "))


def made_questions(rng: random.Random) -> Iterator[Asked]:
    """More of a wording the more choices it has."""
    subjects, parts = _choices(HERE / "subjects.txt"), _choices(HERE / "wordings.txt")
    parts["J"] += [noun.lower() for noun in subjects["X"][::5]]  # a preamble may have any noun
    heading = None
    for line in _lines(HERE / "wordings.txt"):
        if line.startswith("["):
            heading = line[1:-1]
        elif heading is not None:
            for _ in range(min(10 + 2 * line.count("|"), 60)):
                wording = line if ">>" in heading else _embellished(line, rng)
                yield _filled(heading, _spelled_out(wording, parts, rng), subjects, rng)


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _choices(path: Path) -> dict[str, list[str]]:
    definitions = (line.split(" = ") for line in _lines(path) if " = " in line)
    return {letter: each.split("|") for letters, each in definitions for letter in letters}


def _embellished(wording: str, rng: random.Random) -> str:
    """Sometimes with a date, a preamble or an afterthought, if it is Japanese."""
    if wording.isascii():
        return wording
    when = rng.choice(_TIMES) if wording[0] in "XSW" and rng.random() < 0.2 else ""
    opening = "O" if rng.random() < 0.25 else ""
    ending = "E" if rng.random() < 0.06 else ""
    return opening + when + wording + ending


def _spelled_out(wording: str, parts: dict[str, list[str]], rng: random.Random) -> str:
    wording = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), wording)
    while any(letter in wording for letter in parts):
        wording = _SLOT.sub(lambda slot: rng.choice(parts.get(slot[0], [slot[0]])), wording)
    return wording


def _filled(
    heading: str, wording: str, subjects: dict[str, list[str]], rng: random.Random
) -> Asked:
    chosen = {letter: rng.choice(choices) for letter, choices in subjects.items()}
    if rng.random() < _SHARE_OF_TWO_NOUNS and ">>" not in heading:
        owner = rng.choice(subjects["X"])
        chosen |= {letter: owner + rng.choice(_LINKS) + chosen[letter] for letter in "XS"}

    def said(slot: re.Match[str]) -> str:
        is_quoted = not wording.isascii() and rng.random() < _QUOTED_SHARE.get(slot[0], 0.07)
        return f"「{chosen[slot[0]]}」" if is_quoted else chosen[slot[0]]

    queries = _SUBJECT_IN_QUERY.sub(lambda slot: chosen.get(slot[0], _ANY_RANGE), heading)
    last, _, query = queries.rpartition(" >> ")
    return Asked(last, _SLOT.sub(said, wording), [query])
