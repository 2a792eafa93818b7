"""Which cells of a table date its rows, and the periods that they name."""

import re
from contextlib import suppress
from typing import Any, NamedTuple, get_args

from kazoe_query.language import _
from kazoe_query.time.japan import ERAS
from kazoe_query.time.period import Period
from kazoe_server.readers.names import date_part_columns, plain_name, usual_role
from kazoe_server.readers.records import Locator, Unreadable
from kazoe_server.readers.rows import TOP_ROWS, Cells
from kazoe_server.readers.series.numbers import is_missing
from kazoe_server.readers.values import as_text
from kazoe_server.text.dates import AmbiguousDate, DateError, Order, read_period

_START_NAMES = {"start", "startdate", "from", "開始", "開始日", "調査開始日", "調査日"}
_START_NAMES |= {"period", "month", "year", "年", "年度", "月", "時点", "期間", "時間軸"}
_END_NAMES = {"end", "enddate", "until", "to", "終了", "終了日", "調査終了日"}
_TIME_CODE_NAMES = {"timecode", "時間軸コード"}
# e-Stat's: the year, 10 if it is fiscal, and the first and last month.
_TIME_CODE = re.compile(r"(\d{4})([01])0(\d\d)(\d\d)")
_YEAR_BEFORE_MONTH = re.compile(r"(\D{0,3}\d{1,4}\s*(?:年度?|[/.]))\s*(?=\d)")
_MONTH_ALONE = re.compile(r"\d\d?\s*(?:[-~〜～－]\s*\d\d?\s*)?月期?")
_YEAR_OF_ERA = re.compile(rf"({'|'.join(ERAS)})\s*(?:\d\d?|元)\s*(年度?)")
# The national accounts' 1994/ 1- 3. and 4- 6.
_DOTTED_MONTHS = re.compile(r"(?:(\d{4})/)?\s*(\d\d?)-\s*(\d\d?)\.")
_SAMPLE = 3 * TOP_ROWS


class Dates(NamedTuple):
    starts: Cells
    ends: Cells
    columns: set[int]
    """Those that they come from."""


def find_dates(columns: list[Cells]) -> Dates | None:
    """The columns run from the top of the table, with their names in them."""
    end = next((at for at, cells in enumerate(columns) if _is_named(cells, _END_NAMES)), None)
    ends = [""] * len(columns[0]) if end is None else columns[end]
    used = set() if end is None else {end}
    if parts := _part_columns(columns):
        year, *rest = (columns[at] for at in parts)
        return Dates(_joined([_spelled_out(year), *rest]), ends, used | set(parts))
    merits = [_merit(cells[:_SAMPLE]) for cells in columns[:TOP_ROWS]]
    best = merits.index(max(merits))
    return Dates(_spelled_out(columns[best]), ends, used | {best}) if merits[best][0] else None


def periods_of(starts: Cells, ends: Cells, places: list[Locator]) -> list[Period]:
    order, periods = _date_order(starts + ends), []
    for start, end, place in zip(starts, ends, places, strict=True):
        try:
            first = read_period(start, order)
            last = first if is_missing(end) else read_period(end, order)
        except AmbiguousDate as error:
            raise Unreadable(
                _("{cause}. Write it as 2006-01-16").format(cause=error), place
            ) from None
        except DateError as error:
            raise Unreadable(str(error), place) from None
        if first.start > last.end:
            raise Unreadable(_("it ends before it starts"), place)
        periods.append(Period(first.start, last.end))
    return periods


def is_date(cell: Any) -> bool:
    try:
        read_period(cell)
    except DateError as error:
        return isinstance(error, AmbiguousDate)
    return True


def is_plainly_date(cell: Any) -> bool:
    """2006 and 38733 may be dates, but also figures."""
    return not re.fullmatch(r"\d*\.?\d*", str(cell)) and is_date(cell)


def is_date_name(cell: Any) -> bool:
    return plain_name(str(cell)) in _START_NAMES or usual_role(str(cell)) == "date"


