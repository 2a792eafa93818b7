"""Time expressions in prose, and the periods that they stand for.

An expression is a run of parts from coarse to fine (去年 + 12月 + 末), or two such runs joined as a
range. What it leaves out is filled in from the day of writing, looking backwards, because reports
are about the past. Some expressions (前年同月, 前週) count from another period of the text instead:
they carry a `Shift` for the caller to apply.
"""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from kazoe_query.numerals import read_number
from kazoe_query.time.japan import (
    DAYS_AGO,
    ERAS,
    MONTH_COUNTER,
    MONTHS_AGO,
    SEASONS,
    WEEKDAYS,
    YEARS_AGO,
    era_year,
    fiscal_year,
    fiscal_year_of,
)
from kazoe_query.time.period import Period, Shift, days, months


class TimeMention(NamedTuple):
    start: int
    end: int
    kind: str
    """The parts that it is made of, such as "year month" or "day~day"."""
    meaning: Period | Shift | None
    """None where the text does not say when (前回), or names a day that does not exist."""


_FIGURE = "0-9〇○一二三四五六七八九十"
_N = f"[{_FIGURE}]{{1,4}}"
_NEW = f"(?<![{_FIGURE}.,百千万億])"
_SAME = "(?:の?(?:同じ|同)(?:月|期間?|時期|日|週|四半期|曜日|時刻))"
_BUSINESS_YEAR = "(?:連結会計|連結|事業|会計)年度"
# 事故から5年になる, and 事故から22日で5年, but not 2005年から07年.
_ANNIVERSARY = (
    "(?:(?<=[^年度月]から)|(?<=[日う月]で)|(?<=まもなく))"
    f"{_N}(?<![0-9]{{3}})(?:年|{MONTH_COUNTER})(?=[とに][な当あ]|を迎|が[た経過]|です|[。、 ]|$)"
)
_SHIFTS = {
    f"前{_BUSINESS_YEAR}末?|前期末": Shift(months=-12),
    f"当(?:{_BUSINESS_YEAR}|年度|期(?!純|利益|損|包括))末?|期末": Shift(),
    f"(?:前の?|昨|去)年度?{_SAME}|前の?年度?(?!度?の?{_N}月|度?末)|前の?シーズン|前の1年間": Shift(
        months=-12
    ),
    "前の?年度?末": Shift(months=-12),
    "翌年度?": Shift(months=12),
    "前の?月末?": Shift(months=-1),
    "翌月": Shift(months=1),
    f"前の?週(?:{_SAME}|の[{WEEKDAYS}]曜日?)?(?!末)": Shift(days=-7),
    "前の?日|前営業日": Shift(days=-1),
    f"翌日(?!の?{_N}日)": Shift(days=1),
    "前の?(?:四半期|期)": Shift(lengths=-1),
    f"(?:同じ?|この|その)(?:年度?|月|日|期間?|時期|時点|週)(?!の?{_N}[月日]|末)": Shift(),
}
_PARTS = {
    **{f"shift{index}": pattern for index, pattern in enumerate(_SHIFTS)},
    "unknown": "前々?回|平年|例年|当初|当時|従来|コロナ禍?前|感染拡大前"
    "|ピーク時?|(?<=\\()同(?=[0-9])",
    "ago": f"{_NEW}{_N}(?<![0-9]{{3}})(?:年|{MONTH_COUNTER}|週間|日)前(?![期半])"
    f"|半年前|{_ANNIVERSARY}",
    "length": f"{_NEW}{_N}(?<![0-9]{{3}})(?:年間|{MONTH_COUNTER}間?|週間|日間"
    "|年(?=ぶり|だ|です|経|たっ|ほど|程度|来|に[1一]度"
    "|連続|続け|以上|余|近く|後(?![期半])|目|物|もの|の?国?債|足らず|以内|未満))|半年間?"
    f"|(?<=この){_N}年|{_NEW}[1-9一二三四五六七八九]年(?!度|の?{_N}月)",
    "year": f"(?:(?:{'|'.join(ERAS)})(?:元|{_N})|{_NEW}{_N})(?:\\([^()]{{1,6}}\\))?年度?(?![代生])",
    "near_year": f"(?:{'|'.join(YEARS_AGO)}|同年|前の?年)(?:(?<=年)度)?",
    "season": "[今昨][春夏秋冬]|この[春夏秋冬]|[今昨](?:シーズン|季)",
    "half": "[上下]半?期",
    "quarter": "第[1-4一二三四]・?四半期",
    "month": f"{_NEW}{_N}月(?:期|分|度)?|{_NEW}{_N}(?=[~\\-—ー・、]{_N}月)",
    "near_month": "|".join([*MONTHS_AGO, "同月"]),
    "day": f"{_NEW}{_N}日(?!本|あたり|当たり|平均|連続|ぶり|目|続け|後|分|以内|以上)"
    f"|{_NEW}{_N}(?=[~\\-—ー・、]{_N}の?両?日)"
    f"|{_NEW}{_N}の?両日",
    "near_day": "|".join(DAYS_AGO),
    "week": "[先前今]週末?|この(?:週末|土日)",
    "weekday": f"(?<=週の)[{WEEKDAYS}]曜日?",
    "year_edge": "大みそか|大晦日|元日|元旦",
    "end": "年度?末|(?<=[年度月し])末",
    "start": "(?<=[年度月し])の?(?:初め|はじめ)|年初(?!来)",
}
# Trying every part at every character is slow.
_FIRST = (
    f"(?=[{_FIGURE}前昨去翌同こそ平例当従コ感ピ期"
    f"大元半再来今本一お上下第先きけあ明年末の初は{WEEKDAYS}{''.join(ERAS)}])"
)
_PART = re.compile(f"{_FIRST}(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _PARTS.items())})")
_DEPTH = {"year": 0, "near_year": 0, "half": 1, "quarter": 1, "month": 1, "near_month": 1}
_DEPTH |= {"day": 2, "end": 2, "start": 2, "week": 1, "weekday": 2}
_GLUE = re.compile(r"の?|\([^()]{1,8}\)の?")
_RANGE = re.compile(rf"(?:\([{WEEKDAYS}]\))?(?:[~\-—ー]|から、?|\s*至\s*)")
_PAIR = re.compile("[、・と]")
_UP_TO = re.compile("までの?|に終わった")
_FISCAL = re.compile(f"年{_N}月期|決算|連結")
_A_DAY = re.compile("[1一]日(?:の|で|に|と)")  # 1日の出来高 is a day's, unless the 1st was just now
_LOOKS_AHEAD = re.compile("予[定想報]|見込|見通")
_NUMBER = re.compile(_N)
_LONGEST_PAIR = timedelta(days=62)

