"""Dates and times as people and programs write them in a field of a file."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal, NamedTuple

from kazoe_query.language import _, translatable
from kazoe_query.numerals import KANJI_DIGITS, read_number
from kazoe_query.time import written
from kazoe_query.time.japan import JST, era_year
from kazoe_query.time.period import Period, days, months
from kazoe_query.time.written import ERA_SPELLINGS, MONTH_NAMES

YEARS = range(1600, 2200)
"""A date outside these is a slip, and would stretch every timeline over centuries."""

Order = Literal["ymd", "mdy", "dmy"]
"""How to read 01/02/2024 and 06/01/16."""


class Dated(NamedTuple):
    """When an article appeared, in Japan."""

    day: str
    """YYYY-MM-DD."""
    time: str = ""
    """HH:MM, or empty."""


class DateError(ValueError):
    """The message says why a value gives no date."""


class AmbiguousDate(DateError):
    """An `Order` would settle it."""


_NO_DATE = translatable(
    'the date "{value}" is not a date. Write it as 2006-01-16, 2006/1/16 or 平成18年1月16日'
)
_NO_DAY = translatable('the date "{value}" names no single day or month')
_NOT_IN_CALENDAR = translatable('the date "{value}" is not in the calendar')
_FAR_YEAR = translatable('the date "{value}" is not in the years {first} to {last}')
_SHORT_YEAR = translatable('the date "{value}" is ambiguous: its year is not written in full')
_DAY_OR_MONTH = translatable('the date "{value}" is ambiguous: the day or the month may come first')

_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "jst": 9, "kst": 9, "cet": 1, "cest": 2, "bst": 1}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_HYPHENS = str.maketrans("‐‑–—―−ー〜", "-------~")
_KANJI_NUMBER = re.compile(f"[{KANJI_DIGITS}十百千]+(?![{KANJI_DIGITS}]*半期)")
_ERA_YEAR = re.compile(rf"^({'|'.join(ERA_SPELLINGS)})\.? ?(元|\d\d?(?!\d))")
_ORNAMENT = re.compile(
    r"\([^()]{1,50}\)|[月火水木金土日]曜日?|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?,?"
    r"|(?<=\d)(?:st|nd|rd|th)\b|付け?|(?:東京|大阪|西部|中部)?[朝夕]刊|号$|現在|時点|西暦|^'|\bat\b"
    r"|^日付 ?:|(?:最終)?(?:配信|更新|公開|掲載|投稿|作成|発行|発表)(?:日[時付]?)?(?: ?:)?"
    r"|(?<=\S)\[.+\]$"
)
_CLOCK = re.compile(
    rf"""(?:^|t|[ ,_]+|(?<=日)) (?P<before>午前|午後|[ap]m)? [ ]?
    (?P<hour>\d\d?) (?:[:時](?:(?P<minute>\d\d?)分?)?) (?::?\d\d?(?:[.,]\d+)?秒?)?
    [ ]? (?P<after>午前|午後|[ap]\.?m\.?)? [ ]? (?P<zone>{"|".join(_ZONES)})?
    [ ]? (?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)? (?P<year>[ ]\d{{4}})?$""",
    re.VERBOSE,
)
_COMPACT_CLOCK = re.compile(r"^((?:19|20)\d{6})[t ]?(\d\d)(\d\d)(?:\d\d(?:\.\d+)?)?(?!\d)")
_THREE_NUMBERS = re.compile(r"(\d{1,4}) ?[-/.・ 年] ?(\d\d?) ?[-/.・ 月] ?(\d{1,4}) ?[日.]?")
_NAMED_MONTH = re.compile(
    r"(?:(\d{1,4})[-/. ]*)?([a-z]{3,9})(?:[-/., ]*(\d{1,4}))?(?:[-/., ]+(\d{2,4}))?"
)
_COMPACT_MONTH = re.compile(r"(?P<year>(?:19|20)\d\d) ?(?P<month>\d\d)")
_MONTH_FIRST = re.compile(r"(?P<month>\d\d?)[-/.](?P<year>\d{4})")
_EXCEL_EPOCH = datetime(1899, 12, 30)


def read_dated(value: object, order: Order | None = None) -> Dated:
    """A month stands on its first day. A time without a zone is Japanese time."""
    read = _checked(value, order)
    if isinstance(read, datetime):
        # Databases and spreadsheets write midnight after a date that has no time.
        has_time = read.tzinfo or read.time() != time.min
        return _dated(read) if has_time else Dated(read.date().isoformat())
    if read.start != read.end and read != months(read.start.year, read.start.month):
        raise DateError(_message(_NO_DAY, value))
    return Dated(read.start.isoformat())


def read_time(value: object, day: str) -> Dated | None:
    """A time of day that stands apart from its date; None if the value is something else."""
    with suppress(ValueError):
        if clock := _CLOCK.fullmatch(_plain(str(value))):
            read = _at_time(date.fromisoformat(day), clock)
            return _dated(read) if isinstance(read, datetime) else None
    return None


def read_instant(value: object) -> datetime:
    """In UTC, to the second. A day without a time counts from its start in Japan."""
    read = _checked(value, None)
    moment = read if isinstance(read, datetime) else datetime.combine(read.start, time.min)
    return moment.replace(tzinfo=JST, microsecond=0).astimezone(UTC)


def read_period(value: object, order: Order | None = None) -> Period:
    """A day, month, quarter, year or fiscal year: as text, a number or a spreadsheet's date."""
    read = _checked(value, order)
    return days(read.date()) if isinstance(read, datetime) else read


