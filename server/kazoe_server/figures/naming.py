"""The name that a figure's statistic is listed under.

Indexing stores it with each table, so that listing the statistics reads neither text nor weights.
"""

import re
from functools import cache, lru_cache
from zlib import crc32

import numpy as np

from kazoe_query.fold import fold_characters
from kazoe_query.scripts import HIRAGANA, KANJI
from kazoe_server.figures.graphs.lexicon import Lexicon
from kazoe_server.figures.record import PARTS
from kazoe_server.figures.table import FigureTable
from kazoe_server.figures.vocabulary import WEIGHTS
from kazoe_server.store.arrays import Arrays, pack_strings

NAMEWORTHY = 0.6
"""The confidence from which a figure's wording may name a statistic."""

_ENDS_NAMES = 0.6  # the share of a term's uses in typed names in which it comes last
_LONGEST_ENDING = 8
# The 占める of 占める割合, the 持つ of 持つ割合, and the うち of うち女性.
_CLAUSE = re.compile(f"^.*(?:[るた]|[{KANJI}][うくすつむ])(?=[^{HIRAGANA}])|^うち")
# It may end as 高さ and 売り上げ do, but not as the 殺さ of 殺された, or as 平均的.
_NOUN = re.compile(f"(?![{HIRAGANA}0-9]).*(?:[^{HIRAGANA}的]|[高深長重広速厚き]さ|[りげ])")
_COUNTED_PEOPLE = re.compile(".+[者客]")
_COMPARISON = re.compile("対?[前昨].*比(?:年?率)?|構成比率?")  # 前年同月比


@lru_cache(maxsize=1 << 16)
def statistic_name(measure: str) -> str:
    """What to type for a measure as an article words it; empty if nothing in it reads as a name."""
    phrases = [_CLAUSE.sub("", one) for one in measure.split()]
    phrases = [one for one in phrases if _NOUN.fullmatch(one)]
    for at, phrase in reversed(list(enumerate(phrases))):
        name = f"{phrase}数" if _COUNTED_PEOPLE.fullmatch(phrase) else phrase
        if ending := _ending(fold_characters(name)):
            is_specific = len(name) > max(len(ending), 2) or len(ending) > 3
            if is_specific and not _COMPARISON.fullmatch(name):
                return name
            # 価格, 割合 and 前年比 say nothing alone.
            subject = phrases[at - 1] if at else ""
            return f"{subject}の{name}" if len(subject) > 1 and len(name) > 1 else ""
    return ""


def with_statistics(columns: Arrays) -> Arrays:
    """A table's columns, and for each of its figures that has a name these three.

    `named` is its row, `statistic` a number into the lists of names and of units, and `subject` a
    checksum of its parts, which is the same in every table.
    """
    table = FigureTable(columns)
    sure = np.flatnonzero(table.confidences >= NAMEWORTHY)
    numbers: dict[tuple[str, str], int] = {}
    named, statistics, subjects = [], [], []
    wordings = np.column_stack([table.text_column(field)[sure] for field in ("unit", *PARTS)])
    for row, wording in zip(sure.tolist(), wordings.tolist(), strict=True):
        unit, measure, *others = (table.texts[number] for number in wording)
        if name := statistic_name(measure):
            named.append(row)
            statistics.append(numbers.setdefault((name, unit), len(numbers)))
            subjects.append(crc32("\n".join([measure, *others]).encode()))
    added = {
        "named": np.array(named, np.int32),
        "statistic": np.array(statistics, np.int32),
        "subject": np.array(subjects, np.uint32),
    }
    added["name_bytes"], added["name_ends"] = pack_strings(name for name, _unit in numbers)
    added["unit_bytes"], added["unit_ends"] = pack_strings(unit for _name, unit in numbers)
    return {**columns, **added}


def _ending(phrase: str) -> str:
    endings = (phrase[-length:] for length in range(_LONGEST_ENDING, 0, -1))
    return next((ending for ending in endings if ending in _endings()), "")


@cache
def _endings() -> frozenset[str]:
    """The terms that typed names end in, such as 率 and 価格."""
    typed = Lexicon.load(WEIGHTS).typed
    return frozenset(term for term, shares in typed.items() if shares[len(PARTS)] >= _ENDS_NAMES)
