"""A term as it is typed: its words, and the other ways in which reports may write it."""

import re
from itertools import pairwise
from typing import NamedTuple

from kazoe_query.scripts import KATAKANA, is_kanji, is_katakana
from kazoe_server.text.morphology import Morphology, Word
from kazoe_server.text.names import same_name, spellings

MAX_TERM_WORDS = 8

_ONE_WORD = re.compile(f"[{KATAKANA}]+|[a-z0-9]+|[0-9]+.")
_UNSTEADY_KANA = re.compile("[ーッ・ゥ]")
_SOUNDS_ALIKE = str.maketrans("ァィェォヂヅ", "アイエオジズ")
_V_SOUNDS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴ": "ブ"}


class TermWord(NamedTuple):
    text: str
    surname: str = ""
    """If it is a given name, the word before it."""


def words_of(term: str, tagger: Morphology) -> list[TermWord]:
    """The words of a folded term that may stand apart in a text: 福田 and 辞任 of 福田辞任."""
    words: list[TermWord] = []
    previous = None
    for word in tagger.words(term):
        # The tagger may take a piece of a name that it lacks for a particle: the タ of タカタ.
        is_letters = is_kanji(word.surface[0]) or is_katakana(word.surface)
        if word.pos1 not in ("名詞", "接頭辞", "接尾辞") and not is_letters:
            previous = None
            continue
        if previous and _is_full_name(previous, word):
            words.append(TermWord(word.surface, surname=words[-1].text))
        elif previous and _continues(words[-1].text, previous, word):
            words[-1] = words[-1]._replace(text=words[-1].text + word.surface)
        else:
            words.append(TermWord(word.surface))
        previous = word
    return list(dict.fromkeys(words))[:MAX_TERM_WORDS]


def _is_full_name(first: Word, second: Word) -> bool:
    """The dictionary takes many a surname for a place: 籠池."""
    return first.pos3 in ("人名", "地名") and is_kanji(first.surface) and second.pos3 == "人名"


def _continues(text: str, previous: Word, word: Word) -> bool:
    """A lone character means little, and is found in most articles: the 山 of 箱根山."""
    is_affixed = previous.pos1 == "接頭辞" or word.pos1 == "接尾辞"
    ends_a_place = previous.pos3 == "地名" and word.pos1 == "名詞"
    is_lone = len(word.surface) == 1 and (len(text) == 1 or ends_a_place)
    return is_affixed or is_lone or bool(_ONE_WORD.fullmatch(text + word.surface))


def wordings(term: str, words: list[TermWord], tagger: Morphology) -> list[str]:
    """A folded term, and what else says the same in one piece: 東京五輪 for 東京オリンピック,
    トリインフルエンザ for 鳥インフルエンザ, and パリ同時テロ for パリ同時多発テロ."""
    forms = spellings(term)
    for word, following in pairwise(tagger.words(term)):
        if word.reading and len(word.surface) == 1 and is_katakana(following.surface):
            forms.append(term[: word.start] + word.reading + term[word.end :])
    texts = [word.text for word in words]
    if "".join(texts) == term:
        inner = (place for place in range(1, len(texts) - 1) if _may_be_left_out(texts[place]))
        forms += ["".join(texts[:place] + texts[place + 1 :]) for place in inner]
    return list(dict.fromkeys(forms))


def _may_be_left_out(word: str) -> bool:
    """A number tells two things apart: 台風14号被害 is not 台風被害."""
    return not any(map(str.isnumeric, word))


def may_mean(typed: str, word: str, least_sounds: int = 3) -> bool:
    """True if a typed word may be another spelling of this one, or its short form:
    シャルリー for シャルリ, スノボ for スノーボード, 住商 for 住友商事."""
    if not is_katakana(typed[0]):
        return same_name(typed, word)
    short, long = _by_sound(typed), _by_sound(word)
    return short == long or (
        len(short) >= least_sounds and long.startswith(short) and is_katakana(word)
    )


def _by_sound(word: str) -> str:
    for spelled, heard in _V_SOUNDS.items():
        word = word.replace(spelled, heard)
    return _UNSTEADY_KANA.sub("", word).translate(_SOUNDS_ALIKE)
