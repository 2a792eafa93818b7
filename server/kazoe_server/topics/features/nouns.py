"""The nouns of a text, with compounds joined.

UniDic cuts ライブドア and 粉飾決算 into pieces. A run of nouns is therefore kept whole, which is
what a label shows, and also as its pieces and their neighbouring pairs, so that 耐震強度偽装 still
matches 耐震偽装. Dates are left out, and a quantity is never a label. Editions (14号,
第87回, 秋場所) get one spelling, since they tell two typhoons or two tournaments apart.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from kazoe_query.numerals import plain_number, read_number
from kazoe_server.text.morphology import Morphology, read_token
from kazoe_server.topics.features.abbreviations import SPELLED_OUT
from kazoe_server.topics.features.editions import join_storm_names, named_editions

LONGEST_COMPOUND = 24

# In a run, a word is written as ‣, the letter of its kind, and its surface. Besides these kinds,
# J is the dot that joins words in katakana or the ノ of 若ノ鵬, and Q a quantity.
_KINDS = {
    ("名詞", "固有名詞"): "N",  # name
    ("名詞", "数詞"): "D",  # digits
    ("名詞", "普通名詞", "副詞可能"): "A",  # also an adverb: 今年, 前
    ("名詞", "普通名詞", "助数詞可能"): "U",  # unit
    ("名詞", "普通名詞"): "C",  # common noun
    ("記号", "文字"): "C",
    ("接頭辞",): "P",
    ("形状詞", "一般"): "P",  # 高等 of 高等学校
    ("接尾辞", "名詞的", "助数詞"): "U",
    ("接尾辞", "名詞的"): "S",
}
_NO_NOUN = re.compile(r"[ぁ-ゖー]{1,2}|ちゃん|[氏様等達]|[\W_]+")
_ADDRESS = re.compile(r"https?://[!-~]+|‣")
_FOREIGN = re.compile("[ァ-ヺー]{2,}|[A-Za-z][A-Za-z0-9]+")

_ALPHANUMERIC = re.compile(r"(?<![0-9])‣.[A-Za-z][A-Za-z0-9]*(?:‣.[A-Za-z0-9]+(?=‣|$))+")
_NUMBER = re.compile(r"(‣P[^‣]+)?((?:‣D[^‣]+)+)((?:‣[USA][^‣]+|‣.(?:[^‣]|[a-z]{2})(?=‣|$))*)")
_LOOSE_ENDS = re.compile(r"^(?:‣S[^‣]+|‣A[^‣]{2,})+|(?:‣[PA][^‣]+|‣S[後中])+$")
_LOOSE_JOINT = re.compile(
    "‣J(?:(?<![ァ-ヺー]‣J)・|・(?!‣.[ァ-ヺ])|(?<![一-龠]‣J)ノ|ノ(?!‣.[一-龠]))"
)
_MARK = re.compile("‣.")


# A plain tuple, which the garbage collector stops visiting: the cache holds very many.
Noun = tuple[str, bool, bool]
"""The text; whether it holds a proper noun, or a word in katakana or Latin letters; and whether it
is whole, not a piece of a longer compound."""


def noun_runs(text: str, tagger: Morphology) -> Iterator[str]:
    """Each run of adjacent nouns, in the form that `nouns_of` reads."""
    plain = _ADDRESS.sub(" ", join_storm_names(unicodedata.normalize("NFKC", text)))
    return filter(None, "".join(map(_marked, tagger.tokens(plain))).split(" "))


@lru_cache(maxsize=1 << 17)
def nouns_of(run: str) -> tuple[Noun, ...]:
    editions = named_editions(_MARK.sub("", run))
    run = _LOOSE_JOINT.sub(" ", run)
    run = _ALPHANUMERIC.sub(lambda letters: "‣N" + _MARK.sub("", letters[0]), run)
    compounds = (_NUMBER.sub(_set_apart, run) if "‣D" in run else run).split(" ")
    nouns = [noun for compound in filter(None, compounds) for noun in _compound(compound)]
    nouns += [(edition, False, False) for edition in editions]
    shortened = ((SPELLED_OUT.get(text.lower()), name) for text, name, _ in nouns)
    return (*nouns, *((long, name, False) for long, name in shortened if long))


def begins_with_kanji(word: str) -> bool:
    return word >= "一"


@lru_cache(maxsize=1 << 17)
def _marked(token: str) -> str:
    surface, *pos = read_token(token)
    if surface in ("・", "ノ"):
        return f"‣J{surface}"
    kinds = (_KINDS.get(tuple(pos[:depth])) for depth in (3, 2, 1))
    kind = next(filter(None, kinds), None)
    return f"‣{kind}{surface}" if kind and not _NO_NOUN.fullmatch(surface) else " "


def _set_apart(number: re.Match[str]) -> str:
    prefix, digits, unit = (_MARK.sub("", part or "") for part in number.groups())
    value = read_number(digits)
    if value is not None and unit.startswith("号") and unit != "号線":
        return f"‣N{plain_number(value)}号 "
    if value is not None and prefix == "第" and unit.startswith("回"):
        return f" ‣N第{plain_number(value)}回 "
    is_time = unit.startswith(tuple("年月日時分秒"))
    return f" ‣Q{digits}{unit} " if not is_time and (unit or len(digits) > 2) else " "


def _compound(run: str) -> Iterator[Noun]:
    words = _LOOSE_ENDS.sub("", run).split("‣")[1:]
    pieces = list(map(_piece, words))
    for word, (text, name) in zip(words, pieces, strict=True):
        if word[0] in "NQ" or (word[0] == "C" and (len(text) > 1 or begins_with_kanji(text))):
            yield text, name, len(words) == 1 and word[0] != "Q"
    if len(pieces) > 2:
        for left, right in pairwise(piece for piece in pieces if piece[0] != "・"):
            yield left[0] + right[0], left[1] or right[1], False
    if len(pieces) > 1:
        texts, names = zip(*pieces, strict=True)
        if len(whole := "".join(texts)) <= LONGEST_COMPOUND:
            yield whole, any(names), True


@lru_cache(maxsize=1 << 16)
def _piece(word: str) -> tuple[str, bool]:
    """Its text, and whether it is a name."""
    return word[1:], word[0] == "N" or bool(_FOREIGN.fullmatch(word, 1))
