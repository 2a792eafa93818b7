"""Query text to tokens. It never fails, so that an editor can colour half-typed input."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from kazoe_query.commands import OPTIONS
from kazoe_query.errors import Span
from kazoe_query.fold import fold_query

OPERATORS = ("AND", "OR", "NOT", "NEAR")
COMMENT_MARKS = ("#", "＃")
"""In a file of queries, a line that begins with one is a comment."""

QUOTED = r'"(?:[^"]|"")*+"?'
"""The closing mark is optional here; the parser asks for it."""
_CURLY_QUOTED = r"[“”][^“”\"]+”(?![^\s)])"  # what an input method types for "
_SPACED_RANGE = r"\[ *[^\s\[\]\"]{0,40} *(?:\.\.|~) *[^\s\[\]\"]{0,40} *\]"
_OPTION = re.compile(f"(?:{'|'.join(OPTIONS)}):")
_WORD = re.compile(rf"(?:{_OPTION.pattern})?{_CURLY_QUOTED}|(?:{QUOTED}|{_SPACED_RANGE}|\S)++")
_OPERATOR = re.compile(rf"(?:{'|'.join(OPERATORS).lower()})(?![^\s()])")
_QUOTED_OR_PARENTHESIS = re.compile(rf"{QUOTED}|[()]")
# (株)ライブドア and (1)を are text: a group never runs straight on into more of a word.
_PARENTHESISED_PREFIX = re.compile(r"\([^\s()\"]*\)[^\s)]")
_NEXT = re.compile(r"\S")

TokenKind = Literal["word", "option", "operator", "open", "close"]


class Token(NamedTuple):
    kind: TokenKind
    text: str
    """Folded."""
    span: Span
    """In the text as typed."""


def tokenize(query: str) -> list[Token]:
    folded = fold_query(query)
    text, tokens, depth, at = folded.text, [], 0, 0
    while next_character := _NEXT.search(text, at):
        start = next_character.start()
        kind: TokenKind
        if text[start] == "(" and not _PARENTHESISED_PREFIX.match(text, start):
            kind, at, depth = "open", start + 1, depth + 1
        elif text[start] == ")" and depth:
            kind, at, depth = "close", start + 1, depth - 1
        elif (operator := _OPERATOR.match(text, start)) and (
            # Only capitals make one, so that the English word "or" can be searched for.
            query[folded.origin(start) : folded.origin(operator.end())].isupper()
        ):
            kind, at = "operator", operator.end()
        else:
            at = _word_end(text, start, in_group=depth > 0)
            kind = "option" if _OPTION.match(text, start) else "word"
        span = folded.origin_span(start, at)
        tokens.append(Token(kind, text[start:at], span))
    return tokens


def unquote(word: str) -> str:
    """A word as typed, without the quote marks around it."""
    if len(word) > 1 and word[0] in '"＂“”' and word[-1] in '"＂”':
        return re.sub('(["＂])["＂]', r"\1", word[1:-1])
    return word


def quote(text: str) -> str:
    """The word that stands for exactly these characters."""
    return '"' + text.replace("＂", "＂＂").replace('"', '""') + '"'


def quote_if_needed(text: str) -> str:
    """An id, name or option value as one word of a query."""
    plain = is_one_word(text) and not re.search(r'[\s"＂“”]', text)
    return text if plain else quote(text)


def is_one_word(text: str) -> bool:
    return [(token.kind, token.span) for token in tokenize(text)] == [("word", (0, len(text)))]


def as_typed(words: list[Token], query: str) -> str:
    return _spaced(words, [query[slice(*word.span)] for word in words])


def as_text(words: list[Token], query: str) -> str:
    """The words as typed, but without their quote marks."""
    return _spaced(words, [unquote(query[slice(*word.span)]) for word in words])


def _spaced(words: list[Token], spellings: list[str]) -> str:
    """The spellings, with one space wherever the words do not touch."""
    parts = spellings[:1]
    for (previous, word), spelling in zip(pairwise(words), spellings[1:], strict=True):
        parts.append(f" {spelling}" if word.span[0] > previous.span[1] else spelling)
    return "".join(parts)


def _word_end(text: str, start: int, in_group: bool) -> int:
    word = _WORD.match(text, start)
    assert word is not None
    if in_group:
        opened = 0
        for mark in _QUOTED_OR_PARENTHESIS.finditer(text, start, word.end()):
            opened += {"(": 1, ")": -1}.get(mark[0], 0)
            if opened < 0:
                return mark.start()
    return word.end()
