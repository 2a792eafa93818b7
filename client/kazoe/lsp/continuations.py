"""How the corpus goes on after the words before the cursor.

The context backs off a word at a time until the corpus has something usual to say. A number in it
stands first for itself, then for the numbers close to it, then for any.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kazoe import Corpus
from kazoe.lsp import prose
from kazoe.lsp.prose import ProseWord
from kazoe.render.text import printable

_LONGEST_CONTEXT = 6
_MOST = 8
_LEAST_HITS = 2
_MOST_CONTEXTS_MINED = 3
_OPENING_KINDS = ("noun", "verb", "affix", "number", "other")
_TELLING_KINDS = ("noun", "verb", "unit", "other")


class Continuation(NamedTuple):
    text: str
    """To be inserted at the cursor: a wording from an article, never a range."""
    hits: int
    pattern: str
    """What was counted: the context with the continuation."""


def continuations(corpus: Corpus, line: str, offset: int) -> list[Continuation]:
    """Best first. A wording that the corpus has only once is not offered."""
    words = prose.words_between(corpus, line, offset - prose.REACH, offset)
    mined: list[int] = []
    for pattern in _contexts(words):
        hits = prose.hits_of(corpus, pattern)
        # A shorter context with no more hits has the same ones.
        if hits >= _LEAST_HITS and hits not in mined:
            mined.append(hits)
            if usual := _usual_after(corpus, pattern):
                return [each for each in usual if not line.startswith(each.text, offset)]
            if len(mined) == _MOST_CONTEXTS_MINED:
                break
    return []


def _contexts(words: list[ProseWord]) -> Iterator[str]:
    """As patterns, the most particular first."""
    for first in range(max(len(words) - _LONGEST_CONTEXT, 0), len(words)):
        context = words[first:]
        kinds = [word.kind for word in context]
        if (
            kinds[0] in _OPENING_KINDS
            and any(kind in _TELLING_KINDS for kind in kinds)
            and all(word.kind != "symbol" or word.text in "、，・" for word in context)
        ):
            spellings = (prose.same_number, prose.close_number, prose.any_number)
            for number in spellings if "number" in kinds else spellings[:1]:
                yield prose.pattern_of(context, number)


def _usual_after(corpus: Corpus, pattern: str) -> list[Continuation]:
    usual: dict[str, Continuation] = {}
    for row in corpus.query(f"usage {pattern} limit:{_MOST}"):
        text = row["continuation"]
        if row["count"] >= _LEAST_HITS and text == printable(text):
            usual.setdefault(text, Continuation(text, row["count"], row["text"]))
    return list(usual.values())
