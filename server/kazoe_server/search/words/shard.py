"""Builds one shard: what morphology finds in some articles, without their text.

| Arrays | Hold |
|---|---|
| `word_starts` | A bit for each symbol of the folded text: whether a word begins there |
| `form_…` | Each lexeme's spellings, sorted by lexeme, and whether it is their usual one |
| `unusual_…` | The places where a spelling is not its usual lexeme: 行っ of 行う and not of 行く |
| `sentences` | Each sentence's terms by number, then `SENTENCE_END`. A term is a whole compound |
| `term_…` | Each term's digest, commonest spelling and number of articles |
"""

import re
from array import array
from collections import defaultdict
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np

from kazoe_query.scripts import is_hiragana, is_kanji
from kazoe_server.search.index.layout import narrow
from kazoe_server.search.words.lexemes import NO_LEXEME, Form, digest, form_of
from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.blocks import CompressedArticles
from kazoe_server.text import compounds
from kazoe_server.text.morphology import Morphology, morphology
from kazoe_server.text.sentences import SENTENCE_ENDS
from kazoe_server.text.symbols import FIELD_END, Symbols, fold_articles, from_symbols, to_symbols

PREFIX = "words-"
SENTENCE_END = 0
MOST_TERMS = 30_000
"""Only a large shard has more. It leaves out the rarest, which mostly occur once."""
TWO_BYTES = 128
"""A term from this number on takes two bytes: its high byte plus this, then its low byte."""
LONGEST_TERM = 24
BOILERPLATE_ARTICLES = 5
"""A sentence that stands in this many articles of a shard is no news."""

_FIELD_END = Form("\0", NO_LEXEME, "", compounds.OTHER)
_STRETCH = re.compile(r".{1,20000}\Z|.{1,20000}[。\n]|.{1,20000}", re.DOTALL)  # bounds the memory
_LATIN_SPACE = re.compile(" (?<=[a-z] )(?=[a-z])")
# Web addresses, and the decimals of M7.6 and iOS5.1, of which a compound would take a part.
_NO_TERM = re.compile(r"(?:https?://|www\.)[!-~]+|[0-9](?<=[a-z].)[0-9]*(?:\.[0-9]+)+")


class ShardWork(NamedTuple):
    articles: CompressedArticles
    user_words: tuple[str, ...]


class _Tokens(NamedTuple):
    forms: list[Form]
    numbers: Array
    """Each token's place in `forms`."""
    starts: Array
    """With the end of the text last."""


def build_shard(work: ShardWork) -> Arrays:
    symbols = fold_articles(*work.articles.columns("title", "body"))
    tagger = morphology(work.user_words)
    text = _with_dashes_after_names(symbols, tagger)
    tokens = _tokenize(text, symbols.field_starts, tagger)
    word_starts = np.zeros(len(text) + 1, bool)
    word_starts[tokens.starts] = True
    stops = np.flatnonzero(np.isin(symbols.text, [FIELD_END, *map(ord, SENTENCE_ENDS)]))
    return {
        "keys": narrow(work.articles.keys),
        "lengths": narrow(np.diff(symbols.field_starts[::2])),
        "word_starts": np.packbits(word_starts, bitorder="little"),
        **_form_arrays(tokens),
        **_term_arrays(text, tokens, stops, symbols.field_starts),
    }


def _with_dashes_after_names(symbols: Symbols, tagger: Morphology) -> str:
    """Folding takes the dash of ゾルバニア―東京 for ー. If that makes no known word, it is none."""
    text, mended = from_symbols(symbols.text), symbols.text.copy()
    is_respelled = (symbols.original_slots % 2 == 1) & (symbols.original_characters != ord("ｰ"))
    places = symbols.original_slots[is_respelled] // 2
    for at in places[symbols.text[places] == ord("ー")].tolist():
        start = max(at - LONGEST_TERM, 0)
        words = tagger.words(text[start : at + LONGEST_TERM])
        word = next(each for each in words if start + each.end > at)
        if not word.reading or start + word.start == at:
            mended[at] = ord("—")
    return from_symbols(mended)


