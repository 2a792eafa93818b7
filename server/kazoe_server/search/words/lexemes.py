"""Which tokens are one word, whatever their inflection or spelling.

UniDic's lemma is the start. It goes too far in two ways: it gives names that sound alike one lemma
(伊藤, 伊東), and likewise words that a reader tells apart by their kanji (取る, 撮る).
"""

from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from kazoe_query.scripts import is_kanji
from kazoe_server.text.compounds import role_of
from kazoe_server.text.morphology import read_token

NO_LEXEME = 0
"""Of a name, a number, a particle or an unknown word, which match only as they are spelled."""

_INFLECTED_OR_RESPELLED = "名詞 代名詞 動詞 形容詞 形状詞 副詞 連体詞 接続詞 接頭辞 接尾辞".split()


class Form(NamedTuple):
    """A word in one spelling and inflection."""

    surface: str
    lexeme: int
    """The same for all the forms of a word."""
    standard: str
    """The dictionary's spelling of the word."""
    role: str
    """In a compound."""


@lru_cache(maxsize=1 << 12)
def form_of(token: str) -> Form:
    """Of one of `Morphology.lexical_tokens`."""
    plain_token, lemma, reading = token.rsplit("\t", 2)
    surface, pos1, pos2, pos3 = read_token(plain_token)
    role = role_of(surface, pos1, pos2, pos3)
    if not lemma or pos1 not in _INFLECTED_OR_RESPELLED or pos2 in ("固有名詞", "数詞"):
        return Form(surface, NO_LEXEME, surface, role)
    other_kanji = "".join(each for each in surface if each not in lemma and is_kanji(each))
    lexeme = digest(f"{lemma} {reading} {other_kanji}")
    standard = lemma.partition("-")[0]  # a loanword's lemma goes on with its origin
    return Form(surface, lexeme, surface if other_kanji else standard, role)


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little", signed=True)
