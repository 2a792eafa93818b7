"""When a question is about: a period, a range of two, or all that is before or after one."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from kazoe_query.scripts import HIRAGANA, KANJI
from kazoe_query.time.period import Period
from kazoe_query.time.written import WrittenPeriod, period_at, period_within, read_period

_PREPOSITION = re.compile(
    "(?:(?P<since>since|between)|(?P<after>after)|(?P<until>until|till|through|up to)"
    "|(?P<before>before)|(?P<versus>vs\\.?|versus|against|compared (?:to|with))|in|during|on|of|for"
    "|from|over) (?:the )?"
)
_TO = re.compile(" ?(?:から|より|[~\\-ー]|\\.\\.|(?:to|until|through) )、? ?|以降、? ?")
_UP_TO = re.compile("まで(?:の間)?|にかけて|の(?:間|あいだ)|以前|")
_POSTPOSITION = re.compile(
    " ?(?:(?P<since>以降|以後|以来|から(?:今|現在)まで|から|~)|(?P<after>よりも?(?:後|あと))"
    f"|(?P<until>以前|(?:いっぱい|の終わり)?まで)|(?P<before>よりも?前)|(?P<versus>(?:と|に)(?:比べ|くらべ|比較)|より|比(?![{KANJI}]))"
    "|に(?:入|はい|な)(?:ってから|って|り)|の?[1一](?:年|[かカ]月|週|日)間?|いっぱい|ごろ|頃|分|付け?"
    f"|中(?![{KANJI}]))"
)
_NAMES_A_TIME = re.compile(
    f"[年月日週朝夜春夏秋冬{HIRAGANA}]|[a-z]{{3}}|fy|q|^[0-9]{{4}}[-/][0-9]|^[0-9]{{8}}$"
)
_BARE_YEAR = re.compile("(?:19|20)[0-9]{2}s?")
_AFTER_BARE_YEAR = re.compile("$|[ ?、,。のはもにとだで~\\-]|から|まで|以[降後前来]")
_VAGUE = {
    "(?:ここ|この|過去|最近の?|直近の?)数日間?": "5d",
    "(?:ここ|この|過去|最近の?|直近の?)数週間": "4w",
    "(?:ここ|この|過去|最近の?|直近の?)数[かカ]月間?": "6m",
    "(?:ここ|この|過去|最近の?|直近の?)数年間?|近年": "5y",
    "[去昨]年の(?:今|いま)(?:ごろ|頃)": "12か月前",
    "年明け|年初": "今年1月",
    "年末(?!年始)": "12月",
}
"""What is too loose for an option. The query that is shown says how it was taken."""
_WITHIN = re.compile(
    "(半年|[1-9][0-9]?(?:日|週間|[かカ]月|年))以内(?=[のに].*(?:記事|ニュース|報道|件))"
)
_MONTH_NAME_ALONE = re.compile("[a-z]{3,9}")


class When(NamedTuple):
    since: date | None
    until: date | None
    said_since: str = ""
    """How `since:` would name it on any day, such as 先月; empty if it was said as a date."""
    said_until: str = ""
    is_baseline: bool = False
    """It is what another period is compared with."""


def when_at(text: str, at: int, today: date) -> tuple[int, When] | None:
    """Its end, and its days. Raises `ValueError` for a date that is not in the calendar."""
    preposition = _PREPOSITION.match(text, at)
    at = preposition.end() if preposition else at
    if (first := _period_at(text, at, today, is_introduced=bool(preposition))) is None:
        return None
    said = _if_relative(text[at : first.end], first.period, today)
    if to := _TO.match(text, first.end):
        last = _range_end(text, to.end(), first.period, today)
        if (
            last
            and last.period.end >= first.period.start
            and (up_to := _UP_TO.match(text, last.end))
        ):
            said_last = _if_relative(text[to.end() : last.end], last.period, today)
            if not (said and said_last):  # or the two ends would drift apart
                said = said_last = ""
            return up_to.end(), When(first.period.start, last.period.end, said, said_last)
    postposition = _POSTPOSITION.match(text, first.end)
    relation = next((each.lastgroup for each in (postposition, preposition) if each), None)
    return postposition.end() if postposition else first.end, _related(first.period, said, relation)


def _period_at(text: str, at: int, today: date, is_introduced: bool) -> WrittenPeriod | None:
    """Options take forms that mean something else in a sentence: 3d, h5, 2000, may."""
    for form, meant in _VAGUE.items():
        if (vague := re.compile(form).match(text, at)) and (period := read_period(meant, today)):
            return WrittenPeriod(period, vague.end())
    if (within := _WITHIN.match(text, at)) and (period := read_period(f"過去{within[1]}", today)):
        return WrittenPeriod(period, within.end())
    try:
        written = period_at(text, at, today)
    except ValueError:
        if re.compile("[0-9]+[年月]").match(text, at):
            raise
        return None
    if written is None:
        return None
    said = text[at : written.end]
    if _BARE_YEAR.fullmatch(said):
        return written if _AFTER_BARE_YEAR.match(text, written.end) else None
    if _MONTH_NAME_ALONE.fullmatch(said) and said not in ("today", "yesterday"):
        return written if is_introduced else None
    return written if _NAMES_A_TIME.search(said) else None


def _range_end(text: str, at: int, first: Period, today: date) -> WrittenPeriod | None:
    """The 3月 of 2005年1月から3月 is that year's, not the latest."""
    if re.compile("[0-9一二三四五六七八九十]{1,3}[月日](?!前)").match(text, at):
        return period_within(text, at, first)
    return _period_at(text, at, today, is_introduced=True)


def _if_relative(said: str, period: Period, today: date) -> str:
    is_relative = read_period(said) is None and read_period(said, today) == period
    return said if is_relative else ""


def _related(period: Period, said: str, relation: str | None) -> When:
    day = timedelta(days=1)
    match relation:
        case "since":
            return When(period.start, None, said_since=said)
        case "until":
            return When(None, period.end, said_until=said)
        case "after":
            return When(min(period.end, date.max - day) + day, None)
        case "before":
            return When(None, max(period.start, date.min + day) - day)
        case _:
            return When(*period, said, said, is_baseline=relation == "versus")
