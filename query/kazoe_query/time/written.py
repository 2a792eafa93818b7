"""The one grammar of a period that is written out: in an option, a question or a file's column.

A period is a head (2006年, 平成17年度, 先月, 7d) and then parts that narrow it (の3月, 15日, 上旬).
The text is folded. Prose, which leaves much to its context, has a reader of its own on the server.
"""

import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cache
from typing import Literal, NamedTuple

from kazoe_query.numerals import read_number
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


class Written(NamedTuple):
    period: Period
    end: int
    """Where it ends in the text."""


_Unit = Literal["year", "fiscal year", "month", "week", "other"]


class _Span(NamedTuple):
    period: Period
    unit: _Unit = "other"
    """Which parts can narrow it."""


def read_period(text: str, today: date | None = None) -> Period | None:
    """The period that the whole text names. Without `today`, nothing relative is read.

    Raises `ValueError` for one that is not in the calendar, such as 2006-13.
    """
    written = period_at(text, 0, today)
    return written.period if written and written.end == len(text) else None


def period_at(text: str, at: int, today: date | None = None) -> Written | None:
    """The longest period that begins at a place. Raises `ValueError` as `read_period` does."""
    try:
        return _period_at(text, at, today)
    except OverflowError as error:
        raise ValueError(text) from error


def period_within(text: str, at: int, context: Period) -> Written | None:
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


def _period_at(text: str, at: int, today: date | None) -> Written | None:
    heads = _ABSOLUTE | _RELATIVE if today else _ABSOLUTE
    found = [
        (match, read) for form, read in heads.items() if (match := _form(form).match(text, at))
    ]
    if not found:
        return None
    match, read = max(found, key=lambda each: each[0].end())
    return _narrowed(read(match, today or date.min), text, match.end())


def _narrowed(span: _Span, text: str, at: int) -> Written:
    for form, read in _PARTS.get(span.unit, {}).items():
        if match := _form(f"[の ]?(?:{form})").match(text, at):
            return _narrowed(read(match, span), text, match.end())
    return Written(span.period, at)


@cache
def _form(form: str) -> re.Pattern[str]:
    """Compiled on first use, since most queries have no date."""
    return re.compile(form)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


def _number(text: str) -> int:
    value = _NUMBER_WORDS.get(text) or read_number(text)
    if value is None:
        raise ValueError(text)
    return int(value)


def _year(year: int, fiscal: object = False) -> _Span:
    if fiscal:
        return _Span(japan.fiscal_year(year), "fiscal year")
    return _Span(months(year, 1, 12), "year")


def _month(year: int, month: int) -> _Span:
    return _Span(_month_of(date(year, month, 1)), "month")  # date refuses a thirteenth month


def _month_of(day: date) -> Period:
    return months(day.year, day.month)


def _month_number(name: str) -> int:
    return next(n for n, month in enumerate(MONTH_NAMES, 1) if month.startswith(name[:3]))


# Heads


def _in_figures(match: re.Match[str], today: date) -> _Span:
    year, month, day = match.group("year", "month", "day")
    if day:
        return _Span(days(date(int(year), int(month), int(day))))
    return _month(int(year), int(month))


def _era_year(match: re.Match[str], today: date) -> _Span:
    if (year := _number(match["year"])) < 1:
        raise ValueError(match[0])
    return _year(japan.era_year(ERA_SPELLINGS[match["era"]], year), match["fiscal"])


def _english_date(match: re.Match[str], today: date) -> _Span:
    month = _month_number(match["month"])
    year = int(match["year"] or today.year - (month > today.month))
    return (
        _Span(days(date(year, month, int(match["day"])))) if match["day"] else _month(year, month)
    )


def _latest_month(match: re.Match[str], today: date) -> _Span:
    month = _number(match["month"])
    return _month(today.year - (month > today.month), month)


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


def _trailing(today: date, count: int, unit: str) -> _Span:
    """So many days, weeks, months or years, of which today is the last day."""
    if count < 1:
        raise ValueError(count)
    steps = {"day": Shift(days=-count), "week": Shift(days=-7 * count)}
    steps |= {"month": Shift(months=-count), "year": Shift(months=-12 * count)}
    return _Span(Period(steps[_UNITS.get(unit, unit)].move(today) + timedelta(1), today))


def _latest_season(match: re.Match[str], today: date) -> _Span:
    month = japan.SEASONS[match["season"]]
    return _Span(months(today.year - (match["last"] is not None or month > today.month), month, 3))


# Parts


