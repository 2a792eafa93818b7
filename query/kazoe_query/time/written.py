"""The one grammar of a period that is written out: in an option, a question or a file's column.

A period is a head (2006年, 平成17年度, 先月, 7d) and then parts that narrow it (の3月, 15日, 上旬).
The text is folded. Prose, which leaves much to its context, has a reader of its own on the server.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from typing import Literal, NamedTuple, TypeVar

from kazoe_query.numerals import read_number
from kazoe_query.scripts import KANJI
from kazoe_query.time import japan
from kazoe_query.time.period import Period, Shift, days, months

MONTH_NAMES = (
    "january february march april may june july august september october november december".split()
)

ERA_SPELLINGS = {
    spelling: era
    for era, initial in zip(japan.ERAS, "mtshr", strict=True)
    for spelling in (era, era[0], initial)
}


class WrittenPeriod(NamedTuple):
    period: Period
    end: int
    """Where it ends in the text."""


_Unit = Literal["year", "fiscal year", "month", "week", "other"]


class _Span(NamedTuple):
    period: Period
    unit: _Unit = "other"
    """Which parts can narrow it."""


_ReadHead = Callable[[re.Match[str], date], _Span]
_ReadPart = Callable[[re.Match[str], Period], _Span]
_Read = TypeVar("_Read")
_ABSOLUTE_HEADS: dict[str, _ReadHead] = {}
_RELATIVE_HEADS: dict[str, _ReadHead] = {}
_PARTS: dict[_Unit, dict[str, _ReadPart]] = defaultdict(dict)
"""The decorators below fill these, with each form's regular expression and its function."""


def read_period(text: str, today: date | None = None) -> Period | None:
    """The period that the whole text names. Without `today`, nothing relative is read.

    Raises `ValueError` for one that is not in the calendar, such as 2006-13.
    """
    written = period_at(text, 0, today)
    return written.period if written and written.end == len(text) else None


def period_at(text: str, at: int, today: date | None = None) -> WrittenPeriod | None:
    """The longest period that begins at a place. Raises `ValueError` as `read_period` does."""
    try:
        return _period_at(text, at, today)
    except OverflowError as error:
        raise ValueError(text) from error


def period_within(text: str, at: int, context: Period) -> WrittenPeriod | None:
    """A month or day without its year, as the end of a range: the 3月 of 2005年1月から3月."""
    start = context.start
    for span in (_year(start.year), _month(start.year, start.month)):
        if (narrowed := _narrowed(span, text, at)).end > at:
            if narrowed.period.end >= start:
                return narrowed
            step = Shift(months=12 if span.unit == "year" else 1)
            return narrowed._replace(period=step.apply(narrowed.period))
    return None


def spell_ends(first: date | None, last: date | None) -> tuple[str, str]:
    """Each as a year or month where that says the same, and both alike; an open end is empty."""
    whole_months = (not first or first.day == 1) and (not last or last == _month_of(last).end)
    whole_years = (not first or first.month == 1) and (not last or last.month == 12)
    length = len("2006-01-16")
    if whole_months:
        length = len("2006") if whole_years else len("2006-01")
    return (str(first)[:length] if first else "", str(last)[:length] if last else "")


def _period_at(text: str, at: int, today: date | None) -> WrittenPeriod | None:
    heads = _ABSOLUTE_HEADS | _RELATIVE_HEADS if today else _ABSOLUTE_HEADS
    matches = {form: re.compile(form).match(text, at) for form in heads}
    found = [(match, heads[form]) for form, match in matches.items() if match]
    if not found:
        return None
    match, read = max(found, key=lambda each: each[0].end())
    return _narrowed(read(match, today or date.min), text, match.end())


def _narrowed(span: _Span, text: str, at: int) -> WrittenPeriod:
    for form, read in _PARTS[span.unit].items():
        if match := re.compile(f"[の ]?(?:{form})").match(text, at):
            return _narrowed(read(match, span.period), text, match.end())
    return WrittenPeriod(span.period, at)


