"""Words for rise and fall.

`RISE` and `FALL` are regular expressions over folded text, without capturing groups, to
be built into larger ones. They match a word's stem, so 下が covers 下がる and 下がった.
"""

import re

from kazoe_query.scripts import HIRAGANA

UP, DOWN = 1, -1

# Each word beside its opposite. Where one word begins another, the longer comes first.
_PAIRS = (
    ("値上[がげ]", "値下[がげ]"),
    ("[引切]き?り?上げ", "[引切]き?り?下げ"),
    ("[利賃]上げ", "[利賃]下げ"),
    ("上[がげ]", "下[がげ]"),
    ("上昇", "下落|低下|下降"),
    ("上回", "下回|割り?込"),
    ("上向", "下向"),
    ("上振れ", "下振れ"),
    ("[急激微倍]増", "[急激微半]減"),
    ("増[加大収益額え]?", "減[少収益額]?"),
    ("[急高暴続反]騰|[急続]伸|反発", "[急暴続反]落"),
    ("拡大|膨ら", "縮小|縮[まみん]"),
    ("伸[びば]", "落ち込|落ち"),
    ("プラス", "マイナス"),
    ("アップ", "ダウン"),
    ("高[いくま]?", "安[いく]?|低[いく]"),
    ("多[いく]", "少な"),
)
RISE = f"(?:{'|'.join(rise for rise, _ in _PAIRS)})"
FALL = f"(?:{'|'.join(fall for _, fall in _PAIRS)})"
BETTER = "(?:改善|好転|回復|持ち直)"
WORSE = "(?:悪化|後退|低迷|不振)"
"""Whether these are a rise depends on the statistic: unemployment falls when it gets better."""

_UPWARD = re.compile(f"(?:{RISE}|{BETTER})[{HIRAGANA}]{{0,3}}")
_DOWNWARD = re.compile(f"(?:{FALL}|{WORSE})[{HIRAGANA}]{{0,3}}")


def direction_of(word: str) -> int:
    """`UP` for a whole word that means more or better, `DOWN` for less or worse, else 0."""
    return UP if _UPWARD.fullmatch(word) else DOWN if _DOWNWARD.fullmatch(word) else 0
