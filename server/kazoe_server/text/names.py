"""Names and their variants: 東電 and 東京電力, 米国 and アメリカ, 都内 and 東京都.

All of it works on folded text without morphology, from the table in `names.txt`.
"""

import re
from functools import lru_cache
from importlib.resources import files

from kazoe_query.fold import fold
from kazoe_query.scripts import is_kanji

JAPAN = "日本"


def _read_table() -> dict[str, dict[str, str]]:
    """By section, each name's usual form."""
    sections: dict[str, dict[str, str]] = {}
    for line in files(__package__).joinpath("names.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            section = sections[line.strip("[]")] = {}
        elif line and not line.startswith("#"):
            names = fold(line).split()
            section |= dict.fromkeys(names, names[0])
    return sections


def _any_of(names: list[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_SECTIONS = _read_table()
_ABROAD = _SECTIONS["countries"] | _SECTIONS["regions"]
_PLACES = _ABROAD | _SECTIONS["districts"] | _SECTIONS["prefectures"]
_USUAL_NAMES = _SECTIONS["abbreviations"] | _PLACES

_WITHIN = "(?:[都府県国]内|[都府県]|内)?(?:全土|本土|全体|全域)?"
_PLACE = re.compile(f"({_any_of(list(_PLACES))}){_WITHIN}")
_MUNICIPALITY = re.compile(
    r"(?:.{2,3}[都道府県])?(.{1,6}[市町村区])(?<!地区|町村)(?<!(?<!京)都市)内?"
)

# 全国 and 国内 mean Japan only where no other country is spoken of, so they respell nothing.
_RESPELLED = {
    name: usual
    for name, usual in (_SECTIONS["abbreviations"] | _ABROAD).items()
    if len(name) > 1 and usual not in (name, JAPAN)
}
_OTHER_FORM = {usual: name for name, usual in reversed(_RESPELLED.items())} | _RESPELLED
_EITHER_FORM = re.compile(f"(?<![a-z])(?:{_any_of(list(_OTHER_FORM))})(?![a-z])")

_LEGAL_FORM = re.compile(r"(?:株式|有限|合同)会社|\([株有]\)|[㈱㈲・ ]")
_GROUP = re.compile("(?<=..)(?:フィナンシャルグループ|ホールディングス|グループ|hd|fg|社)+$")
_TRADE = re.compile(
    "自動車?(?:工業)?|工業|産業|電[機気器工]|製作所|製[薬鉄鋼紙菓]|重工業?|化学|建設|商事|銀行|証券"
)


def usual_name(word: str) -> str:
    """東京電力 for 東電 and アメリカ for 米. A word that the table lacks comes back unchanged."""
    return _USUAL_NAMES.get(word, word)


@lru_cache(maxsize=1 << 14)
def forms_of(word: str) -> list[str]:
    """The word, and all others with the same usual name."""
    if word not in _USUAL_NAMES:
        return [word]
    return [name for name, usual in _USUAL_NAMES.items() if usual == _USUAL_NAMES[word]]


def spellings(term: str) -> list[str]:
    """A term and, if it differs, the same with each name in its other form: 東京五輪 for
    東京オリンピック, and the reverse."""
    return list(dict.fromkeys([term, _EITHER_FORM.sub(lambda name: _OTHER_FORM[name[0]], term)]))


@lru_cache(maxsize=1 << 14)
def canonical_place(name: str) -> str | None:
    """中国 for 中国本土, 東京 for 都内, 横浜市 for 神奈川県横浜市内; else None."""
    if place := _PLACE.fullmatch(name):
        return _PLACES[place[1]]
    municipality = _MUNICIPALITY.fullmatch(name)
    return municipality[1] if municipality else None


def is_abroad(place: str) -> bool:
    """True if a canonical place is another country, or a part of the world."""
    return place in _ABROAD and place != JAPAN


def is_country(place: str) -> bool:
    return place in _SECTIONS["countries"]


def is_prefecture(place: str) -> bool:
    return place in _SECTIONS["prefectures"]


@lru_cache(maxsize=1 << 14)
def canonical_name(name: str) -> str:
    """A key that is equal for the variants that need no guess.

    It has no 株式会社 or ホールディングス, and a place or an abbreviation is in its usual form.
    """
    bare = _GROUP.sub("", _LEGAL_FORM.sub("", name))
    return canonical_place(bare) or usual_name(bare)


@lru_cache(maxsize=1 << 16)
def same_name(one: str, other: str) -> bool:
    """True if two names are one, or one may well shorten the other.

    Beyond the table, a name may drop its trade (トヨタ for トヨタ自動車), or keep the first
    characters of its parts (三菱自 for 三菱自動車, 住商 for 住友商事).
    """
    short, long = sorted((canonical_name(one), canonical_name(other)), key=len)
    if short == long:
        return True
    if len(short) < 2 or short in _USUAL_NAMES or short[0] != long[0]:
        return False
    if long.startswith(short):
        return any(_TRADE.fullmatch(long, at) for at in (len(short), max(len(short) - 1, 2)))
    return _keeps_initials(short, long)


def _keeps_initials(short: str, long: str) -> bool:
    """Its characters stand in the longer name in order, and at least two are left out."""
    remaining = iter(long)
    in_order = all(character in remaining for character in short)
    ends_alike = long.endswith(short[-2:])  # 三井銀行 is not 三井住友銀行
    return in_order and is_kanji(short[-1]) and len(long) - len(short) >= 2 and not ends_alike