def _read_by(table: dict[str, _Read], *forms: str) -> Callable[[_Read], _Read]:
    """Forms are compiled on first use, since most queries have no date."""

    def register(read: _Read) -> _Read:
        table.update(dict.fromkeys(forms, read))
        return read

    return register


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_ENGLISH_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_NUMBER_WORDS = {"元": 1, "ひと": 1, "ふた": 2}
_NUMBER_WORDS |= {word: number for number, word in enumerate(_ENGLISH_NUMBERS, 1)}
_UNITS = {"日": "day", "週": "week", "年": "year", "d": "day", "w": "week", "y": "year"}
_UNITS |= dict.fromkeys(["m", "月", *japan.MONTH_COUNTERS], "month")
_WORDS_AGO = {
    word: (count, unit)
    for unit, words in (
        ("year", japan.YEARS_AGO),
        ("fiscal year", {f"{year}度": count for year, count in japan.YEARS_AGO.items()}),
        ("month", japan.MONTHS_AGO | {"半年前": 6}),
        ("week", japan.WEEKS_AGO),
        ("day", japan.DAYS_AGO | {"today": 0, "yesterday": 1}),
    )
    for word, count in words.items()
}

_N = "[0-9]{1,4}|[〇一二三四五六七八九十百千]{1,7}"
_YEAR = (
    "[0-9]{4}|[一二][〇一二三四五六七八九]{3}(?=年)|[一二]?千[一二三四五六七八九十百]{0,5}(?=年)"
)
_YEAR_OR_FISCAL = "(?![0-9])(?:年(?P<fiscal>度)?)?"
_GAP = "[-/.ー・。]"  # the last three are what a kana input method types for the first three
_LENGTH = f"(?P<count>{_N}|ひと|ふた)(?P<unit>日|週|{japan.MONTH_COUNTER}|(?<=[とた])月|年)間?"
_RECENT = "(?:過去|直近|ここ|この|最近)の?"
_SEASON = "(?P<season>[春夏秋冬])"
_ENGLISH_COUNT = f"(?P<count>[0-9]{{1,4}}|{'|'.join(_ENGLISH_NUMBERS)})"
_ENGLISH_UNIT = "(?P<unit>day|week|month|year)s?"
_ENGLISH_MONTH = f"(?P<month>{_any_of([*MONTH_NAMES, *(name[:3] for name in MONTH_NAMES)])})"
_WORD_END = "(?![0-9a-z])"


def _number(text: str) -> int:
    value = _NUMBER_WORDS.get(text) or read_number(text)
    if value is None:
        raise ValueError(text)
    return int(value)


def _year(year: int, fiscal: bool = False) -> _Span:
    if fiscal:
        return _Span(japan.fiscal_year(year), "fiscal year")
    return _Span(months(year, 1, 12), "year")


def _month(year: int, month: int) -> _Span:
    return _Span(_month_of(date(year, month, 1)), "month")  # date refuses a thirteenth month


def _month_of(day: date) -> Period:
    return months(day.year, day.month)


def _back(today: date, count: int, unit: str) -> _Span:
    """The calendar's day, week, month, quarter or year that lies so many before today's."""
    match _UNITS.get(unit, unit):
        case "year":
            return _year(today.year - count)
        case "fiscal year":
            return _year(japan.fiscal_year_of(today) - count, fiscal=True)
        case "quarter":
            return _Span(months(today.year, today.month - (today.month - 1) % 3 - 3 * count, 3))
        case "month":
            return _Span(months(today.year, today.month - count), "month")
        case "week":
            return _Span(days(today - timedelta(today.weekday() + 7 * count), 7), "week")
        case _:
            return _Span(days(today - timedelta(count)))


# Heads that are the same on any day


@_read_by(
    _ABSOLUTE_HEADS,
    f"(?P<year>[0-9]{{4}})(?:{_GAP}|m)(?P<month>[0-9]{{1,2}})"
    f"(?:{_GAP}(?P<day>[0-9]{{1,2}})日?|月)?(?![0-9q])",
    "(?P<year>[0-9]{4})(?P<month>[0-9]{2})(?P<day>[0-9]{2})(?![0-9])",
)
def _in_figures(match: re.Match[str], today: date) -> _Span:
    """2006-01, 2006/1/16, 20060116."""
    year, month, day = match.group("year", "month", "day")
    if day:
        return _Span(days(date(int(year), int(month), int(day))))
    return _month(int(year), int(month))


@_read_by(_ABSOLUTE_HEADS, f"(?P<fy>fy ?)?(?P<year>{_YEAR}){_YEAR_OR_FISCAL}")
def _western_year(match: re.Match[str], today: date) -> _Span:
    """2006, 二〇〇六年, 2019年度, fy2019."""
    return _year(_number(match["year"]), fiscal=bool(match["fy"] or match["fiscal"]))