def _month_of_year(match: re.Match[str], year: _Span) -> _Span:
    first, month = year.period.start, _number(match["month"])
    return _month(first.year + (month < first.month), month)


def _months_of_year(match: re.Match[str], year: _Span) -> _Span:
    first, last = _month_of_year(match, year).period.start, date(1, _number(match["last"]), 1)
    return _Span(months(first.year, first.month, (last.month - first.month) % 12 + 1))


def _share_of_year(year: _Span, skipped: int, count: int) -> _Span:
    return _Span(months(year.period.start.year, year.period.start.month + skipped, count))


def _days_of_month(month: _Span, first: int, last: int | None) -> _Span:
    start, end = month.period
    return _Span(Period(start.replace(day=first), end.replace(day=last or end.day)))


_N = "[0-9]{1,4}|[〇一二三四五六七八九十百千]{1,7}"
_COUNT = f"(?P<count>{_N}|ひと|ふた)"
_NUMBER_WORDS = {"元": 1, "ひと": 1, "ふた": 2}
_ENGLISH_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_NUMBER_WORDS |= {word: number for number, word in enumerate(_ENGLISH_NUMBERS, 1)}
_ENGLISH_COUNT = f"(?P<count>[0-9]{{1,4}}|{'|'.join(_ENGLISH_NUMBERS)})"
_UNITS = {"日": "day", "週": "week", "年": "year", "d": "day", "w": "week", "m": "month"}
_UNITS |= {"y": "year", "月": "month", **{f"{ka}月": "month" for ka in "かカヵケヶ箇"}}
_UNIT = "(?P<unit>日|週|[かカヵケヶ箇]月|(?<=[とた])月|年)間?"
_ENGLISH_UNIT = "(?P<unit>day|week|month|year)s?"
_ENGLISH_MONTH = f"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTH_NAMES)})"
_ENGLISH_AGO = {"this": 0, "last": 1, "previous": 1}
_RECENT = "(?:過去|直近|ここ|この|最近)の?"
_YEAR = "(?P<year>[0-9]{4}|[一二][〇一二三四五六七八九]{3}(?=年)|[一二]?千[一-龥]{0,5}?(?=年))"
_ERA_YEAR = "元|[0-9]{1,2}|[一二三四五六七八九十]{1,3}"
_GAP = "[-/.ー・。]"  # the last three are what a kana input method types for the first three
_END = "(?![0-9a-z])"

_Head = Callable[[re.Match[str], date], _Span]
_ABSOLUTE: dict[str, _Head] = {
    f"(?P<year>[0-9]{{4}})(?:{_GAP}|m)(?P<month>[0-9]{{1,2}})"
    f"(?:{_GAP}(?P<day>[0-9]{{1,2}})日?|月)?(?![0-9q])": _in_figures,
    "(?P<year>[0-9]{4})(?P<month>[0-9]{2})(?P<day>[0-9]{2})(?![0-9])": _in_figures,
    f"(?P<fy>fy ?)?{_YEAR}(?![0-9])(?:年(?P<fiscal>度)?)?": lambda match, _: _year(
        _number(match["year"]), match["fy"] or match["fiscal"]
    ),
    f"(?P<era>{_any_of(ERA_SPELLINGS)})\\.? ?(?P<year>{_ERA_YEAR})"
    "(?![0-9])(?:年(?P<fiscal>度)?)?": _era_year,
    "(?P<year>[0-9]{3}0)(?:年代|s)": lambda match, _: _Span(months(int(match["year"]), 1, 120)),
    "q(?P<number>[1-4])[ -](?P<year>[0-9]{4})": lambda match, _: _share_of_year(
        _year(int(match["year"])), 3 * int(match["number"]) - 3, 3
    ),
    f"{_ENGLISH_MONTH}\\.? (?:(?P<day>[0-9]{{1,2}})(?:st|nd|rd|th)?,? )?"
    "(?P<year>[0-9]{4})": _english_date,
    f"(?P<day>[0-9]{{1,2}}) {_ENGLISH_MONTH} (?P<year>[0-9]{{4}})": _english_date,
}
_RELATIVE: dict[str, _Head] = {
    f"(?P<word>{_any_of(japan.YEARS_AGO)})(?P<fiscal>度)?": lambda match, today: _back(
        today, japan.YEARS_AGO[match["word"]], "fiscal year" if match["fiscal"] else "year"
    ),
    _any_of(japan.MONTHS_AGO): lambda match, today: _back(
        today, japan.MONTHS_AGO[match[0]], "month"
    ),
    _any_of(japan.WEEKS_AGO): lambda match, today: _back(today, japan.WEEKS_AGO[match[0]], "week"),
    _any_of(japan.DAYS_AGO): lambda match, today: _back(today, japan.DAYS_AGO[match[0]], "day"),
    "(?:今|この|(?P<last>昨))(?P<season>[春夏秋冬])": _latest_season,
    f"(?P<month>{_N})月": _latest_month,
    # Other years of two digits could be Heisei's.
    "(?P<year>[09][0-9])年(?P<fiscal>度)?(?![代間前])": lambda match, _: _year(
        int(match["year"]) + (1900 if match["year"] >= "90" else 2000), match["fiscal"]
    ),
    f"{_COUNT}{_UNIT}前": lambda match, today: _back(today, _number(match["count"]), match["unit"]),
    "半年前": lambda _, today: _back(today, 6, "month"),
    f"{_RECENT}{_COUNT}{_UNIT}": lambda match, today: _trailing(
        today, _number(match["count"]), match["unit"]
    ),
    f"{_RECENT}半年間?": lambda _, today: _trailing(today, 6, "month"),
    f"(?P<count>[0-9]{{1,4}})(?P<unit>[dwmy]){_END}": lambda match, today: _trailing(
        today, int(match["count"]), match["unit"]
    ),
    f"today{_END}": lambda _, today: _back(today, 0, "day"),
    f"yesterday{_END}": lambda _, today: _back(today, 1, "day"),
    f"(?P<word>{_any_of(_ENGLISH_AGO)})[ _-](?P<unit>week|month|quarter|(?:fiscal )?year){_END}": (
        lambda match, today: _back(today, _ENGLISH_AGO[match["word"]], match["unit"])
    ),
    f"(?:(?:last|past) {_ENGLISH_COUNT}|past) {_ENGLISH_UNIT}{_END}": lambda match, today: (
        _trailing(today, _number(match["count"] or "1"), match["unit"])
    ),
    f"{_ENGLISH_COUNT} {_ENGLISH_UNIT} ago": lambda match, today: _back(
        today, _number(match["count"]), match["unit"]
    ),
    f"{_ENGLISH_MONTH}(?: (?P<day>[0-9]{{1,2}}))?(?P<year>){_END}": _english_date,
}

