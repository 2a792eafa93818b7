"""Words of the user's prose, the patterns that stand for them, and examples of those patterns."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from kazoe import Corpus, Row
from kazoe.lsp.card import CardPart, columns
from kazoe.render.marks import within_sentence
from kazoe.render.text import printable
from kazoe.render.wording import moment
from kazoe_query import scripts
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_query.lexer import QUOTED, quote, unquote
from kazoe_query.numerals import NUMERAL_CHARACTERS, spell_number
from kazoe_query.terms import spell_range

JAPANESE = re.compile(f"[{scripts.JAPANESE}]")
REACH = 60
"""The most characters on either side of the cursor that are sent to the server."""

_EXAMPLES = 3
_EXAMPLE_CONTEXT = 12


class ProseWord(NamedTuple):
    start: int
    end: int
    text: str
    kind: str
    """As the server's `analyze` names it."""
    value: float = math.nan


class Example(NamedTuple):
    left: str
    match: str
    right: str
    origin: str

    @property
    def marked(self) -> str:
        return f"{self.left}«{self.match}»{self.right}"


def words_between(corpus: Corpus, line: str, start: int, end: int) -> list[ProseWord]:
    """None in a stretch without Japanese, so that notes in other languages are left alone."""
    start = max(start, 0)
    text = printable(line[start:end])
    if not JAPANESE.search(text):
        return []
    return [
        ProseWord(
            start + word["start"],
            start + word["end"],
            text[word["start"] : word["end"]],
            word["kind"],
            float(word.get("value", math.nan)),
        )
        for word in corpus.analyze(text)
    ]


def text_of(words: Sequence[ProseWord]) -> str:
    return "".join(word.text for word in words)


def same_number(value: float) -> str:
    return spell_range(value, value)


def close_number(value: float) -> str:
    return f"[~{spell_number(value)}]"


def any_number(value: float) -> str:
    return "[..]"


def pattern_of(words: Sequence[ProseWord], number: Callable[[float], str] = same_number) -> str:
    """Numbers become ranges, and all else is literal."""
    parts = []
    for is_number, run in groupby(words, lambda word: word.kind == "number"):
        if is_number:
            parts += [number(word.value) for word in run]
        else:
            parts.append(literal(text_of(list(run))))
    return "".join(parts)


def literal(text: str) -> str:
    """Quoted, so that prose is never read as syntax or as a number, unless it is plain words.

    Quotes also ask for one form of each kanji, which takes a check of every hit.
    """
    is_plain = all(JAPANESE.match(each) and each not in NUMERAL_CHARACTERS for each in fold(text))
    return text if is_plain else quote(text)


def readable(pattern: str) -> str:
    """For people, without the quote marks."""
    return printable(re.sub(QUOTED, lambda quoted: unquote(quoted[0]), pattern))


def hits_of(corpus: Corpus, pattern: str) -> int:
    hits: int = next(corpus.query(f"count {pattern} only:hits"))["hits"]
    return hits


def examples_of(corpus: Corpus, pattern: str) -> list[Example]:
    """The newest, one to an article, and none that repeats another's wording."""
    examples: dict[str, Example] = {}
    wordings = set()
    for hit in corpus.query(f"search {pattern} limit:{10 * _EXAMPLES}"):
        example = _example(hit)
        if example[:3] not in wordings:
            wordings.add(example[:3])
            # A hit in the body replaces one in the title: headlines are not written as prose is.
            if hit["article"] not in examples or hit["field"] == "body":
                examples[hit["article"]] = example
    return list(examples.values())[:_EXAMPLES]


def examples_section(corpus: Corpus, pattern: str) -> CardPart:
    examples = examples_of(corpus, pattern)
    return CardPart(_("Examples"), columns([(each.origin, each.marked) for each in examples]))


def _example(hit: Row) -> Example:
    left, right = within_sentence(hit)
    right = right.removesuffix("…")
    if len(left) > _EXAMPLE_CONTEXT:
        left = "…" + left[1 - _EXAMPLE_CONTEXT :]
    if len(right) > _EXAMPLE_CONTEXT:
        right = right[: _EXAMPLE_CONTEXT - 1] + "…"
    match = hit["match"]
    if len(match) > 2 * _EXAMPLE_CONTEXT:
        match = f"{match[: _EXAMPLE_CONTEXT - 1]}…{match[-_EXAMPLE_CONTEXT:]}"
    origin = f"{moment(hit)} {hit['source']}".rstrip()
    return Example(*map(printable, (left, match, right, origin)))
