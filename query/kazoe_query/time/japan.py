"""Japan's clock, eras and fiscal year."""

from datetime import date, datetime, timedelta, timezone

from kazoe_query.time.period import Period, months

JST = timezone(timedelta(hours=9))

ERAS = {"明治": 1868, "大正": 1912, "昭和": 1926, "平成": 1989, "令和": 2019}
"""Each era's first year (元年)."""

FISCAL_FIRST_MONTH = 4

YEARS_AGO = {
    "再来年": -2,
    "来年": -1,
    "今年": 0,
    "本年": 0,
    "ことし": 0,
    "昨年": 1,
    "去年": 1,
    "一昨年": 2,
    "おととし": 2,
}
MONTHS_AGO = {"来月": -1, "今月": 0, "先月": 1, "先々月": 2}
WEEKS_AGO = {"来週": -1, "今週": 0, "先週": 1, "先々週": 2}
DAYS_AGO = {
    "あす": -1,
    "明日": -1,
    "きょう": 0,
    "今日": 0,
    "本日": 0,
    "けさ": 0,
    "今朝": 0,
    "きのう": 1,
    "昨日": 1,
    "昨夜": 1,
    "おととい": 2,
    "一昨日": 2,
}
SEASONS = {"春": 3, "夏": 6, "秋": 9, "冬": 12}
"""The first of each one's three months."""
WEEKDAYS = "月火水木金土日"
MONTH_COUNTERS = ("か月", "カ月", "ヵ月", "ケ月", "ヶ月", "箇月")
MONTH_COUNTER = f"(?:{'|'.join(MONTH_COUNTERS)})"
"""A regular expression for any of them."""


def today_in_japan() -> date:
    return datetime.now(JST).date()


def era_year(era: str, year: int) -> int:
    """The Western year of a year of an era in `ERAS`."""
    return ERAS[era] + year - 1


def fiscal_year(year: int) -> Period:
    return months(year, FISCAL_FIRST_MONTH, 12)


def fiscal_year_of(day: date) -> int:
    return day.year - (day.month < FISCAL_FIRST_MONTH)
