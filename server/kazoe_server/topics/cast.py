"""Who and where: the people, bodies and places that a story names most."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from kazoe_query.scripts import is_katakana
from kazoe_query.time.japan import ERAS
from kazoe_server.text.morphology import Morphology, Word
from kazoe_server.text.names import JAPAN, canonical_name, canonical_place
from kazoe_server.topics.articles import Mentions
from kazoe_server.topics.features.bags import IN_TITLE, emphasis
from kazoe_server.topics.features.nouns import NounKind
from kazoe_server.topics.features.vectors import descending

MOST_OF_A_ROLE = 5
EXAMINED_WORDS = 100
"""The most used of a story."""
QUOTED_ARTICLES = 4
"""In so many of a name's articles it is looked what follows it."""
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
_SURNAME_WITH_POST = re.compile("(.{2,3}?)[元前]?(?:社長|理事長|容疑者|被告|選手)")
"""No place has such a post, so before one it is a surname: 堀江."""
_AFTER_A_PERSON = re.compile("氏|さん|さま|ちゃん|夫人|容疑者|被告")
_AFTER_A_COMPANY = re.compile("本社|社(?!長)|株(?!式)|幹部")
_AFTER_A_PLACE = re.compile("駅|市|地区|町|村")
_AFTER_AN_ACTOR = re.compile("[がは、側]")
_PLACE_ENDING = re.compile("[都道府県市区町村郡州島省]+")


class Name(NamedTuple):
    role: Role
    text: str
    """As the story has it most: 堀江社長."""
    core: str
    """What every mention holds: 堀江."""


def cast_of(
    mentions: Mentions, text_of: Callable[[int], str], morphology: Morphology
) -> dict[Name, int]:
    """The most named first, each with a row that has it. A name comes once, however it is
    shortened or titled. `text_of` gives the folded text of an article of the mentions."""
    weight = np.bincount(mentions.word, emphasis(mentions.flags) + 0.5, len(mentions.words))
    is_told_again = np.bincount(mentions.word, 1 + (mentions.flags & IN_TITLE > 0)) > 1
    if mentions.article.max(initial=0) + 1 >= LONG_STORY:
        weight *= is_told_again
    told = {JAPAN, *ERAS}
    names: dict[Name, int] = {}
    for word in descending(weight)[: min(EXAMINED_WORDS, np.count_nonzero(weight))].tolist():
        text = mentions.words[word]
        if mentions.kind.item(word) < NounKind.FOREIGN and not _PUBLIC_BODY.fullmatch(text):
            continue
        name = _read_name(text, morphology)
        if _is_one_bare_word(text, morphology):
            articles = mentions.article[mentions.word == word][:QUOTED_ARTICLES].tolist()
            sequels = [after for each in articles for after in text_of(each).split(text)[1:]]
            name = _by_use(text, name, sequels)
        if name and (key := canonical_name(name.core)) not in told:
            told.add(key)
            if sum(each.role == name.role for each in names) < MOST_OF_A_ROLE:
                names[name] = mentions.first.item(word)
    return names


@lru_cache(maxsize=1 << 14)
def _is_one_bare_word(text: str, morphology: Morphology) -> bool:
    """Of such a word only its use tells: the dictionary has 豊洲 as a person, 籠池 as a place."""
    return is_katakana(text) or len(morphology.words(text)) == 1


def _by_use(text: str, listed: Name | None, sequels: list[str]) -> Name | None:
    """The name, by the text that follows each of its mentions, and else as the dictionary lists
    it. A person or a body must take some part, which the レガシー of a stadium does not."""

    def is_followed_by(pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.match, sequels))

    if is_followed_by(_AFTER_A_PERSON):
        return Name("person", text, text)
    if listed and listed.role == "place":
        return listed
    if is_followed_by(_AFTER_A_COMPANY):
        return Name("body", text, text)
    if listed and listed.role == "person" and is_followed_by(_AFTER_A_PLACE):
        return Name("place", text, text)
    return listed if is_followed_by(_AFTER_AN_ACTOR) else None


@lru_cache(maxsize=1 << 14)
def _read_name(text: str, morphology: Morphology) -> Name | None:
    words = morphology.words(text)
    places = "".join(word.surface for word in words if word.pos3 == "地名")
    ending = "".join(word.surface for word in words if word.pos3 != "地名").replace("・", "")
    if canonical_place(text) or not ending or _PLACE_ENDING.fullmatch(ending):
        # 茨城県常総市 and 常総 are one place.
        last = next((word.surface for word in reversed(words) if word.pos3 == "地名"), text)
        return Name("place", text, last)
    titled = _SURNAME_WITH_POST.fullmatch(text)
    if titled and titled[1] == places and not canonical_place(places):
        return Name("person", text, places)
    is_named_body = _NAMED_BODY.search(text) and words[0].pos2 == "固有名詞"
    is_other_name = len(words) == 1 and (words[0].pos2, words[0].pos3) == ("固有名詞", "一般")
    if _PUBLIC_BODY.fullmatch(text) or is_named_body or is_other_name:
        return Name("body", text, text)
    return _person(text, words)


def _person(text: str, words: list[Word]) -> Name | None:
    """A name by itself or with a post: 安倍首相, but not 安倍政権."""
    personal = [word.surface for word in words if word.pos3 == "人名"]
    is_bare = len(personal) == sum(word.surface != "・" for word in words)
    if not personal or not (is_bare or _POST.search(text)):
        return None
    surname = personal[-1] if is_katakana(personal[-1]) else personal[0]
    return Name("person", text, surname if len(surname) > 1 else text)