@_read_by(
    _ABSOLUTE_HEADS,
    f"(?P<era>{_any_of(ERA_SPELLINGS)})\\.? ?"
    f"(?P<year>元|[0-9]{{1,2}}|[一二三四五六七八九十]{{1,3}}){_YEAR_OR_FISCAL}",
)
def _era_year(match: re.Match[str], today: date) -> _Span:
    """平成18年, 令和元年度, h18."""
    if (year := _number(match["year"])) < 1:
        raise ValueError(match[0])
    return _year(japan.era_year(ERA_SPELLINGS[match["era"]], year), fiscal=bool(match["fiscal"]))


@_read_by(_ABSOLUTE_HEADS, "(?P<year>[0-9]{3}0)(?:年代|s)")
def _decade(match: re.Match[str], today: date) -> _Span:
    return _Span(months(int(match["year"]), 1, 120))


@_read_by(_ABSOLUTE_HEADS, "q(?P<number>[1-4])[ -](?P<year>[0-9]{4})")
def _quarter_and_year(match: re.Match[str], today: date) -> _Span:
    return _Span(months(int(match["year"]), 3 * int(match["number"]) - 2, 3))


@_read_by(_RELATIVE_HEADS, f"{_ENGLISH_MONTH}(?: (?P<day>[0-9]{{1,2}}))?(?P<year>){_WORD_END}")
@_read_by(
    _ABSOLUTE_HEADS,
    f"{_ENGLISH_MONTH}\\.? (?:(?P<day>[0-9]{{1,2}})(?:st|nd|rd|th)?,? )?(?P<year>[0-9]{{4}})",
    f"(?P<day>[0-9]{{1,2}}) {_ENGLISH_MONTH} (?P<year>[0-9]{{4}})",
)
def _english_date(match: re.Match[str], today: date) -> _Span:
    """january 2006, 16 jan 2006; without a year, the latest such month."""
    month = [name[:3] for name in MONTH_NAMES].index(match["month"][:3]) + 1
    year = int(match["year"] or today.year - (month > today.month))
    if match["day"]:
        return _Span(days(date(year, month, int(match["day"]))))
    return _month(year, month)


# Heads that count from today


@_read_by(_RELATIVE_HEADS, _any_of(_WORDS_AGO))
def _word_ago(match: re.Match[str], today: date) -> _Span:
    """去年, 昨年度, 先月, yesterday."""
    return _back(today, *_WORDS_AGO[match[0]])


@_read_by(_RELATIVE_HEADS, f"{_LENGTH}前", f"{_ENGLISH_COUNT} {_ENGLISH_UNIT} ago")
def _so_long_ago(match: re.Match[str], today: date) -> _Span:
    return _back(today, _number(match["count"]), match["unit"])


@_read_by(
    _RELATIVE_HEADS,
    f"(?P<which>this|last|previous)[ _-](?P<unit>week|month|quarter|(?:fiscal )?year){_WORD_END}",
)
def _this_or_last(match: re.Match[str], today: date) -> _Span:
    return _back(today, 0 if match["which"] == "this" else 1, match["unit"])


@_read_by(_RELATIVE_HEADS, f"(?P<month>{_N})月")
def _latest_month(match: re.Match[str], today: date) -> _Span:
    month = _number(match["month"])
    return _month(today.year - (month > today.month), month)


@_read_by(_RELATIVE_HEADS, f"(?:今|この|(?P<last>昨)){_SEASON}")
def _latest_season(match: re.Match[str], today: date) -> _Span:
    month = japan.SEASONS[match["season"]]
    return _Span(months(today.year - (match["last"] is not None or month > today.month), month, 3))


@_read_by(_RELATIVE_HEADS, "(?P<year>[09][0-9])年(?P<fiscal>度)?(?![代間前])")
def _short_year(match: re.Match[str], today: date) -> _Span:
    """05年 and 98年. Other years of two digits could be Heisei's."""
    year = int(match["year"])
    return _year(year + (1900 if year >= 90 else 2000), fiscal=bool(match["fiscal"]))


