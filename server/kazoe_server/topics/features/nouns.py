"""The nouns of a text: each compound whole, and also in pieces.

The whole compound is what a label shows. Its pieces and their neighbouring pairs let 耐震強度偽装
match 耐震偽装. Dates are left out, and a quantity is never a label.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np

from kazoe_query.numerals import plain_number, read_number
from kazoe_query.scripts import HIRAGANA, KANJI, KATAKANA, is_hiragana, is_kanji
from kazoe_server.store.arrays import Array
from kazoe_server.text import compounds as role
from kazoe_server.text.compounds import compound_spans, surface_and_role
from kazoe_server.text.morphology import Morphology, read_token
from kazoe_server.text.names import usual_name

LONGEST_COMPOUND = 24


class NounKind(IntEnum):
    """What a word is. A compound is of the last kind that any of its pieces has."""

    COMMON = 0
    QUANTITY = 1
    FOREIGN = 2
    """In katakana or Latin letters, and not known as a name."""
    PLACE = 3
    NAME = 4
    PERSON = 5
    SERIAL = 6
    """A number that names something: 14号, 第87回."""


# A plain tuple, which the garbage collector stops visiting: the cache holds very many.
Noun = tuple[str, int, bool]
"""The text, its `NounKind`, and whether it is whole and not a piece of something longer."""

Run = tuple[str, ...]
"""The tokens of a compound or a quantity, or one of the marks below and what it marks."""

_FRAGMENT, _DOTTED, _QUOTED = "fragment", "dotted", "quoted"

_KINDS_OF_NAME = {"地名": NounKind.PLACE, "人名": NounKind.PERSON}
_QUOTED_NAME = re.compile(rf"(?<=[{KANJI}{KATAKANA}])[「『]([^「」『』。、 をがは]{{2,12}})[」』]")
_LETTER = re.compile(f"[{HIRAGANA}{KANJI}]")
_TIME_UNITS = tuple("年月日時分秒")

# These four read a letter for each word's role.
_VERSION = re.compile(f"{role.LATIN}{role.DIGITS}+{role.OTHER}(?={role.DIGITS})")
"""Up to the point of pm2.5, which counts as one of its digits."""
_QUANTITY = re.compile(f"(?<![{role.ORDINAL}{role.LATIN}{role.DIGITS}]){role.DIGITS}++[USABL]")
_DOTTED_NAMES = re.compile(rf"(?<![A-Z.]){role.NAME}\.{role.NAME}[CSPU]+(?![A-Z.])")
_PIECE = re.compile(
    rf"(?P<serial>{role.ORDINAL}{role.DIGITS}+[UG]?|{role.DIGITS}+{role.NAMING_COUNTER})"
    rf"|{role.LATIN}[{role.LATIN}{role.DIGITS}]*|[^.]"
)


class Runs(NamedTuple):
    """What `nouns_of` reads in some texts."""

    distinct: list[Run]
    # A row for each occurrence.
    run: Array
    start: Array
    """In the texts, laid end to end with one character between them."""


def find_runs(texts: list[str], morphology: Morphology) -> Runs:
    """Of folded texts. They are searched as one, which is quicker than a call for each."""
    number_of: dict[str, int] = defaultdict(count(1).__next__)
    stream = array("i")
    for text in texts:
        stream.extend(map(number_of.__getitem__, morphology.tokens(text)))
        stream.append(0)
    tokens, numbers = ["", *number_of], np.frombuffer(stream, np.int32)
    surfaces, letters = zip((" ", role.OTHER), *map(surface_and_role, number_of), strict=True)
    letter_of = np.frombuffer("".join(letters).encode(), np.uint8)[numbers]
    for found in _VERSION.finditer(letter_of.tobytes().decode()):
        if surfaces[numbers[found.end() - 1]] == ".":
            letter_of[found.end() - 1] = ord(role.DIGITS)
    roles = letter_of.tobytes().decode()
    starts = np.r_[0, np.array(list(map(len, surfaces)))[numbers].cumsum()]

    compounds = _table(compound_spans(roles))
    quantities = _table(found.span() for found in _QUANTITY.finditer(roles))
    dotted = _table(found.span() for found in _DOTTED_NAMES.finditer(roles))
    # 淡路大震災 is only a part of 阪神・淡路大震災.
    is_fragment = np.isin(compounds[:, 0], dotted[:, 0] + 2)
    # And 軍戦 of 2軍戦, where the tagger does not know that 軍 counts.
    is_fragment |= letter_of[compounds[:, 0] - 1] == ord(role.DIGITS)
    is_fragment |= _may_be_cut(surfaces, numbers, compounds[:, 0])

    runs: list[Run] = []
    run, start = [], []
    for mark, spans in (
        ((), np.r_[compounds[~is_fragment], quantities]),
        ((_FRAGMENT,), compounds[is_fragment]),
        ((_DOTTED,), dotted),
    ):
        spelled, spelling = _distinct_spans(numbers, spans)
        run.append(len(runs) + spelling)
        start.append(starts[spans[:, 0]])
        runs += [(*mark, *map(tokens.__getitem__, each)) for each in spelled]
    quoted = list(_QUOTED_NAME.finditer("。".join(texts)))
    run.append(len(runs) + np.arange(len(quoted)))
    start.append(np.array([name.start() for name in quoted], int))
    runs += [(_QUOTED, name[1]) for name in quoted]
    return Runs(runs, np.concatenate(run), np.concatenate(start))


def _table(spans: Iterable[tuple[int, int]]) -> Array:
    return np.fromiter(chain.from_iterable(spans), int).reshape(-1, 2)


def _distinct_spans(numbers: Array, spans: Array) -> tuple[list[Sequence[int]], Array]:
    """The distinct sequences of numbers in some spans, and which of them each span has."""
    place_of: dict[bytes, int] = defaultdict(count().__next__)
    slices = map(slice, *(spans.T * numbers.itemsize).tolist())
    places = np.fromiter(map(place_of.__getitem__, map(numbers.tobytes().__getitem__, slices)), int)
    return [array("i", each) for each in place_of], places


def _may_be_cut(surfaces: Sequence[str], numbers: Array, firsts: Array) -> Array:
    """Whether each compound may be the rest of a word that the tagger lacks, as まゆり園 is of
    やまゆり園: it begins in hiragana, right after other letters."""
    begins_in_hiragana = np.array([is_hiragana(surface[0]) for surface in surfaces])
    ends_in_letter = np.array([bool(_LETTER.match(surface[-1])) for surface in surfaces])
    return np.asarray(begins_in_hiragana[numbers[firsts]] & ends_in_letter[numbers[firsts - 1]])


@lru_cache(maxsize=1 << 17)
def nouns_of(run: Run) -> tuple[Noun, ...]:
    if run[0] == _QUOTED:
        return ((run[1], NounKind.NAME.value, True),)
    if run[0] == _DOTTED:
        return ((_text_of(run[1:]), NounKind.NAME.value, True),)
    if run[0] == _FRAGMENT:
        return tuple((text, kind, False) for text, kind, _ in nouns_of(run[1:]))
    roles = "".join(map(_role, run))
    if _QUANTITY.fullmatch(roles):
        is_time = run[-1].startswith(_TIME_UNITS)
        return () if is_time else ((_text_of(run), NounKind.QUANTITY.value, False),)
    nouns = list(_compound(run, roles))
    usual = [(usual_name(text), kind, False) for text, kind, _ in nouns if usual_name(text) != text]
    return (*nouns, *usual)


def _compound(run: Run, roles: str) -> Iterator[Noun]:
    pieces = [
        _piece(run[slice(*piece.span())], bool(piece.lastgroup)) for piece in _PIECE.finditer(roles)
    ]
    for text, kind, stands_alone in pieces:
        if stands_alone:
            yield text, kind, len(pieces) == 1
        if "・" in text:  # the tagger may take a name that it lacks as one word
            yield from ((part, kind, False) for part in text.split("・") if len(part) > 1)
    if len(pieces) > 2:
        for left, right in pairwise(pieces):
            yield left[0] + right[0], max(left[1], right[1]), False
    if len(pieces) > 1:
        whole = _text_of(run) if role.DOT in roles else "".join(text for text, _, _ in pieces)
        if len(whole) <= LONGEST_COMPOUND:
            yield whole, max(kind for _, kind, _ in pieces), True


@lru_cache(maxsize=1 << 16)
def _piece(tokens: Run, is_serial: bool) -> tuple[str, int, bool]:
    """Its text, its kind, and whether it means something by itself, as an affix does not."""
    text, letter = _text_of(tokens), _role(tokens[0])
    if is_serial:
        digits = _text_of([token for token in tokens if _role(token) == role.DIGITS])
        value = read_number(digits)
        spelled = text if value is None else text.replace(digits, str(plain_number(value)))
        # 台風第14号 is 台風14号.
        return (
            spelled.removeprefix("第") if "号" in spelled else spelled,
            NounKind.SERIAL.value,
            True,
        )
    _, _, pos2, pos3 = read_token(tokens[0])
    if pos2 == "固有名詞":
        return text, _KINDS_OF_NAME.get(pos3, NounKind.NAME).value, len(text) > 1 or is_kanji(text)
    if letter in (role.KATAKANA, role.LATIN):
        return text, NounKind.FOREIGN.value, len(text) > 1
    return text, NounKind.COMMON.value, letter == role.NOUN and (len(text) > 1 or is_kanji(text))


@lru_cache(maxsize=1 << 17)
def _role(token: str) -> str:
    surface, letter = surface_and_role(token)
    return role.DIGITS if surface == "." else letter


def _text_of(tokens: Run | list[str]) -> str:
    return "".join([surface_and_role(token)[0] for token in tokens])
