"""Numbers as they stand in the cells of a table."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from kazoe_query.numerals import read_number

_MISSING = re.compile(
    r"[-−‐–—―ー.…*x/?]*|#?n[./]?a\.?n?|null|none|#[a-z/0]+[!?]|欠測|欠損|なし|休場|不明"
)
# A currency or unit, and the marks of provisional and revised figures.
_AROUND = re.compile(
    r"^'|[¥\\$€£]|^[pr](?=[ \d-])|(?:%|円|ドル|人|件|株|倍|pt|ポイント|[pr*※]|\([pr]\))$"
)
_GROUPING = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_DECIMAL = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?(e[-+]?\d+)?")
_DECIMAL_COMMA = re.compile(
    r"\d,(\d{1,2}|\d{4,})(?![\d,.])|\d\.\d{3}[,.]\d|(?<![\d,])0,\d|\d{4},\d"
)
_MINUS = str.maketrans("−‐–▲△", "-----")


def is_missing(cell: Any) -> bool:
    return bool(_MISSING.fullmatch(_plain(cell)))


def has_decimal_commas(column: Iterable[Any]) -> bool:
    """1,234 is a thousand and more, unless the column has figures like 1,5 and none like 1.5."""
    written = [_plain(cell) for cell in column if isinstance(cell, str)]
    commas = sum(bool(_DECIMAL_COMMA.search(each)) for each in written)
    return commas > sum(bool(re.search(r"\.(\d\d?|\d{4,})$|,\d{3}[,.]", each)) for each in written)


def read_value(cell: Any, decimal_commas: bool = False) -> float | None:
    if type(cell) in (int, float):
        return float(cell)
    text = _GROUPING.sub("", _AROUND.sub("", _plain(cell))).strip().translate(_MINUS)
    text = re.sub(r"^\((.+)\)$|^- +(.+)|^([\d.,]+)-$", r"-\1\2\3", text)  # accountants' negatives
    if decimal_commas:
        if re.search(r"\.(?!\d{3}(?!\d))", text):
            return None
        text = text.replace(".", "").replace(",", ".")
    if _DECIMAL.fullmatch(text):
        return value if math.isfinite(value := float(text.replace(",", ""))) else None
    return read_number(text) if re.search(r"\d[千万億兆]", text) else None


def _plain(cell: Any) -> str:
    return unicodedata.normalize("NFKC", str(cell)[:100]).lower().strip()
