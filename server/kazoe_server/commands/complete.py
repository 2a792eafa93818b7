"""What the corpus offers for a half-typed query."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from kazoe_query.completion import Fit, Suggestion, what_fits
from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.language import ngettext
from kazoe_query.lexer import Token, quote, quote_if_needed, tokenize, unquote
from kazoe_query.options import read_options
from kazoe_query.parser import MAX_QUERY_CHARACTERS
from kazoe_query.syntax import Options, Term, ranges_of
from kazoe_query.terms import read_term, spell_literal
from kazoe_server.commands.result import Row
from kazoe_server.commands.watch import watched
from kazoe_server.figures.graphs.catalogue import statistic_names
from kazoe_server.search.fields import SOURCE, Fields
from kazoe_server.search.filters import scope_of
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.matching import single_phrase
from kazoe_server.search.usage.phrases import usual_phrases
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import morphology
from kazoe_server.topics.catalog import topic_labels

MOST_NAMES = 50
MOST_PHRASES = 20
_KINDS = {"series": "statistic", "key": "field", "field value": "value"}


def complete(text: str, offset: int, snapshot: Snapshot) -> list[Row]:
    """Candidates for `text[start:offset]`, those that the query language itself has first."""
    if len(text) > MAX_QUERY_CHARACTERS:
        return []
    offset = max(0, min(offset, len(text)))
    fit = what_fits(text, offset)
    if fit.lookup == "pattern":
        found = _phrases(text, fit.start, offset, snapshot)
    elif fit.lookup == "watch":
        watches = _names_with(text[fit.start : offset], watched(snapshot))
        found = (Suggestion(watch, fit.start, "value", "") for watch in watches)
    else:
        found = _names(fit, text[:offset], snapshot)
    return [candidate._asdict() for candidate in (*fit.candidates, *found)]


def _names(fit: Fit, text: str, snapshot: Snapshot) -> Iterator[Suggestion]:
    """For text that ends at the cursor."""
    kind = _KINDS.get(str(fit.lookup), str(fit.lookup))
    ending = "=" if fit.lookup == "field" else ""
    sizes = _sizes_by_name(fit, text, snapshot)
    for name in _names_with(text[fit.start :], sizes):
        size = sizes[name]
        detail = ngettext("{count:,} article", "{count:,} articles", size) if size else ""
        yield Suggestion(quote_if_needed(name) + ending, fit.start, kind, detail.format(count=size))


def _sizes_by_name(fit: Fit, text: str, snapshot: Snapshot) -> Mapping[str, int]:
    """The best first, each with its number of articles, or 0 where that says nothing."""
    match fit.lookup:
        case "statistic" | "series":
            return dict.fromkeys(statistic_names(snapshot), 0)
        case "topic":
            return snapshot.cached(topic_labels)
        case "field" | "key":
            return dict.fromkeys(snapshot.cached(Fields.load).names, 0)
        case "source" | "field value":
            option = tokenize(text[: fit.start])[-1].text
            field = unquote(option.removeprefix("where:").removesuffix("="))
            column = snapshot.cached(Fields.load).column(
                SOURCE if fit.lookup == "source" else field
            )
            if column is None:
                return {}
            sizes = dict(zip(column.values, column.sizes.tolist(), strict=True))
            return {value: sizes[value] for value in column.commonest_values()}
        case _:
            return {}


def _phrases(text: str, start: int, offset: int, snapshot: Snapshot) -> Iterator[Suggestion]:
    """The word with each usual continuation of its last phrase; typed ranges and gaps stay."""
    word = text[start:offset]
    word += '"' * (fold(word).count('"') % 2)
    term = _read(word)
    if term is None or not term.phrases[-1]:
        return
    index = snapshot.cached(Index.load)
    last, scope = Term(term.phrases[-1:]), scope_of(snapshot, _filters(text))
    usages = usual_phrases(index, morphology(snapshot.words), last, scope, MOST_PHRASES).usages
    if len(term.phrases) == 1 and not ranges_of(term):
        yield from (Suggestion(u.text, start, "phrase", _hits(u.hits)) for u in usages)
        return
    for added in dict.fromkeys(usage.continuation for usage in usages):
        quoted = fold(word).endswith('"')
        longer = word[:-1] + quote(added)[1:] if quoted else word + spell_literal(added)
        # Counting across a gap would take too long between two keys.
        phrase = (read := _read(longer)) and single_phrase(read)
        detail = _hits(index.count_hits(phrase, scope)) if phrase else ""
        yield Suggestion(longer, start, "phrase", detail)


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


def _hits(count: int) -> str:
    return ngettext("{count:,} hit", "{count:,} hits", count).format(count=count)
