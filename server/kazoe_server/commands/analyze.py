"""The words of a piece of prose, for editors, which have no morphology of their own."""

import re
from collections.abc import Iterator

from kazoe_query.fold import fold_with_offsets
from kazoe_query.numerals import plain_number
from kazoe_server.commands.result import Row
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import Word, morphology
from kazoe_server.text.numbers import find_numbers

_KINDS = {
    "名詞": "noun",
    "形状詞": "noun",
    "記号": "noun",
    "補助記号": "noun",  # a letter that the dictionary lacks, such as 𠮷
    "接頭辞": "affix",
    "接尾辞": "affix",
    "動詞": "verb",
    "形容詞": "verb",
    "助動詞": "ending",
    "助詞": "particle",
}
_LETTER = re.compile(r"[^\W_]")
_UNIT_SIGN = re.compile("[%‰℃°㌀-㏿]")


def analyze(text: str, snapshot: Snapshot) -> list[Row]:
    """Words that cover the text. A number is one word, however the dictionary would cut it."""
    folded = fold_with_offsets(text)
    return [
        word | {"start": folded.origin(start) if start else 0, "end": folded.origin(end)}
        for start, end, word in _words(folded.text, snapshot.words)
    ]


def _words(text: str, user_words: tuple[str, ...]) -> Iterator[tuple[int, int, Row]]:
    tagger = morphology(user_words)
    numbers = {number.start: number for number in find_numbers(text, tagger)}
    at, number_end = 0, None
    for word in tagger.words(text):
        while at < word.end:
            if number := numbers.get(at):
                yield at, number.end, {"kind": "number", "value": plain_number(number.value)}
                at = number_end = number.end
            else:
                end = next((cut for cut in range(at, word.end) if cut in numbers), word.end)
                yield at, end, {"kind": _kind(word, text[at:end], at == number_end)}
                at = end


def _kind(word: Word, surface: str, follows_number: bool) -> str:
    if follows_number and _UNIT_SIGN.match(surface):
        return "unit"
    if not _LETTER.search(surface):
        return "symbol"
    if follows_number and word.pos1 in ("名詞", "接尾辞", "記号"):
        return "unit"
    if word.pos2 == "接続助詞" and word.lemma == "て":
        return "ending"
    return _KINDS.get(word.pos1, "other")
