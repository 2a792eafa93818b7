"""What the corpus offers for a half-typed query."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from kazoe_query.completion import Candidate, what_fits
from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.lexer import Token, quote, quote_if_needed, tokenize
from kazoe_query.options import read_options
from kazoe_query.parser import MAX_QUERY_CHARACTERS
from kazoe_query.syntax import Options, Term, ranges_of
from kazoe_query.terms import read_term, spell_literal
from kazoe_server.commands.result import Row
from kazoe_server.figures.lookup import statistic_names
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.matching import single_phrase
from kazoe_server.search.usage.phrases import usual_phrases
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import morphology
from kazoe_server.topics.catalog import topic_labels

MOST_NAMES = 50
MOST_PHRASES = 20


def complete(text: str, offset: int, snapshot: Snapshot) -> list[Row]:
    """Candidates for `text[start:offset]`, those that the query language itself has first."""
    if len(text) > MAX_QUERY_CHARACTERS:
        return []
    offset = max(0, min(offset, len(text)))
    candidates, lookup, start = what_fits(text, offset)
    if lookup == "pattern":
        candidates += _phrases(text, start, offset, snapshot)
    elif lookup in ("source", "topic"):
        sizes = snapshot.cached(_source_sizes if lookup == "source" else topic_labels)
        candidates += [
            Candidate(quote_if_needed(name), start, lookup, _counted(sizes[name], "article"))
            for name in _names_with(text[start:offset], sizes)
        ]
    elif lookup in ("statistic", "series"):
        candidates += [
            Candidate(quote_if_needed(name), start, "statistic", "")
            for name in _names_with(text[start:offset], statistic_names(snapshot))
        ]
    return [candidate._asdict() for candidate in candidates]


def _phrases(text: str, start: int, offset: int, snapshot: Snapshot) -> Iterator[Candidate]:
    """The word with each usual continuation of its last phrase; typed ranges and gaps stay."""
    word = text[start:offset]
    word += '"' * (fold(word).count('"') % 2)
    term = _read(word)
    if term is None or not term.phrases[-1]:
        return
    index = snapshot.cached(Index.load)
    last, scope = Term(term.phrases[-1:]), index.scope(_filters(text))
    usages, _ = usual_phrases(index, morphology(snapshot.words), last, scope, MOST_PHRASES)
    if len(term.phrases) == 1 and not ranges_of(term):
        yield from (Candidate(u.text, start, "phrase", _counted(u.hits, "hit")) for u in usages)
        return
    for added in dict.fromkeys(usage.continuation for usage in usages):
        quoted = fold(word).endswith('"')
        longer = word[:-1] + quote(added)[1:] if quoted else word + spell_literal(added)
        # Counting across a gap would take too long between two keys.
        phrase = (read := _read(longer)) and single_phrase(read)
        detail = _counted(index.count_hits(phrase, scope), "hit") if phrase else ""
        yield Candidate(longer, start, "phrase", detail)


def _read(word: str) -> Term | None:
    try:
        return read_term(tokenize(word)[0], word)
    except QueryError:
        return None


def _filters(text: str) -> Options:
    """Those of the query's filters that can be read so far."""
    readable: list[Token] = []
    for token in tokenize(text):
        if token.kind == "option":
            with suppress(QueryError):
                read_options("usage", [*readable, token], text)
                readable.append(token)
    return read_options("usage", readable, text)


def _names_with(typed: str, names: Iterable[str]) -> list[str]:
    """The names that begin with what was typed, then those that hold it."""
    typed = fold(typed).strip('"')
    holding = [name for name in dict.fromkeys(names) if typed in fold(name)]
    return sorted(holding, key=lambda name: not fold(name).startswith(typed))[:MOST_NAMES]


def _source_sizes(snapshot: Snapshot) -> dict[str, int]:
    index = snapshot.cached(Index.load)
    sizes = zip(index.source_names, np.bincount(index.sources).tolist(), strict=True)
    return {name: size for name, size in sorted(sizes, key=lambda each: -each[1]) if name}


def _counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'' if count == 1 else 's'}"
