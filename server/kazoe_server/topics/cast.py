"""Who and where: the people, bodies and places that a story names most."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from kazoe_query.scripts import is_katakana
from kazoe_query.time.japan import ERAS
from kazoe_server.text.morphology import Morphology, Word
from kazoe_server.text.names import JAPAN, canonical_name, canonical_place
from kazoe_server.topics.articles import Mentions
from kazoe_server.topics.features.bags import IN_TITLE
from kazoe_server.topics.features.nouns import NounKind
from kazoe_server.topics.features.vectors import descending
from kazoe_server.topics.shards import codes_of
from kazoe_server.topics.timeline import emphasis

MOST_OF_A_ROLE = 5
EXAMINED_WORDS = 100
"""The most used of a story."""
LONG_STORY = 5
"""In a story of so many articles, a name needs a second one, or a place in a title."""

Role = Literal["person", "body", "place"]

_PUBLIC_BODY = re.compile(".{2,}(?:[省庁]|(?<![政与野])党|議院|委員会|協会|連盟|機構)")
_NAMED_BODY = re.compile(
    "(?:[党署軍]|[県府道]警|地検|[地高]裁|裁判所|銀行|証券|大学|病院|電力|電鉄|鉄道|航空|製作所|工業"
    "|建設|ファンド|ホールディングス|グループ)$"
)
"""Such a word is a body only after a name: 東京地検, but not 国立大学."""
_POST = re.compile("(?:[長相臣事員者告手督表授領官士将王皇首優師下]|さま)$")
_OF_A_COMPANY = ("社", "社長", "本社", "側", "株", "幹部", "社員", "会長", "元社長", "前社長")
_OF_A_PLACE = ("駅", "市場", "地区", "市", "町", "村")
_PLACE_ENDING = re.compile("[都道府県市区町村郡州島省]+")


class Name(NamedTuple):
    role: Role
    text: str
    """As the story has it most: 堀江社長."""
    core: str
    """What every mention holds: 堀江."""


def cast_of(mentions: Mentions, morphology: Morphology) -> dict[Name, int]:
    """The most named first, each with a row that has it. A name comes once, however it is
    shortened or titled."""
    weight = np.bincount(mentions.word, emphasis(mentions.flags) + 0.5, len(mentions.words))
    is_told_again = np.bincount(mentions.word, 1 + (mentions.flags & IN_TITLE > 0)) > 1
    if mentions.article.max(initial=0) + 1 >= LONG_STORY:
        weight *= is_told_again
    codes, told = set(mentions.code.tolist()), {JAPAN, *ERAS}
    names: dict[Name, int] = {}
    for word in descending(weight)[: min(EXAMINED_WORDS, np.count_nonzero(weight))].tolist():
        text = mentions.words[word]
        if mentions.kind.item(word) < NounKind.FOREIGN and not _PUBLIC_BODY.fullmatch(text):
            continue
        name = _read_name(text, morphology)
        # The dictionary takes 豊洲 for a surname, and the story's 豊洲市場 shows that it is not.
        if name and not codes.isdisjoint(_codes_with(text, _OF_A_PLACE)):
            name = Name("place", text, text)
        if not (name and name.role == "place") and not codes.isdisjoint(
            _codes_with(text, _OF_A_COMPANY)
        ):
            name = Name("body", text, text)
        if name and (key := canonical_name(name.core)) not in told:
            told.add(key)
            if sum(each.role == name.role for each in names) < MOST_OF_A_ROLE:
                names[name] = mentions.first.item(word)
    return names


def _codes_with(text: str, endings: tuple[str, ...]) -> list[int]:
    return list(codes_of([text + ending for ending in endings]).tolist())


@lru_cache(maxsize=1 << 14)
def _read_name(text: str, morphology: Morphology) -> Name | None:
    words = morphology.words(text)
    places = "".join(word.surface for word in words if word.pos3 == "地名")
    ending = "".join(word.surface for word in words if word.pos3 != "地名").replace("・", "")
    if canonical_place(text) or (places and (not ending or _PLACE_ENDING.fullmatch(ending))):
        return Name("place", text, text)
    is_named_body = _NAMED_BODY.search(text) and words[0].pos2 == "固有名詞"
    is_other_name = len(words) == 1 and (words[0].pos2, words[0].pos3) == ("固有名詞", "一般")
    if _PUBLIC_BODY.fullmatch(text) or is_named_body or is_other_name:
        return Name("body", text, text)
    return _person(text, words)


def _person(text: str, words: list[Word]) -> Name | None:
    """A name by itself or with a post: 安倍首相, but not 安倍政権."""
    personal = [word.surface for word in words if word.pos3 == "人名"]
    if not personal or not (words[-1].pos3 == "人名" or _POST.search(text)):
        return None
    surname = personal[-1] if is_katakana(personal[-1]) else personal[0]
    return Name("person", text, surname if len(surname) > 1 else text)
