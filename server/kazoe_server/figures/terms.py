"""Terms: the form in which the words of a text and of a typed name are compared."""

import re
from functools import lru_cache
from typing import NamedTuple

from kazoe_query.scripts import HIRAGANA, KANJI
from kazoe_server.text.morphology import Morphology

_KANJI = re.compile(f"[{KANJI}]")
_OKURIGANA = re.compile(f"(?<=[{KANJI}])[{HIRAGANA}]+")
_NAMING_CLASSES = frozenset("名詞 接頭辞 接尾辞 形状詞 記号 動詞 形容詞 副詞".split())
_PREDICATES = ("動詞", "形容詞", "副詞")
_LIGHT_VERBS = frozenset("為る 成る 有る 居る 言う".split())
NEGATION = "ない"
NEGATIVE_PREFIXES = ("不", "非", "未", "無")
_MAY_NEGATE = re.compile("[不非未無]|しな[いか]|せず")


class Lexeme(NamedTuple):
    length: int
    term: str
    word_class: str
    """Its parts of speech and conjugated form."""
    is_content: bool
    """Whether it can be a part of a name."""
    is_nominal: bool = False
    """Whether it can be a part of a compound noun."""

    @property
    def is_place(self) -> bool:
        return "地名" in self.word_class

    @property
    def is_proper(self) -> bool:
        return "固有名詞" in self.word_class


def words_of(text: str, morphology: Morphology) -> list[Lexeme]:
    """The words of folded text, which cover it whole."""
    words = list(map(_read_word, morphology.tagged(text).split("\n")[:-1]))
    return _with_negations(words) if _MAY_NEGATE.search(text) else words


def _with_negations(words: list[Lexeme]) -> list[Lexeme]:
    """不支持 is one term, which 支持しない has too, so that neither is taken for 支持."""
    joined: list[Lexeme] = []
    for word in words:
        last = joined[-1] if joined else word
        if (
            word.is_content
            and last.term in NEGATIVE_PREFIXES
            and last.word_class.startswith("接頭辞")
            and joined
        ):
            joined[-1] = word._replace(length=last.length + word.length, term=last.term + word.term)
            continue
        if (
            word.term == NEGATION
            and last.term == "為る"
            and len(joined) > 1
            and "サ変" in joined[-2].word_class
        ):
            joined[-2] = joined[-2]._replace(term=f"不{joined[-2].term}")
        joined.append(word)
    return joined


@lru_cache(maxsize=1 << 16)
def _read_word(line: str) -> Lexeme:
    surface, pos1, pos2, pos3, form, lemma, _reading = line.split("\t")
    word_class = f"{pos1} {pos2} {pos3} {form[:2]}"
    if lemma in ("ない", "無い", "ず"):  # 支持しない is another statistic than 支持する
        return Lexeme(len(surface), NEGATION, word_class, is_content=True)
    is_content = pos1 in _NAMING_CLASSES and lemma not in _LIGHT_VERBS and surface[0].isalnum()
    term = lemma.partition("-")[0] if pos1 in ("動詞", "形容詞") else surface
    if is_content and _KANJI.match(term) and (pos1 == "名詞" or len(_KANJI.findall(term)) > 1):
        term = _OKURIGANA.sub("", term)  # 売り上げ, 売上げ and 売り上げる are all 売上
    return Lexeme(
        len(surface), term, word_class, is_content, is_content and pos1 not in _PREDICATES
    )
