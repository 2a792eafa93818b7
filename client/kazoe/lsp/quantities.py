"""The hover on a number of prose: the ranges that the corpus reports in that place."""

from collections.abc import Iterator
from itertools import takewhile

from kazoe import Corpus, Row
from kazoe.lsp import prose
from kazoe.lsp.card import Card, CardPart, columns
from kazoe.lsp.prose import ProseWord
from kazoe.render.marks import SENTENCE_ENDS
from kazoe.render.plot import bar
from kazoe.render.wording import counted, range_name
from kazoe_query.language import _

_LEAST_HITS = 3
_RANGES = 6
_BAR_WIDTH = 12
_WORDS_BEFORE, _WORDS_AFTER = 5, 2
_SUBJECTS = 2


def quantity_card(corpus: Corpus, words: list[ProseWord], at: int) -> Card | None:
    """`words[at]` is the number. The place is the most particular that has enough values."""
    end = at + 1 + (at + 1 < len(words) and words[at + 1].kind == "unit")
    quantity = words[at:end]
    places = list(dict.fromkeys(_places(words, at, end)))
    if not places:
        return None
    enough = (place for place in places[:-1] if prose.hits_of(corpus, place) >= _LEAST_HITS)
    place = next(enough, places[-1])
    ranges = list(corpus.query(f"numbers {place}"))
    card = Card(quantity[0].start, quantity[-1].end, prose.text_of(quantity), "")
    if not ranges:
        return card._replace(summary=_("has nothing like it in the corpus"))
    value, total = words[at].value, sum(row["count"] for row in ranges)
    lines = [prose.readable(place), *_histogram(ranges, value, total)]
    return card._replace(
        summary=_standing(ranges, value).format(values=counted(total, "value")),
        sections=[CardPart(_("Usual ranges"), lines), prose.examples_section(corpus, place)],
    )


def _places(words: list[ProseWord], at: int, end: int) -> Iterator[str]:
    """As in 負債は約[..]円, [..]歳の男, 投票率*[..]%, [..]%減 and [..]円, in this order."""
    before = _plain(words[:at][::-1][:_WORDS_BEFORE])[::-1]
    after = _plain(words[end:][:_WORDS_AFTER])
    quantity = words[at:end]

    def place(left: list[ProseWord], right: list[ProseWord]) -> str:
        return prose.pattern_of([*left, *quantity, *right], prose.any_number)

    for first, word in enumerate(before):
        if word.kind == "noun":
            yield place(before[first:], [])
    if len(quantity) > 1:
        if len(after) > 1 and (after[0].text, after[1].kind) == ("の", "noun"):
            yield place([], after)
        for subject in list(_subjects(words[:at]))[:_SUBJECTS]:
            yield f"{prose.literal(subject)}*{place([], [])}"
        if after and after[0].kind == "noun":
            yield place([], after[:1])
        yield place([], [])


def _plain(words: list[ProseWord]) -> list[ProseWord]:
    return list(takewhile(lambda word: word.kind not in ("symbol", "number", "unit"), words))


def _subjects(words: list[ProseWord]) -> Iterator[str]:
    """The compounds that は or が marks in the sentence so far, nearest first."""
    backwards = list(takewhile(lambda word: word.text not in SENTENCE_ENDS, reversed(words)))
    for at, word in enumerate(backwards, 1):
        if word.kind == "particle" and word.text in "はが":
            compound = takewhile(lambda word: word.kind in ("noun", "affix"), backwards[at:])
            if subject := prose.text_of(list(compound)[::-1]):
                yield subject


def _holds(row: Row, value: float) -> bool:
    return bool(row["low"] <= value <= row["high"])


def _standing(ranges: list[Row], value: float) -> str:
    if value < ranges[0]["low"]:
        return _("is below the {values} reported in this place")
    if value > ranges[-1]["high"]:
        return _("is above the {values} reported in this place")
    if any(_holds(row, value) for row in ranges):
        return _("lies in a range of the {values} reported in this place")
    return _("lies between the ranges of the {values} reported in this place")


def _histogram(ranges: list[Row], value: float, total: int) -> list[str]:
    """The fullest ranges and the value's own, in order."""
    fullest = sorted(ranges, key=lambda row: -row["count"])[:_RANGES]
    rows = [
        (
            "▶" if _holds(row, value) else " ",
            range_name(row),
            f"{row['count']:,}",
            f"{row['count'] / total:.0%}",
            bar(row["count"] / fullest[0]["count"], _BAR_WIDTH),
        )
        for row in ranges
        if row in fullest or _holds(row, value)
    ]
    return columns(rows, right=(1, 2, 3))