def _tokenize(text: str, field_starts: Array, tagger: Morphology) -> _Tokens:
    """Field by field, so that no article's words depend on its neighbours."""
    number_of: dict[str, int] = defaultdict(count(1).__next__)
    known: dict[str, array[int]] = {}
    tokens = array("i", [0])
    for start, following in pairwise(field_starts.tolist()):
        field = text[start : following - 1]
        if field not in known:
            found = chain.from_iterable(map(tagger.lexical_tokens, _STRETCH.findall(field)))
            known[field] = array("i", map(number_of.__getitem__, found))
        tokens += known[field]
        tokens.append(0)
    forms, numbers = [_FIELD_END, *map(form_of, number_of)], np.frombuffer(tokens, np.int32)
    lengths = np.array([len(form.surface) for form in forms], np.int32)
    return _Tokens(forms, numbers, np.append(np.int32(0), lengths[numbers].cumsum(dtype=np.int32)))


def _form_arrays(tokens: _Tokens) -> Arrays:
    counts: dict[tuple[int, str], int] = defaultdict(int)
    for form, times in zip(tokens.forms, np.bincount(tokens.numbers).tolist(), strict=True):
        counts[form.lexeme, form.surface] += times
    usual = {surface: lexeme for lexeme, surface in sorted(counts, key=counts.__getitem__)}
    listed = sorted(pair for pair in counts if pair[0] != NO_LEXEME)
    row_of = {pair: row for row, pair in enumerate(listed)}

    rows = np.array([row_of.get((form.lexeme, form.surface), len(listed)) for form in tokens.forms])
    is_unusual = np.array([usual[form.surface] != form.lexeme for form in tokens.forms])
    unusual = np.flatnonzero(is_unusual[tokens.numbers])
    return {
        "form_lexemes": np.array([lexeme for lexeme, _ in listed], np.int64),
        "form_counts": np.array([counts[pair] for pair in listed], np.int32),
        "form_is_usual": np.array([usual[surface] == lexeme for lexeme, surface in listed], bool),
        **_spellings("form", [surface for _, surface in listed]),
        "unusual_starts": tokens.starts[unusual],
        "unusual_forms": rows[tokens.numbers[unusual]].astype(np.int32),
    }


def _term_arrays(text: str, tokens: _Tokens, stops: Array, field_starts: Array) -> Arrays:
    spans = compounds.compound_spans(_roles(text, tokens))
    first, last = np.fromiter(chain.from_iterable(spans), np.int32).reshape(-1, 2).T
    sentence = stops.searchsorted(tokens.starts[first]) - 1
    is_news = ~_boilerplate(tokens, stops, field_starts)[sentence]
    first, last, sentence = first[is_news], last[is_news], sentence[is_news]

    term, spellings, digests = _terms(text, tokens, first, last)
    term, sentence = term[term != SENTENCE_END], sentence[term != SENTENCE_END]
    # Each sentence before a term's own adds one SENTENCE_END before it.
    stream = np.full(len(term) + len(stops) - 1, SENTENCE_END, np.uint16)
    stream[np.arange(len(term)) + sentence] = term
    packed, offsets = _packed(stream)
    first_sentences = stops.searchsorted(field_starts[::2] - 1)
    article_starts = offsets[first_sentences + sentence.searchsorted(first_sentences)]
    article = first_sentences.searchsorted(sentence, "right")
    terms_of_articles = _distinct(article << 16 | term) & 0xFFFF
    return {
        "sentences": packed,
        "sentence_starts": article_starts.astype(np.int32),
        "term_digests": digests,
        "term_articles": narrow(np.bincount(terms_of_articles, minlength=len(digests) + 1)[1:]),
        **_spellings("term", spellings),
    }


def _roles(text: str, tokens: _Tokens) -> str:
    """Each token's role in a compound. A space within Latin words is one of them: Go To Travel."""
    roles = np.array([ord(form.role) for form in tokens.forms], np.uint8)[tokens.numbers]
    for expression, role in ((_LATIN_SPACE, compounds.LATIN), (_NO_TERM, compounds.OTHER)):
        for found in expression.finditer(text):
            first, last = tokens.starts.searchsorted(np.array(found.span(), np.int32))
            roles[first:last] = ord(role)
    return roles.tobytes().decode()