_Run = list[re.Match[str]]


def find_periods(sentence: str, today: date) -> list[TimeMention]:
    """The time expressions of a folded sentence that was written on `today`."""
    runs = _runs(sentence)
    mentions: list[TimeMention] = []
    stated: Period | None = None
    while runs:
        run = runs.pop(0)
        mention = TimeMention(run[0].start(), run[-1].end(), _kind(run), _read(run, today, stated))
        with suppress(ValueError, OverflowError):  # a range that leaves the calendar
            while runs and (joined := _join(mention, runs[0], sentence, today)):
                mention = joined
                runs.pop(0)
        if today.day > 3 and _A_DAY.match(sentence, mention.start):
            mention = mention._replace(kind="length", meaning=None)
        if isinstance(mention.meaning, Period) and mention.kind.startswith(("year", "month")):
            stated = None if sentence.startswith("以", mention.end) else mention.meaning
        mentions.append(mention)
    return mentions


def _runs(sentence: str) -> list[_Run]:
    runs: list[_Run] = []
    for part in _PART.finditer(sentence):
        last = runs[-1][-1] if runs else None
        if (
            last
            and _DEPTH.get(str(last.lastgroup), 9) < _DEPTH.get(str(part.lastgroup), -1)
            and _GLUE.fullmatch(sentence, last.end(), part.start())
        ):
            runs[-1].append(part)
        else:
            runs.append([part])
    return runs