_Part = Callable[[re.Match[str], _Span], _Span]
_OF_A_YEAR: dict[str, _Part] = {
    f"/?(?P<month>{_N})月?[-~ー](?P<last>{_N})月期?(?!{_N})": _months_of_year,
    f"(?P<month>{_N})(?:月[期分]?|$|(?=[-/.][0-9]))": _month_of_year,
    "\\.(?P<month>[0-9]{1,2})(?![0-9])": _month_of_year,
    "[-/]?(?:q([1-4])|([1-4])q|第([1-4一二三四])・?四半期)": lambda match, year: _share_of_year(
        year, 3 * _number(match[match.lastindex or 0]) - 3, 3
    ),
    "上半?期|前半": lambda _, year: _share_of_year(year, 0, 6),
    "下半?期|後半": lambda _, year: _share_of_year(year, 6, 6),
    "(?:年度?)?末|暮れ": lambda _, year: _share_of_year(year, 11, 1),
    "(?:初|はじ)め(?!て)|初頭|年初": lambda _, year: _share_of_year(year, 0, 1),
    "(?P<season>[春夏秋冬])(?![一-龥])": lambda match, year: _Span(
        months(year.period.start.year, japan.SEASONS[match["season"]], 3)
    ),
}
_PARTS: dict[_Unit, dict[str, _Part]] = {
    "year": _OF_A_YEAR,
    "fiscal year": _OF_A_YEAR,
    "month": {
        f"(?:[-/.]|(?=(?:{_N})(?:日|$)))(?P<day>{_N})日?": lambda match, month: _days_of_month(
            month, _number(match["day"]), _number(match["day"])
        ),
        "上旬|初旬|(?:初|はじ)め(?!て)": lambda _, month: _days_of_month(month, 1, 10),
        "中旬": lambda _, month: _days_of_month(month, 11, 20),
        "下旬": lambda _, month: _days_of_month(month, 21, None),
        "前半": lambda _, month: _days_of_month(month, 1, 15),
        "後半": lambda _, month: _days_of_month(month, 16, None),
        "末日?": lambda _, month: _Span(days(month.period.end)),
    },
    "week": {
        "末": lambda _, week: _Span(days(week.period.end - timedelta(1), 2)),
        "(?P<name>[月火水木金土日])曜日?": lambda match, week: _Span(
            days(week.period.start + timedelta("月火水木金土日".index(match["name"])))
        ),
    },
}
