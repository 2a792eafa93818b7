"""The hover on a word of prose: its counts, usual phrases, examples and similar terms."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import takewhile, zip_longest

from kazoe import Corpus
from kazoe.background import BackgroundThread
from kazoe.lsp import prose
from kazoe.lsp.card import Card, CardPart, columns
from kazoe.lsp.prose import ProseWord
from kazoe.render.wording import counted
from kazoe_query.language import _

_PHRASES = 5
_SIMILAR = 6
_NEIGHBOURS = 3
_COMPOUND_KINDS = ("noun", "affix")


def term_card(corpus: Corpus, words: list[ProseWord], at: int) -> Card | None:
    """On the longest term around `words[at]` that the corpus has."""
    terms = list(_terms_around(words, at))
    if not terms:
        return None
    whole = terms[0]
    term = next((each for each in terms if prose.hits_of(corpus, prose.pattern_of(each))), None)
    if term is None:
        return Card(whole[0].start, whole[-1].end, prose.text_of(whole), _("is not in the corpus"))
    pattern = prose.pattern_of(term)
    # The similar words take as long as all the rest, so another worker finds them meanwhile.
    similar = _second_thread().submit(partial(_similar, corpus, pattern))
    phrases, examples = _usage(corpus, pattern), prose.examples_section(corpus, pattern)
    total = next(corpus.query(f"count {pattern}"))
    sections = [
        CardPart(_("Not in the corpus"), [] if term is whole else [prose.text_of(whole)]),
        CardPart(_("Usual phrases"), phrases),
        CardPart(_("Similar words"), similar.result()),
        examples,
    ]
    summary = _("{hits} in {articles}").format(
        hits=counted(total["hits"], "hit"), articles=counted(total["articles"], "article")
    )
    return Card(term[0].start, term[-1].end, prose.text_of(term), summary, sections)


def _terms_around(words: list[ProseWord], at: int) -> Iterator[list[ProseWord]]:
    """Longest first: the parts of a compound that hold the word, or a verb with its endings."""
    while at and words[at].kind == "ending":
        at -= 1
    if words[at].kind in _COMPOUND_KINDS:
        before = _run(words[:at][::-1], _COMPOUND_KINDS)
        after = _run(words[at + 1 :], _COMPOUND_KINDS)
    elif words[at].kind in ("verb", "other"):
        before, after = 0, _run(words[at + 1 :], ("ending",))
    else:
        return
    firsts, lasts = range(at, at - before - 1, -1), range(at, at + after + 1)
    spans = [words[first : last + 1] for first in firsts for last in lasts]
    yield from sorted(spans, key=lambda span: span[-1].end - span[0].start, reverse=True)


def _run(words: list[ProseWord], kinds: tuple[str, ...]) -> int:
    return len(list(takewhile(lambda word: word.kind in kinds, words[:_NEIGHBOURS])))


@cache
def _second_thread() -> BackgroundThread:
    return BackgroundThread(newest_only=False)


def _similar(corpus: Corpus, pattern: str) -> list[str]:
    alike = corpus.query(f"synonyms {pattern} limit:{_SIMILAR}")
    terms = [row["term"] for row in alike if not row.get("opposite")]
    return ["、".join(terms)] if terms else []


def _usage(corpus: Corpus, pattern: str) -> list[str]:
    """What follows the term, beside what precedes it."""
    sides = (
        [
            (f"{row['count']:,}", prose.readable(row["text"]))
            for row in corpus.query(f"usage {side} limit:{_PHRASES}")
        ]
        for side in (pattern, f"*{pattern}")
    )
    rows = [(*after, *before) for after, before in zip_longest(*sides, fillvalue=("", ""))]
    return columns(rows, right=(0, 2))