def _kind(run: _Run) -> str:
    return " ".join(str(part.lastgroup) for part in run)


def _join(first: TimeMention, run: _Run, sentence: str, today: date) -> TimeMention | None:
    """One range of two expressions: 4~6月, 11日から3日間, 20日までの1週間, 去年1年間."""
    if not isinstance(period := first.meaning, Period):
        return None
    between, kind = sentence[first.end : run[0].start()], _kind(run)
    joined: Period | None = None
    if kind == "length":
        length = read_length(run[0][0])
        if not run[0][0].endswith(("間", "月")):
            return None
        if _RANGE.fullmatch(between):
            joined = Period(period.start, length.move(period.start) - timedelta(days=1))
        elif _UP_TO.fullmatch(between):
            joined = Period(length.reversed().move(period.end + timedelta(days=1)), period.end)
        elif between in ("", "の"):
            joined = period
    elif _RANGE.fullmatch(between) or _PAIR.fullmatch(between):
        last = _read(run, today, None, after=period)
        if isinstance(last, Period) and period.end < last.start:
            joined = Period(period.start, last.end)
        if joined and _PAIR.fullmatch(between) and not _are_neighbours(period, joined):
            return None
    return joined and TimeMention(first.start, run[-1].end(), f"{first.kind}~{kind}", joined)


def _are_neighbours(first: Period, both: Period) -> bool:
    return both.end - both.start <= min(_LONGEST_PAIR, (first.end - first.start) * 2 + timedelta(4))


def read_length(text: str) -> Shift:
    if text.startswith("半年"):
        return Shift(months=6)
    count = _count(text)
    if "年" in text or "月" in text:
        return Shift(months=count * 12 if "年" in text else count)
    return Shift(days=count * 7 if "週" in text else count)


def _count(text: str) -> int:
    figure = _NUMBER.search(text)
    return int(read_number(figure[0]) or 0) if figure else 1


def _read(
    run: _Run, today: date, stated: Period | None, after: Period | None = None
) -> Period | Shift | None:
    """`stated` is the last date spelled out in the sentence; `after` is where a range began."""
    kind, text = str(run[0].lastgroup), run[0][0]
    if kind.startswith("shift"):
        return list(_SHIFTS.values())[int(kind.removeprefix("shift"))]
    if kind in ("unknown", "length", "weekday"):
        return None
    try:
        if kind == "ago":
            return read_length(text).reversed()
        period = _first_part(run[0], today, stated, after)
        for part in run[1:]:
            period = _within(period, part)
    except (ValueError, OverflowError):
        return None
    return _business_period(period, run[-1]) if after is None else period


def _first_part(
    part: re.Match[str], today: date, stated: Period | None, after: Period | None
) -> Period:
    text = part[0]
    match part.lastgroup:
        case "year":
            return _year(_year_number(text, today), fiscal=text.endswith("度"))
        case "near_year":
            fiscal = text.endswith("度")
            if text.startswith("同"):
                return _year((stated.start if stated else today).year, fiscal)
            ago = YEARS_AGO.get(text.removesuffix("度"), 1)  # or else 前の年
            return _year((fiscal_year_of(today) if fiscal else today.year) - ago, fiscal)
        case "near_month" if text == "同月" and stated:
            return months(stated.start.year, stated.start.month)
        case "near_month":
            return months(today.year, today.month - MONTHS_AGO.get(text, 0))
        case "near_day":
            return days(today - timedelta(days=DAYS_AGO[text]))
        case "year_edge":
            new_year = date(today.year + (text[0] == "大" and today.month == 12), 1, 1)
            return days(new_year - timedelta(days=text[0] == "大"))
        case "week" if text[0] == "こ":
            return days(today - timedelta(days=(today.weekday() + 2) % 7), 2)
        case "week":
            monday = today - timedelta(days=today.weekday() + 7 * (text[0] != "今"))
            if text[-1] == "末":
                return days(monday + timedelta(days=4))
            return days(monday, min((today - monday).days + 1, 7))
        case "season":
            season = months(today.year, SEASONS.get(text[-1], today.month - 2), 3)
            return Shift(months=-12 * ((text[0] == "昨") or season.start > today)).apply(season)
        case "day":
            return _bare_day(part, today, stated, after)
        case _:
            return _in_latest_year(part, today, stated, after)


