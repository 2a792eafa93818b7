"""The scripts of Japanese text. Each constant goes inside a character class: f"[{KANJI}]+"."""

from kazoe_query.regex import regex

KANJI = "々〆㐀-䶿一-鿿\uf900-\ufaff\U00020000-\U0003ffff"
HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺー-ヾ"
"""With the long vowel mark, and without the dot that parts words."""
HALF_WIDTH_KATAKANA = "ｦ-ﾟ"
JAPANESE = KANJI + HIRAGANA + KATAKANA + HALF_WIDTH_KATAKANA

_KANJI = f"[{KANJI}]+"
_HIRAGANA = f"[{HIRAGANA}]+"
_KATAKANA = f"[{KATAKANA}]+"
_TO_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヶ") + 1)}
_TO_KATAKANA = {hiragana: katakana for katakana, hiragana in _TO_HIRAGANA.items()}
_TO_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def is_kanji(text: str) -> bool:
    """True if there is at least one character, and all are kanji."""
    return regex(_KANJI).fullmatch(text) is not None


def has_kanji(text: str) -> bool:
    return regex(_KANJI).search(text) is not None


def is_hiragana(text: str) -> bool:
    return regex(_HIRAGANA).fullmatch(text) is not None


def is_katakana(text: str) -> bool:
    return regex(_KATAKANA).fullmatch(text) is not None


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def to_katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def to_half_width(text: str) -> str:
    """WBC for ＷＢＣ. Unlike folding, it keeps the case of letters and the forms of kanji."""
    return text.translate(_TO_HALF_WIDTH)
