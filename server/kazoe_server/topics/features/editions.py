"""What tells one edition of a recurring event from the next, when all else reads alike.

Typhoons and tournaments have numbers (14号, 第87回), hurricanes names, and sumo its six 場所.
"""

import re

MARK = "#"
"""Begins the noun for an edition without a number. No word of a text does."""
SERIAL = re.compile(r"第?[0-9]+[号回]")
"""How a serial number is spelled as a noun."""

_STORM = "ハリケーン|サイクロン|ストーム|暴風"
_QUOTED_STORM = re.compile(f"({_STORM}) ?[「『]")
_NAMED = re.compile(
    f"(?:{_STORM})・?(?!センター|シーズン)([ァ-ヺー]{{2,}})|(初|春|夏|名古屋|秋|九州|[0-9]+月)場所"
)
_SUMO_MONTHS = {"初": "1月", "春": "3月", "夏": "5月", "名古屋": "7月", "秋": "9月", "九州": "11月"}


def join_storm_names(text: str) -> str:
    """ハリケーン「リタ」 as the one compound ハリケーン・リタ."""
    return _QUOTED_STORM.sub(r"\1・", text)


def named_editions(compound: str) -> list[str]:
    """Each in one spelling: 秋場所 is 9月場所, and カトリナ is カトリーナ."""
    return [
        MARK + (storm[:3] or _SUMO_MONTHS.get(sumo, sumo))
        for storm, sumo in _NAMED.findall(compound)
    ]


def is_edition(noun: str) -> bool:
    return noun[0] == MARK or (noun[-1] in "号回" and bool(SERIAL.fullmatch(noun)))
