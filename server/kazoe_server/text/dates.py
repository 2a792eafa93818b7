"""Dates as people and programs write them in a field of a file."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Literal

from kazoe_query.numerals import KANJI_DIGITS, read_number
from kazoe_server.text.period import Period, months

JST = timezone(timedelta(hours=9))

ERAS = {"明治": 1868, "大正": 1912, "昭和": 1926, "平成": 1989, "令和": 2019}
"""Each era's first year (元年)."""

YEARS = range(1600, 2200)
"""A date outside these is a slip, and would stretch every timeline over centuries."""

Order = Literal["ymd", "mdy", "dmy"]
"""How to read 01/02/2024 and 06/01/16."""


class DateError(ValueError):
    """The message says why a value gives no date."""


class AmbiguousDate(DateError):
    """An `Order` would settle it."""


_ERA_SPELLINGS = {
    spelling: era
    for era, initial in zip(ERAS, "mtshr", strict=True)
    for spelling in (era, era[0], initial)
}
_MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august"]
_MONTHS += ["september", "october", "november", "december"]
_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "jst": 9, "kst": 9, "cet": 1, "cest": 2, "bst": 1}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_HYPHENS = str.maketrans("‐‑–—―−ー〜", "-------~")
_KANJI_NUMBER = re.compile(f"[{KANJI_DIGITS}十百千]+")
_ERA_YEAR = re.compile(rf"^({'|'.join(_ERA_SPELLINGS)})\.? ?(元|\d\d?(?!\d))")
_ORNAMENT = re.compile(
    r"\([^()]{1,12}\)|[月火水木金土日]曜日?|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?,?"
    r"|(?<=\d)(?:st|nd|rd|th)\b|付け?|[朝夕]刊|現在|時点|配信|更新|公開|掲載|西暦|^'|\bat\b|\[.+\]$"
)
_CLOCK = re.compile(
    rf"""(?:t|[ ,_]+|(?<=日)) (?P<before>午前|午後|[ap]m)? [ ]?
    (?P<hour>\d\d?) (?:[:時](?:(?P<minute>\d\d?)分?)?) (?::?\d\d?(?:[.,]\d+)?秒?)?
    [ ]? (?P<after>[ap]\.?m\.?)? [ ]? (?P<zone>{"|".join(_ZONES)})?
    [ ]? (?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)? (?P<year>[ ]\d{{4}})?$""",
    re.VERBOSE,
)
_COMPACT_CLOCK = re.compile(r"^((?:19|20)\d{6})[t ]?(\d\d)(\d\d)(?:\d\d(?:\.\d+)?)?(?!\d)")
_THREE_NUMBERS = re.compile(r"(\d{1,4}) ?[-/.・ 年] ?(\d\d?) ?[-/.・ 月] ?(\d{1,4}) ?[日.]?")
_NAMED_MONTH = re.compile(
    r"(?:(\d{1,4})[-/. ]*)?([a-z]{3,9})(?:[-/., ]*(\d{1,4}))?(?:[-/., ]+(\d{2,4}))?"
)
_YEAR = re.compile(r"(?P<fy>fy ?)?(\d{4}) ?(?P<kind>年度|年)?")
_MONTH = re.compile(r"(\d{4}) ?[-/.年m]? ?(\d\d?) ?(?:月[分末]?)?")
_MONTH_FIRST = re.compile(r"(\d\d?)[-/.](\d{4})")
_MONTH_RANGE = re.compile(r"(\d{4}) ?[年/] ?(\d\d?)月? ?[-~] ?(\d\d?)月期?")
_QUARTER = re.compile(r"(\d{4}) ?(年度|年|[-/])? ?(?:q([1-4])|([1-4])q|第([1-4])四半期)")

_EXCEL_EPOCH = date(1899, 12, 30)
_EXAMPLES = "Write it as 2006-01-16, 2006/1/16 or 平成18年1月16日"


def era_year(era: str, year: int) -> int:
    """The Western year of a year of an era in `ERAS`."""
    return ERAS[era] + year - 1


def read_day(value: object, order: Order | None = None) -> date:
    """The Japanese day of a date or time. A time without a zone is Japanese time."""
    start, end = read_period(value, order)
    if start != end:
        raise DateError(f"{_shown(value)} names no single day")
    return start


def read_period(value: object, order: Order | None = None) -> Period:
    """A day, month, quarter, year or fiscal year: as text, a number or a spreadsheet's date."""
    try:
        read = _read(value, order)
        if isinstance(read, datetime):
            read = (read.astimezone(JST) if read.tzinfo else read).date()
    except DateError as error:
        raise type(error)(f"{_shown(value)} {error}") from None
    except (ValueError, OverflowError):
        raise DateError(f"{_shown(value)} is not in the calendar") from None
    period = Period(read, read) if isinstance(read, date) else read
    if period.start.year not in YEARS:
        raise DateError(f"{_shown(value)} is not in the years {YEARS[0]} to {YEARS[-1]}")
    return period


def _read(value: object, order: Order | None) -> Period | date:
    if isinstance(value, date):
        return value
    if isinstance(value, str) and _ISO_DAY.match(value):
        with suppress(ValueError):
            return datetime.fromisoformat(value)
    text = _plain(str(value).removesuffix(".0") if isinstance(value, float) else str(value)[:100])
    if clock := _CLOCK.search(text):
        day = _read_day(text[: clock.start()].strip() + (clock["year"] or ""), order)
        if day:
            return _at_time(day, clock)
    elif read := _read_day(text, order) or _read_longer_period(text):
        return read
    raise DateError(f"is not a date. {_EXAMPLES}")