def _packed(numbers: Array) -> tuple[Array, Array]:
    """The bytes, and where each number starts and the last one ends."""
    is_long = numbers >= TWO_BYTES
    offsets = np.append(0, (1 + is_long).cumsum())
    packed = np.empty(offsets[-1], np.uint8)
    packed[offsets[1:] - 1] = numbers & 0xFF
    packed[offsets[:-1][is_long]] = TWO_BYTES + (numbers[is_long] >> 8)
    return packed, offsets


def _boilerplate(tokens: _Tokens, stops: Array, field_starts: Array) -> Array:
    """Whether each sentence recurs, but for its numbers, in articles that otherwise differ."""
    digests = [digest(form.surface) * (form.role != compounds.DIGITS) for form in tokens.forms]
    sums = np.append(0, np.array(digests)[tokens.numbers].cumsum())
    opening = tokens.starts.searchsorted(stops[:-1] + 1)
    closing = np.maximum(tokens.starts.searchsorted(stops[1:]), opening)
    wordings, wording = np.unique(sums[closing] - sums[opening], return_inverse=True)

    article, in_body = np.divmod(field_starts.searchsorted(stops[1:], "right") - 1, 2)
    articles_having = np.bincount(_distinct(article * len(wordings) + wording) % len(wordings))
    recurs = articles_having[wording] >= BOILERPLATE_ARTICLES
    # An article that is a copy throughout, such as a wire story, keeps its sentences.
    has_own_text = np.bincount(article, ~recurs & (in_body == 1) & (closing > opening)) > 0
    is_boilerplate: Array = recurs & has_own_text[article]
    return is_boilerplate


def _terms(text: str, tokens: _Tokens, first: Array, last: Array) -> tuple[Array, list[str], Array]:
    """Each compound's term, from 1 up or `SENTENCE_END` for none; the terms' spellings and digests.

    Compounds that differ in spelling alone (売上高, 売り上げ高) are one term.
    """
    number_of: dict[str, int] = defaultdict(count().__next__)
    slices = map(slice, tokens.starts[first].tolist(), tokens.starts[last].tolist())
    spelled = np.fromiter(map(number_of.__getitem__, map(text.__getitem__, slices)), np.int32)
    spellings = list(number_of)
    _, examples, counts = np.unique(spelled, return_index=True, return_counts=True)

    term_of = np.full(len(spellings), SENTENCE_END)
    terms: dict[str, int] = {}
    kept: list[str] = []
    for number in np.argsort(-counts, kind="stable").tolist():
        parts = tokens.numbers[first[examples[number]] : last[examples[number]]].tolist()
        forms = [tokens.forms[part] for part in parts]
        if _is_telling(spellings[number], forms):
            standard = "".join(form.standard for form in forms)
            if standard not in terms and len(terms) < MOST_TERMS:
                kept.append(spellings[number])
                terms[standard] = len(kept)
            term_of[number] = terms.get(standard, SENTENCE_END)
    return term_of[spelled], kept, np.array(list(map(digest, terms)), np.int64)


def _is_telling(spelling: str, forms: list[Form]) -> bool:
    """False for what is no subject of news: a lone letter or counter, or a word like ところ."""
    if len(spelling) == 1:
        return is_kanji(spelling) and forms[0].role in (compounds.NOUN, compounds.NAME)
    is_plain_kana = is_hiragana(spelling) and all(form.role != compounds.NAME for form in forms)
    return len(spelling) <= LONGEST_TERM and not (is_plain_kana and len(spelling) <= 3)


def _distinct(numbers: Array) -> Array:
    """`np.unique` hashes, which takes ten times as long as this sort."""
    ascending = np.sort(numbers)
    distinct: Array = ascending[np.diff(ascending, prepend=-1) > 0]
    return distinct


def _spellings(name: str, strings: list[str]) -> dict[str, Array]:
    starts = np.cumsum([0, *map(len, strings)], dtype=np.int32)
    return {f"{name}_text": to_symbols("".join(strings)), f"{name}_text_starts": starts}