def _dated(moment: datetime) -> Dated:
    text = moment.isoformat()
    return Dated(text[:10], text[11:16])


def _checked(value: object, order: Order | None) -> Period | datetime:
    """A time is in Japan's zone, or in none."""
    try:
        read = _read(value, order)
        if isinstance(read, datetime):
            read = read.astimezone(JST) if read.tzinfo else read
        elif isinstance(read, date):
            read = days(read)
    except AmbiguousDate as error:
        raise AmbiguousDate(_message(str(error), value)) from None
    except (ValueError, OverflowError):
        raise DateError(_message(_NOT_IN_CALENDAR, value)) from None
    if read is None:
        raise DateError(_message(_NO_DATE, value))
    if (read if isinstance(read, datetime) else read.start).year not in YEARS:
        raise DateError(_message(_FAR_YEAR, value))
    return read


def _read(value: object, order: Order | None) -> Period | date | None:
    if isinstance(value, date):
        return value
    if isinstance(value, str) and _ISO_DAY.match(value):
        with suppress(ValueError):
            return datetime.fromisoformat(value)
    text = _plain(str(value).removesuffix(".0") if isinstance(value, float) else str(value))
    if clock := _CLOCK.search(text):
        day = _read_day(text[: clock.start()].strip() + (clock["year"] or ""), order)
        return day and _at_time(day, clock)
    return _read_day(text, order) or _read_longer_period(text)


def _plain(text: str) -> str:
    """Lower-case ASCII digits and letters, a Western year, and no weekday or edition."""
    text = unicodedata.normalize("NFKC", text[:100]).lower().translate(_HYPHENS).strip()
    text = " ".join(_ORNAMENT.sub(" ", text).replace("正午", " 12:00").split()).strip("[]【】 ")
    text = _KANJI_NUMBER.sub(_in_digits, text)
    text = _ERA_YEAR.sub(_western_year, text)
    return _COMPACT_CLOCK.sub(r"\1 \2:\3", text)


def _in_digits(kanji: re.Match[str]) -> str:
    value = read_number(kanji[0])
    return kanji[0] if value is None else f"{value:.0f}"


def _western_year(era: re.Match[str]) -> str:
    return str(era_year(ERA_SPELLINGS[era[1]], int(era[2].replace("元", "1"))))


def _read_day(text: str, order: Order | None) -> date | None:
    if re.fullmatch(r"[12]\d{7}", text):
        return date(int(text[:4]), int(text[4:6]), int(text[6:]))
    if re.fullmatch(r"\d{6}", text) and (order == "ymd" or not _COMPACT_MONTH.match(text)):
        return _arranged(text[:2], text[2:4], text[4:], order)
    if re.fullmatch(r"[1-5]\d{4}(\.\d+)?", text):  # a spreadsheet's date that lost its format
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86400))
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
            raise AmbiguousDate(_SHORT_YEAR)
    if order not in readings:
        if int(first) != int(second) and max(int(first), int(second)) <= 12:
            raise AmbiguousDate(_DAY_OR_MONTH)
        order = "dmy" if int(first) > 12 else "mdy"
    year, month, day = readings[str(order)]
    return date(_full_year(year), int(month), int(day))


def _read_longer_period(text: str) -> Period | None:
    """The forms of a month that only files have, and else the grammar that queries use too."""
    if month := _COMPACT_MONTH.fullmatch(text) or _MONTH_FIRST.fullmatch(text):
        return written.read_period(f"{month['year']}-{month['month']}")
    if (named := _NAMED_MONTH.fullmatch(text)) and (number := _month_number(named[2])):
        # Jan-06 is how Excel saves a month; 16-Jan is a day without its year.
        year = named[3] or (named[1] if len(named[1] or "") == 4 else "")
        if len(year) == 4 or re.fullmatch(r"[a-z]{3}-\d\d", text):
            return months(_full_year(year), number)
    # Tables pad their dates, and a figure for 1月末 is January's.
    return written.read_period(re.sub(r"(?<!\d) | (?!\d)|(?<=月)末$", "", text))


def _at_time(day: date, clock: re.Match[str]) -> date:
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if half := clock["before"] or clock["after"]:
        hour = hour % 12 + (12 if half[0] == "p" or half == "午後" else 0)
    midnight = datetime(day.year, day.month, day.day, tzinfo=_zone(clock))
    if not midnight.tzinfo and hour >= 24:
        return day  # a broadcaster's 25:30 belongs to the day that it is listed under
    moment = midnight + timedelta(hours=hour, minutes=minute)
    return moment.astimezone(JST) if moment.tzinfo else moment


def _zone(clock: re.Match[str]) -> timezone | None:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return timezone(-offset if clock["sign"] == "-" else offset)
    return timezone(timedelta(hours=_ZONES[clock["zone"]])) if clock["zone"] else None


def _month_number(name: str) -> int | None:
    return next((n for n, month in enumerate(MONTH_NAMES, 1) if month.startswith(name)), None)


def _full_year(year: str) -> int:
    """Two digits are read as POSIX reads them: 69 is 1969, and 68 is 2068."""
    return int(year) if len(year) > 2 else 1900 + int(year) + 100 * (int(year) < 69)


def _message(template: str, value: object) -> str:
    text = str(value)
    shown = f"{text[:40]}…" if len(text) > 40 else text
    return _(template).format(value=shown, first=YEARS[0], last=YEARS[-1])
