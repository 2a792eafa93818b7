"""Notes that offer another query: the one that was probably meant, or one that counts better."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kazoe_query.commands import COMMANDS
from kazoe_query.fold import fold
from kazoe_query.language import _, translatable
from kazoe_query.quantities import with_ranges
from kazoe_query.rewriting import argument_as_typed, joined, options_as_typed
from kazoe_query.syntax import Numeral, Pattern, Query, Term, Text, wanted_terms
from kazoe_query.terms import literal_pieces, spell_literal
from kazoe_server.commands.hints import occurs, unfinished_period_notes, why_no_hits
from kazoe_server.commands.result import Result
from kazoe_server.commands.selection import Selection, has_all_words
from kazoe_server.search.index.index import Index
from kazoe_server.search.words.index import WordIndex, has_characters
from kazoe_server.search.words.pitfalls import enclosing_word, in_other_kana, other_forms

_LONGEST_WORD = 12
_LONGEST_SPELLING = 30
_MOST_TERMS = 3
"""Of a pattern, that get advice. It may run in the socket loop."""
_DISTINCTIVE = 4
_ALSO_OCCURS = translatable("{term} also occurs as {others}. To take them together: {query}")
_COMMA = re.compile("[、､,，]")


class Offer(NamedTuple):
    note: str
    """It ends with the query."""
    query: str


def advised(result: Result, query: Query, selection: Selection, hits: Sequence[int]) -> Result:
    """The result with its notes and `offers`. `hits` has a number for each pattern, 0 for none."""
    patterns = [named.pattern for named in query.patterns] or filter(None, [query.pattern])
    plain = selection.snapshot.cached(Index.load)
    notes = [*selection.notes, *result.notes]
    offers: list[Offer] = []
    for pattern, found in zip(patterns, hits, strict=False):
        if not found and not selection.notes:
            if query.options.whole_words and occurs(plain, pattern, selection.scope):
                offers += _without_whole_words(query, pattern)
            else:
                notes += why_no_hits(plain, pattern, query.options)
                offers += _comma_offers(query, plain, pattern)
        if query.command == "count" or not found:
            offers += _spelling_offers(query, selection, pattern, found)
        offers += _range_offers(query, pattern)
    notes += [offer.note for offer in offers]
    notes += unfinished_period_notes(plain, query.options)
    queries = list(dict.fromkeys(offer.query for offer in offers))
    meta = {**result.meta, "offers": queries} if queries else result.meta
    return result._replace(notes=list(dict.fromkeys(notes)), meta=meta)


def _without_whole_words(query: Query, pattern: Pattern) -> Iterator[Offer]:
    command = "search" if query.command in ("keywords", "related") else query.command
    options = options_as_typed(query, *(name for name in COMMANDS[command].options if name != "as"))
    terms = ", ".join(_typed(query, term) for term in wanted_terms(pattern)[:_MOST_TERMS])
    meant = joined(command, argument_as_typed(query), options)
    yield _offer(
        _("{term} occurs only inside longer words. To find those: {query}"), meant, term=terms
    )


def _comma_offers(query: Query, index: Index, pattern: Pattern) -> Iterator[Offer]:
    for term in wanted_terms(pattern)[:_MOST_TERMS]:
        typed = _typed(query, term)
        if '"' in fold(typed) or occurs(index, term):
            continue
        parts = list(filter(None, _COMMA.split(typed)))
        if len(parts) > 1 and any(occurs(index, _as_term(part)) for part in parts):
            if query.command == "count" and term is pattern:
                note, meant = _("To compare the terms: {query}"), ", ".join(parts)
            else:
                note, meant = _("To find any of the terms: {query}"), " OR ".join(parts)
                meant = meant if term is pattern else f"({meant})"
            yield _offer(note, _replaced(query, term, meant))


def _spelling_offers(
    query: Query, selection: Selection, pattern: Pattern, hits: int
) -> list[Offer]:
    """Morphology knows more, but may be missing, and often misreads a word in hiragana."""
    if query.options.whole_words and hits:
        return []
    by_words = list(_word_offers(query, selection, pattern, hits))
    return by_words or list(_kana_offers(query, selection.snapshot.cached(Index.load), pattern))


def _kana_offers(query: Query, index: Index, pattern: Pattern) -> Iterator[Offer]:
    for term in wanted_terms(pattern)[:_MOST_TERMS]:
        if len(text := _plain_text(term)) > _LONGEST_SPELLING:
            continue
        is_absent = len(text) > 1 and not has_characters(index, text)
        # A short text is often another word in the other kana: タイ, たい.
        if (is_absent or len(text) >= _DISTINCTIVE) and (other := in_other_kana(index, text)):
            if is_absent:
                meant = _replaced(query, term, spell_literal(other))
                yield _offer(_("The corpus writes {other}: {query}"), meant, other=other)
            else:
                typed = _typed(query, term)
                meant = _replaced(query, term, f"({typed} OR {spell_literal(other)})")
                yield _offer(_(_ALSO_OCCURS), meant, term=typed, others=other)


def _word_offers(
    query: Query, selection: Selection, pattern: Pattern, hits: int
) -> Iterator[Offer]:
    snapshot = selection.snapshot
    if query.options.whole_words or not snapshot.cached(has_all_words):
        return
    words, meant = snapshot.cached(WordIndex.load), f"{query.text.rstrip()} as:word"
    for term in wanted_terms(pattern)[:_MOST_TERMS]:
        if not 0 < len(text := _plain_text(term)) <= _LONGEST_WORD or not words.is_expression(text):
            continue
        typed = _typed(query, term)
        if hits and (longer := enclosing_word(words, text, selection.scope)):
            if longer.is_sampled:
                note = _(
                    "In a sample, most hits of {term} lie inside a longer word, such as {longer}. "
                    "For the word alone: {query}"
                )
            else:
                note = _(
                    "Most hits of {term} lie inside a longer word, such as {longer}. "
                    "For the word alone: {query}"
                )
            yield _offer(note, meant, term=typed, longer=longer.text)
        if others := other_forms(words, text, selection.scope):
            yield _offer(_(_ALSO_OCCURS), meant, term=typed, others=", ".join(others))


def _range_offers(query: Query, pattern: Pattern) -> Iterator[Offer]:
    for term in wanted_terms(pattern)[:_MOST_TERMS]:
        if not any(isinstance(piece, Numeral) for phrase in term.phrases for piece in phrase):
            continue
        typed = fold(_typed(query, term))
        if not re.search(r'["“\[]', typed) and (meant := with_ranges(typed)) != typed:
            note = _("{term} was matched as it is written. To match by value: {query}")
            yield _offer(note, _replaced(query, term, meant), term=_typed(query, term))


def _offer(note: str, query: str, **places: str) -> Offer:
    return Offer(note.format(query=query, **places), query)


def _plain_text(term: Term) -> str:
    """Empty unless the term is unquoted text, without a number or a gap."""
    match term.phrases:
        case [[Text(text, quoted=False)]]:
            return text
    return ""


def _as_term(text: str) -> Term:
    return Term((literal_pieces(fold(text)) or (Text(text),),))


def _typed(query: Query, term: Term) -> str:
    return query.text[slice(*term.span)]


def _replaced(query: Query, term: Term, replacement: str) -> str:
    return query.text[: term.span[0]] + replacement + query.text[term.span[1] :]