def _year_number(text: str, today: date) -> int:
    number = 1 if "元" in text else _count(text)
    if text[:2] in ERAS:
        return era_year(text[:2], number)
    if number >= 100:
        if not 1800 <= number <= 2200:
            raise ValueError(text)
        return number
    # Papers shorten both 1998年 and 平成10年 to two digits: take the reading closest to today.
    readings = [century + number for century in (1900, 2000) if len(text.rstrip("年度")) > 1]
    if text[0] not in "0〇○":
        eras = [first for first in ERAS.values() if first <= today.year][-2:]
        readings += [year for first in eras if (year := first + number - 1) <= today.year + 1]
    year = min(readings, key=lambda one: max(today.year - one, 1.5 * (one - today.year)), default=0)
    if today.year - year > 60:
        raise ValueError(text)
    return year


def _year(year: int, fiscal: bool) -> Period:
    return fiscal_year(year) if fiscal else months(year, 1, 12)


def _in_latest_year(
    part: re.Match[str], today: date, stated: Period | None, after: Period | None
) -> Period:
    """A month, quarter, half or year's end whose year is not given."""
    if after:
        period = _within(_year(after.start.year, False), part)
        return period if period.end >= after.start else Shift(months=12).apply(period)
    if stated and stated.end < today - _LONGEST_PAIR and stated.length > 300:
        return _within(stated, part)
    fiscal = part[0].startswith("年度") or part[0] in ("上期", "下期")
    period = _within(_year(today.year, fiscal), part)
    while period.start > today:
        period = Shift(months=-12).apply(period)
    return period


def _bare_day(
    part: re.Match[str], today: date, stated: Period | None, after: Period | None
) -> Period:
    number = _count(part[0])
    if after:
        first = months(after.start.year, after.start.month + (number < after.start.day)).start
    elif stated and stated.start == stated.end and stated.end < today - _LONGEST_PAIR:
        first = stated.start
    else:
        # Tomorrow's date is as likely a late edition as a day of last month.
        ahead = 7 if _LOOKS_AHEAD.search(part.string, part.end()) else 1
        first = months(today.year, today.month - (number > today.day + ahead)).start
    return days(first.replace(day=number))


def _within(outer: Period, part: re.Match[str]) -> Period:
    year, month, text = outer.start.year, outer.start.month, part[0]
    match part.lastgroup:
        case "half":
            return months(year, month + 6 * (text[0] == "下"), 6)
        case "quarter":
            return months(year, month + 3 * (_count(text[1]) - 1), 3)
        case "month":
            if not 1 <= (number := _count(text)) <= 12:
                raise ValueError(text)
            return months(year + (number < month), number)
        case "day":
            return days(outer.start.replace(day=_count(text)))
        case "weekday":
            return days(outer.start + timedelta(days=WEEKDAYS.index(text[0])))
        case "start":
            return days(outer.start, 10)
        case "end":
            return days(outer.end)
        case _:
            return outer


def _business_period(period: Period, last: re.Match[str]) -> Period:
    """2019年3月期 and 9月中間決算 are the twelve and six months that end then."""
    if last.lastgroup != "month":
        return period
    following = last.string[last.end() : last.end() + 4]
    if "中間" in following:
        return months(period.start.year, period.start.month - 5, 6)
    if last[0].endswith("期") and _FISCAL.search(last.string):
        return months(period.start.year, period.start.month - 11, 12)
    return period