@_read_by(
    _RELATIVE_HEADS,
    f"{_RECENT}{_LENGTH}",
    f"(?P<count>[0-9]{{1,4}})(?P<unit>[dwmy]){_WORD_END}",
    f"(?:(?:last|past) {_ENGLISH_COUNT}|past) {_ENGLISH_UNIT}{_WORD_END}",
)
def _up_to_today(match: re.Match[str], today: date) -> _Span:
    """過去30日, 7d, past week: today is the last of those days."""
    if (count := _number(match["count"] or "1")) < 1:
        raise ValueError(match[0])
    steps = {"day": Shift(days=-count), "week": Shift(days=-7 * count)}
    steps |= {"month": Shift(months=-count), "year": Shift(months=-12 * count)}
    return _since(steps[_UNITS.get(match["unit"], match["unit"])], today)


@_read_by(_RELATIVE_HEADS, f"{_RECENT}半年間?")
def _half_a_year(match: re.Match[str], today: date) -> _Span:
    return _since(Shift(months=-6), today)


def _since(step: Shift, today: date) -> _Span:
    return _Span(Period(step.move(today) + timedelta(1), today))


# Parts of a year, which may be a fiscal one. The first form that matches counts.

_PARTS["fiscal year"] = _OF_A_YEAR = _PARTS["year"]


@_read_by(_OF_A_YEAR, f"/?(?P<month>{_N})月?[-~ー](?P<last>{_N})月期?(?!{_N})")
def _months_of_year(match: re.Match[str], year: Period) -> _Span:
    """4~6月期."""
    first, last = _month_of_year(match, year).period.start, date(1, _number(match["last"]), 1)
    return _Span(months(first.year, first.month, (last.month - first.month) % 12 + 1))


@_read_by(
    _OF_A_YEAR,
    f"(?P<month>{_N})(?:月[期分]?|$|(?=[-/.][0-9]))",
    "\\.(?P<month>[0-9]{1,2})(?![0-9])",
)
def _month_of_year(match: re.Match[str], year: Period) -> _Span:
    month = _number(match["month"])
    return _month(year.start.year + (month < year.start.month), month)


@_read_by(_OF_A_YEAR, "[-/]?(?:q([1-4])|([1-4])q|第([1-4一二三四])・?四半期)")
def _quarter(match: re.Match[str], year: Period) -> _Span:
    earlier_quarters = _number(match[match.lastindex or 0]) - 1
    return _Span(months(year.start.year, year.start.month + 3 * earlier_quarters, 3))


@_read_by(_OF_A_YEAR, "(?P<first>上半?期|前半)|下半?期|後半")
def _half_of_year(match: re.Match[str], year: Period) -> _Span:
    return _Span(months(year.start.year, year.start.month + (0 if match["first"] else 6), 6))


@_read_by(_OF_A_YEAR, "(?P<last>(?:年度?)?末|暮れ)|(?:初|はじ)め(?!て)|初頭|年初")
def _first_or_last_month(match: re.Match[str], year: Period) -> _Span:
    return _Span(_month_of(year.end if match["last"] else year.start))


@_read_by(_OF_A_YEAR, f"{_SEASON}(?![{KANJI}])")
def _season(match: re.Match[str], year: Period) -> _Span:
    return _Span(months(year.start.year, japan.SEASONS[match["season"]], 3))


# Parts of a month or a week

_DAYS_OF_A_MONTH = {
    "上旬": (1, 10),
    "初旬": (1, 10),
    "初め": (1, 10),
    "はじめ": (1, 10),
    "中旬": (11, 20),
    "下旬": (21, 31),
    "前半": (1, 15),
    "後半": (16, 31),
    "末": (31, 31),
    "末日": (31, 31),
}


@_read_by(_PARTS["month"], f"(?:[-/.]|(?=(?:{_N})(?:日|$)))(?P<day>{_N})日?")
def _day_of_month(match: re.Match[str], month: Period) -> _Span:
    return _Span(days(month.start.replace(day=_number(match["day"]))))


@_read_by(_PARTS["month"], f"(?P<name>{_any_of(_DAYS_OF_A_MONTH)})(?!て)")
def _days_of_month(match: re.Match[str], month: Period) -> _Span:
    ends = (min(day, month.end.day) for day in _DAYS_OF_A_MONTH[match["name"]])
    return _Span(Period(*(month.start.replace(day=day) for day in ends)))


@_read_by(_PARTS["week"], f"末|(?P<name>[{japan.WEEKDAYS}])曜日?")
def _days_of_week(match: re.Match[str], week: Period) -> _Span:
    if match["name"]:
        return _Span(days(week.start + timedelta(japan.WEEKDAYS.index(match["name"]))))
    return _Span(days(week.end - timedelta(1), 2))
