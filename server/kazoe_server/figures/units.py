"""Units: their usual spelling, what they measure, and how they convert."""

import re
from functools import lru_cache

from kazoe_query.scripts import KANJI, KATAKANA

_SPELLINGS = {
    "%": "パーセント",
    "人": "名",
    "m": "メートル m/s m毎秒 メートル毎秒",
    "cm": "センチメートル センチ ㎝",
    "mm": "ミリメートル ミリ ㎜",
    "km": "キロメートル ㎞",
    "kg": "キログラム ㎏",
    "g": "グラム",
    "トン": "t",
    "度": "℃ °c",
    "hPa": "hpa ヘクトパスカル ㍱",
    "kW": "kw キロワット",
    "kWh": "kwh キロワット時",
    "ha": "ヘクタール",
    "ドル": "米ドル usドル",
    "円": "円/l",
    "元": "人民元",
    "か所": "カ所 ヵ所 ケ所 ヶ所 箇所",
    "か国": "カ国 ヵ国 ケ国 ヶ国",
    "店": "店舗",
    "歳": "才",
}
_LONG_COUNTERS = """時間 世帯 議席 事業所 機関 施設 団体 法人 企業 市町村 自治体 地点 品目 銘柄
    都道府県 種類 路線 試合 作品 契約 学級"""
USUAL = {other: unit for unit, others in _SPELLINGS.items() for other in others.split()}
CURRENCIES = frozenset(
    "円 ドル ユーロ 元 ウォン ポンド ルーブル ルピー フラン ルピア リラ バーツ ペソ レアル".split()
)

# Each unit as a multiple of the smallest of its kind.
_SCALES = (
    {"mm": 1, "cm": 10, "m": 1000, "km": 1_000_000},
    {"g": 1, "kg": 1000, "トン": 1_000_000},
    {"秒": 1, "分": 60, "時間": 3600},
    {"": 1, "ポイント": 1},
)
SUBUNITS = {
    ("円", "銭"): 100,
    ("ドル", "セント"): 100,
    ("m", "cm"): 100,
    ("度", "分"): 10,
    ("時間", "分"): 60,
    ("時間", "秒"): 3600,
    ("分", "秒"): 60,
}

_KNOWN = "|".join(
    map(re.escape, sorted({*USUAL, *_SPELLINGS, *_LONG_COUNTERS.split()}, key=len, reverse=True))
)
UNIT = re.compile(
    f" ?(?:(?:{_KNOWN})(?![a-z])(?!(?<=[{KATAKANA}])(?!ー)[{KATAKANA}])"
    f"|(?!ー)[{KATAKANA}]+|[a-z]{{1,4}}(?![a-z])|[{KANJI}])|"
)


@lru_cache(maxsize=1024)
def base_unit(unit: str) -> tuple[str, int]:
    """The smallest unit of the same kind, and how many of it make one `unit`."""
    for scale in _SCALES:
        if unit in scale:
            return next(iter(scale)), scale[unit]
    return unit.partition("/")[0], 1  # a wire quotes 円/ドル as plain 円


@lru_cache(maxsize=1024)
def converts(unit: str, into: str) -> bool:
    """True for m and cm, and for 円 and 円/ドル, but not for 円/ユーロ and 円/ドル."""
    are_two_rates = "/" in unit and "/" in into and unit != into
    return base_unit(unit)[0] == base_unit(into)[0] and not are_two_rates


UNIT_CLASSES = (*"% 倍 円 ドル 人 度 件 台 歳 mm g 秒".split(), "", "currency", "rate", "other")
"""Coarse enough that a name's words can be learned to imply one."""


def unit_class(unit: str) -> str:
    if "/" in unit:
        return "rate"
    base, _multiple = base_unit(unit)
    if base in UNIT_CLASSES:
        return base
    return "currency" if unit in CURRENCIES else "other"
