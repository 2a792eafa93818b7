"""Words that headlines shorten and bodies spell out."""

import re

SPELLED_OUT = {
    "五輪": "オリンピック",
    "w杯": "ワールドカップ",
    "衆院": "衆議院",
    "参院": "参議院",
    "衆院選": "衆議院議員選挙",
    "参院選": "参議院議員選挙",
    "東証": "東京証券取引所",
    "日銀": "日本銀行",
    "東電": "東京電力",
    "原発": "原子力発電所",
    "スマホ": "スマートフォン",
    "首相": "総理",
    "選": "選挙",
    "欧州": "ヨーロッパ",
    "米国": "アメリカ",
    "英国": "イギリス",
    "米": "アメリカ",
    "英": "イギリス",
    "独": "ドイツ",
    "仏": "フランス",
    "伊": "イタリア",
    "露": "ロシア",
    "豪": "オーストラリア",
    "韓": "韓国",
}

# One character is an abbreviation only as a word of its own, which a query's term does not show.
_SAFE = {short: long for short, long in SPELLED_OUT.items() if len(short) > 1}
_OTHER_FORM = _SAFE | {long: short for short, long in _SAFE.items()}
_EITHER = re.compile("|".join(sorted(_OTHER_FORM, key=len, reverse=True)))


def spellings(term: str) -> list[str]:
    """A folded term, and if it differs, the same with each such word in its other form."""
    return list(dict.fromkeys([term, _EITHER.sub(lambda word: _OTHER_FORM[word[0]], term)]))