def _plain(text: str) -> str:
    """Lower-case ASCII digits and letters, a Western year, and no weekday or edition."""
    text = unicodedata.normalize("NFKC", text).lower().translate(_HYPHENS).strip()
    text = " ".join(_ORNAMENT.sub(" ", text).split())
    text = _KANJI_NUMBER.sub(lambda run: _in_digits(run[0]), text)
    text = _ERA_YEAR.sub(
        lambda era: str(era_year(_ERA_SPELLINGS[era[1]], int(era[2].replace("元", "1")))), text
    )
    return _COMPACT_CLOCK.sub(r"\1 \2:\3", text)


def _in_digits(kanji: str) -> str:
    value = read_number(kanji)
    return kanji if value is None else f"{value:.0f}"


def _read_day(text: str, order: Order | None) -> date | None:
    if re.fullmatch(r"[12]\d{7}", text):
        return date(int(text[:4]), int(text[4:6]), int(text[6:]))
    if re.fullmatch(r"[1-5]\d{4}(\.\d+)?", text):  # a spreadsheet's date that lost its format
        return _EXCEL_EPOCH + timedelta(days=int(text[:5]))
    if unix_time := re.fullmatch(r"(\d{9,10})(?:\.\d+|(?:\d{3}){0,3})", text):
        return datetime.fromtimestamp(int(unix_time[1]), UTC)
    if numbers := _THREE_NUMBERS.fullmatch(text):
        return _arranged(numbers[1], numbers[2], numbers[3], order)
    if (named := _NAMED_MONTH.fullmatch(text)) and (month := _month_number(named[2])):
        parts = [part for part in (named[1], named[3], named[4]) if part]
        if len(parts) == 2:
            day, year = reversed(parts) if len(parts[0]) == 4 else parts
            return date(_full_year(year), month, int(day))
    return None


def _arranged(first: str, second: str, third: str, order: Order | None) -> date | None:
    if len(first) == 4:
        return date(int(first), int(second), int(third))
    if len(first) == 3 or len(third) == 3:
        return None
    readings = {"mdy": (third, first, second), "dmy": (third, second, first)}
    if len(third) < 4:
        readings["ymd"] = (first, second, third)
        if order is None:
            # Even 18.1.16 may be a year of Heisei.
            raise AmbiguousDate("is ambiguous: its year is not written in full")
    if order not in readings:
        if first.lstrip("0") != second.lstrip("0") and max(int(first), int(second)) <= 12:
            raise AmbiguousDate("is ambiguous: the day or the month may come first")
        order = "dmy" if int(first) > 12 else "mdy"
    year, month, day = readings[str(order)]
    return date(_full_year(year), int(month), int(day))


def _read_longer_period(text: str) -> Period | None:
    if year := _YEAR.fullmatch(text):
        fiscal = year["fy"] or year["kind"] == "年度"
        return _months(int(year[2]), 4 if fiscal else 1, 12)
    if quarter := _QUARTER.fullmatch(text.replace("4半期", "四半期")):
        number = int(quarter[3] or quarter[4] or quarter[5]) - (quarter[2] != "年度")
        return _months(int(quarter[1]) + number // 4, number % 4 * 3 + 1, 3)
    if span := _MONTH_RANGE.fullmatch(text):
        first, last = int(span[2]), int(span[3])
        return _months(int(span[1]), first, (last - first) % 12 + 1)
    if month := _MONTH.fullmatch(text):
        return _months(int(month[1]), int(month[2]))
    if month := _MONTH_FIRST.fullmatch(text):
        return _months(int(month[2]), int(month[1]))
    if (named := _NAMED_MONTH.fullmatch(text)) and (number_of_month := _month_number(named[2])):
        # Jan-06 is how Excel saves a month; 16-Jan is a day without its year.
        written_year = named[3] or (named[1] if len(named[1] or "") == 4 else "")
        if len(written_year) == 4 or re.fullmatch(r"[a-z]{3}-\d\d", text):
            return _months(_full_year(written_year), number_of_month)
    return None


def _months(year: int, month: int, count: int = 1) -> Period:
    first = date(year, month, 1)  # refuses a thirteenth month
    return months(first.year, first.month, count)


def _at_time(day: date, clock: re.Match[str]) -> date:
    if not clock["zone"] and not clock["sign"]:
        return day
    hour = int(clock["hour"])
    if half := clock["before"] or clock["after"]:
        hour = hour % 12 + (12 if half[0] == "p" or half == "午後" else 0)
    offset = timedelta(hours=_ZONES.get(clock["zone"], 0))
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset *= -1 if clock["sign"] == "-" else 1
    midnight = datetime(day.year, day.month, day.day, tzinfo=timezone(offset))
    return midnight + timedelta(hours=hour, minutes=int(clock["minute"] or 0))


def _month_number(name: str) -> int | None:
    return next((n for n, month in enumerate(_MONTHS, 1) if month.startswith(name)), None)


def _full_year(year: str) -> int:
    """Two digits are read as POSIX reads them: 69 is 1969, and 68 is 2068."""
    return int(year) if len(year) > 2 else 1900 + int(year) + 100 * (int(year) < 69)


def _shown(value: object) -> str:
    text = str(value)
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'