def _merit(cells: Cells) -> tuple[bool, bool, bool]:
    """Most of its numbers are dates; they could be nothing else; its name says so."""
    numbered = [cell for cell in _spelled_out(cells) if re.search(r"[\d年]", str(cell))]
    dates = list(filter(is_date, numbered))
    is_plain = sum(map(is_plainly_date, dates)) * 2 > len(dates)
    return len(dates) * 2 >= max(len(numbered), 1), is_plain, any(map(is_date_name, cells))


def _is_named(cells: Cells, names: set[str]) -> bool:
    return any(plain_name(str(cell)) in names for cell in cells[:TOP_ROWS])


def _part_columns(columns: list[Cells]) -> list[int]:
    """Those of the year, the month and perhaps the day: by their names, or by 1月 beside 2005年."""
    for names in zip(*(cells[:TOP_ROWS] for cells in columns), strict=True):
        parts = date_part_columns(list(map(str, names)))
        if len(parts) > 1 and not any(map(is_plainly_date, columns[parts[1]][:_SAMPLE])):
            return parts
    for at, cells in enumerate(columns[1:TOP_ROWS], 1):
        months = sum(bool(_MONTH_ALONE.fullmatch(str(cell))) for cell in cells[:_SAMPLE])
        if months > 1 and not any(map(is_plainly_date, cells[:_SAMPLE])):
            return [at - 1, at]
    return []


def _joined(parts: list[Cells]) -> Cells:
    """A year, and with days a month too, is often written only where it changes."""
    dates, latest = [], [""] * len(parts)
    for row in zip(*parts, strict=True):
        written = [as_text(cell).strip().rstrip("年月日") for cell in row]
        if not written[-1][:1].isdecimal():  # a name, a total or a note
            dates.append(row[0] or row[-1])
            continue
        year = "" if _turns_year(latest[0], latest[1], written[1]) else latest[0]
        latest = [new or old for new, old in zip(written, [year, *latest[1:]], strict=True)]
        with_units = (part + unit for part, unit in zip(latest, "年月日", strict=False) if part)
        dates.append("".join(with_units).replace("度年", "度"))
    return dates


def _spelled_out(cells: Cells) -> Cells:
    """Each with what the column's name or the rows above leave understood."""
    if _is_named(cells, _TIME_CODE_NAMES):
        return [_from_time_code(as_text(cell)) for cell in cells]
    if _is_named(cells, {"年度"}):
        return [re.sub(r"(\d)年?$", r"\1年度", as_text(cell)) for cell in cells]
    dates, year, month, era = [], "", "", None
    for cell in cells:
        text = as_text(cell).strip()
        if dotted := _DOTTED_MONTHS.fullmatch(text):
            cell = text = (f"{dotted[1]}年" if dotted[1] else "") + f"{dotted[2]}-{dotted[3]}月"
        era, is_number = _YEAR_OF_ERA.fullmatch(text) or era, re.fullmatch(r"\d\d?", text)
        if written := _YEAR_BEFORE_MONTH.match(text):
            year, month, era = written[1], text[written.end() :], None
        elif era and is_number:
            cell = era[1] + text + era[2]
        elif year and (is_number or _MONTH_ALONE.fullmatch(text)):
            year = "" if _turns_year(year, month, text) else year
            cell, month = year + text, text
        dates.append(cell)
    return dates


def _turns_year(year: str, month: str, following: str) -> bool:
    """Then the year above no longer holds, and the user is asked for the new one."""
    numbers = [int(found[0]) for each in (month, following) if (found := re.match(r"\d\d?", each))]
    return "度" not in year and len(numbers) == 2 and abs(numbers[0] - numbers[1]) > 8


def _from_time_code(code: str) -> str:
    if not (parts := _TIME_CODE.fullmatch(code)):
        return code
    year, is_fiscal, first, last = parts.groups()
    return (
        year
        + ("年度" if is_fiscal == "1" else "年")
        + (f"{first}~{last}月" if first != "00" else "")
    )


def _date_order(cells: Cells) -> Order | None:
    """The one order under which each of the ambiguous dates exists, if there is just one."""
    unsure = [cell for cell in cells if re.match(r"\d\d?[-/.]\d\d?[-/.]\d", str(cell))]
    possible = []
    for order in get_args(Order):
        with suppress(DateError):
            for cell in unsure:
                read_period(cell, order)
            possible.append(order)
    return possible[0] if len(possible) == 1 else None
