"""The period that each figure is for.

The paper takes times by patterns alone. Here patterns find the expressions, and a ranker picks one
for each figure, since the nearest is often a baseline or the day of the announcement.
"""

import re

from kazoe_server.figures.document import Document, Figure, Sentence
from kazoe_server.figures.links import REACH, likeness
from kazoe_server.figures.model import band
from kazoe_server.text.period import Period, Shift, days, months
from kazoe_server.text.periods import Mention

Candidate = tuple[Sentence, Mention] | None
"""None stands for the article's own day. The last candidate is that the text does not say."""

_MOST = 24
_ROLES = {
    "baseline": "[^、。0-9]{0,6}?(?:より|[とに]?比|を[^、。]{0,12}[上下]回|から[^、。]{0,3}[0-9])",
    "since": "[^、。0-9]{0,8}以[来降後]|から",
    "origin": "[にの][^、。0-9]{0,8}?(?:[さし]れ?た[^と。]|った[^と。]|設立|創業|開始|発足)",
    "as of": "[^、。]{0,8}?(?:時点|現在)|まで",
    "announced": "[^。0-9]{0,12}?(?:発表|公表|まとめ|分か|わか|明らか)",
    "survey": "[^。]{0,25}?(?:調査|行[わっ]|実施)",
}
_ROLE = re.compile("|".join(f"({pattern})" for pattern in _ROLES.values()))
_ROLE_NAMES = [None, *_ROLES]
_BASELINE = re.compile(
    "(?:の終値|の(?:前回)?調査|の同じ..?)?(?:より|比|[とに]比[べ較]|以来|最[高安多低]|渡し|限|もの"
    "|(?:から|を)、?(?:約|およそ)?[0-9〇一二三四五六七八九十][^、。に]{0,12}?"
    "(?:[増減高安]|[上下][が昇落回]|低下|悪化|改善))"
)
_CLOCK = re.compile("午[前後]|正午")
_CLAIMS = re.compile(r"\)?(?:の|は|には|\()?")
_CLOSED = re.compile("で(?!あった)|と(?!なった|した)|、")
_OWNS = re.compile("の?")
_ASIDE = re.compile(r"(?:調査)?(?:\(|・|の)")
_DIGITS = re.compile("[0-9.,]+")


def time_candidates(document: Document, figure: Figure) -> list[Candidate]:
    sentences = document.context(figure.sentence, REACH)
    sentences += document.sentences[figure.sentence.index + 1 : figure.sentence.index + 2]
    found = [(s, time) for s in sentences for time in s.times if _may_date(document, figure, time)]
    unsaid = (
        figure.sentence,
        Mention(figure.quantity.start, figure.quantity.start, "unsaid", None),
    )
    for sentence, time in found:
        is_telling = time.meaning is not None or document.text.endswith("回", 0, time.end)
        if is_telling and _is_beside(document, time, figure, _OWNS):
            return [None, (sentence, time), unsaid]
    taken = [
        time
        for other in document.around(figure)
        if _is_of_another_time(document, other, figure)
        for time in other.sentence.times
        if _is_beside(document, time, other, _CLAIMS)
    ]
    found = [one for one in found if one[1] not in taken]
    if len(found) > _MOST:
        nearest = sorted(found[4:], key=lambda one: abs(one[1].start - figure.quantity.start))
        found = found[:4] + sorted(nearest[:_MOST], key=lambda one: one[1].start)
    return [None, *found, unsaid]


def _is_of_another_time(document: Document, other: Figure, figure: Figure) -> bool:
    """Another value of the same statistic is, and so is a baseline: 6月の29%から."""
    if (other.antecedent or other) is (figure.antecedent or figure):
        return other.quantity.value != figure.quantity.value
    return document.text.startswith(("から", "より"), other.quantity.end)


def _is_beside(document: Document, time: Mention, figure: Figure, link: re.Pattern[str]) -> bool:
    lead = figure.quantity.lead
    return time.end <= lead and link.fullmatch(document.text, time.end, lead) is not None


def _may_date(document: Document, figure: Figure, time: Mention) -> bool:
    """前年より and 1990年以来 date no figure, but for one right before them: 5%だった前年より."""
    end = figure.quantity.end
    if end <= time.start < figure.sentence.end and _CLOSED.match(document.text, end):
        return False  # it belongs to the next clause
    is_owned = 0 <= time.start - end <= 4
    return time.kind != "length" and (is_owned or not _BASELINE.match(document.text, time.end))


def date_previous_surveys(document: Document) -> None:
    """After 前回(3月) or 3月の前回調査, every 前回 is March; and (同20%) repeats (前回31%)."""
    text = document.text
    previous = bracketed = None
    for sentence in document.sentences:
        for at, time in enumerate(sentence.times):
            word = text[time.start : time.end]
            if word == "前回":
                around = sentence.times[max(at - 1, 0) : at + 2]
                dated = (one.meaning for one in around if _dates(one, time, text))
                previous = next(dated, previous)
            if word in ("前回", "同"):
                time = time._replace(meaning=previous if word == "前回" else bracketed)
                sentence.times[at] = time
            if text[time.start - 1] == "(":
                bracketed = time.meaning


def date_same_days(document: Document) -> None:
    """同日 and この日 are the last day named in the sentence, or else the last recent one."""
    recent: Period | None = None
    for sentence in document.sentences:
        last = recent
        for at, time in enumerate(sentence.times):
            when = time.meaning
            if last and when == Shift() and document.text[time.end - 1] == "日":
                sentence.times[at] = time._replace(meaning=last)
            elif (
                isinstance(when, Period)
                and when.length == 1
                and not _BASELINE.match(document.text, time.end)
            ):
                last = when
                recent = when if 0 <= (document.day - when.start).days <= 7 else recent


def _dates(other: Mention, previous: Mention, text: str) -> bool:
    return other.meaning is not None and (
        text[other.end : previous.start] == "の"
        or bool(_ASIDE.fullmatch(text, previous.end, other.start))
    )


def time_features(document: Document, figure: Figure, found: list[Candidate]) -> list[list[str]]:
    text, quantity = document.text, figure.quantity
    name = figure.head.text[-2:] if figure.head else ""
    topic = [f"name {name}", f"unit {quantity.unit}"]
    mentions = [one for one in found[:-1] if one]
    before = sum(time.start < quantity.start for _, time in mentions)
    earlier = document.figures[max(figure.rank - 6, 0) : figure.rank]
    twins = [other for other in earlier if other.head is figure.head and figure.label is None]
    fresh = [other.time for other in earlier if not other.antecedent]
    latest, main = (fresh[-1], fresh[0]) if fresh else (None, None)
    has_own = any(0 <= quantity.lead - time.end <= 4 for _, time in mentions)
    rows = [["today", *(f"today {one}" for one in topic), f"today {min(len(mentions), 4)}"]]
    rows[0].append(f"today {bool(fresh) and latest is None} {figure.antecedent is None}")
    is_undated = not any(sentence is figure.sentence for sentence, _ in mentions)
    has_clock = _CLOCK.search(text, figure.sentence.start, quantity.start) is not None
    rows[0].append(f"today {is_undated} {has_clock} {text[figure.sentence.end - 2]}")
    for index, (sentence, time) in enumerate(mentions):
        order = max(min(before - index, 4), -2)
        role = _ROLE.match(text, time.end, sentence.end)
        role_name = _ROLE_NAMES[role.lastindex or 0] if role else None
        right = _DIGITS.sub("0", text[time.end : min(time.end + 8, sentence.end)])
        place = _place(figure, sentence, time)
        grain, age = _grain(time.meaning), _age(time.meaning, document)
        owner = next((f for f in sentence.figures if f.quantity.start >= time.end), None)
        bound = bool(owner and owner.quantity.lead - time.end <= 4 and right[:1] in "の(は0")
        users = [other for other in earlier if other.time is time]
        features = [
            f"place {place}",
            f"place {place} {grain}",
            f"place {place} {role_name}",
            f"place {place} {right[:1]}",
            f"order {order} {place}",
            f"kind {time.kind}",
            f"age {age} {grain}",
            f"age {age} {place}",
            f"role {role_name} {grain}",
            f"right {right[:2]}",
            f"right {right[:3]}",
            f"right {right[:2]} {place == 'clause'}",
            f"left {text[time.start - 1 : time.start]} {grain}",
            f"left {text[max(time.start - 2, 0) : time.start]}",
            f"bound {bound} {owner is figure} {grain == 'shift'}",
            f"used {min(len(users), 2)} {place} {bound}",
            f"first {not earlier} {age} {grain == 'shift'}",
            f"same {figure.antecedent is not None and figure.antecedent.time is time}",
            f"latest {time is latest} {figure.antecedent is None} {place == 'clause'}",
            f"main {time is main} {figure.antecedent is None} {has_own}",
            f"old {text.startswith('から', quantity.end)} {bound and owner is figure}",
            f"rival {has_own} {bound and owner is figure}",
            f"clock {has_clock} {grain}",
            f"far {is_undated} {age} {place}",
            f"twin {any(other.time is time for other in twins)}",
            *(f"{one} {grain}" for one in topic),
        ]
        if place in ("clause", "after"):
            gap = text[time.end : quantity.lead] if order > 0 else text[quantity.end : time.start]
            features += [
                f"gap {place} {band(len(gap), (1, 2, 4, 8, 16))} {role_name}",
                f"gap {place} {_DIGITS.sub('0', gap)[-3:]}",
                f"gap {place} {gap[-1:]} {text[quantity.end : quantity.end + 1]}",
                f"gap {place} {bool(_DIGITS.search(gap))} {'、' in gap} {')' in gap}",
            ]
        if figure.head and figure.head.sentence is sentence:
            features.append(
                f"to head {band(figure.head.start - time.end, (0, 2, 8, 20))} {right[:1]}"
            )
        rows.append(features)
    is_old = text.startswith("から", quantity.end)
    return [*rows, ["unsaid", f"unsaid {is_old} {has_own} {figure.antecedent is None}"]]


def _place(figure: Figure, sentence: Sentence, time: Mention) -> str:
    if sentence is not figure.sentence:
        back = figure.sentence.index - sentence.index
        return {0: "title", 1: "lead"}.get(sentence.index) or {1: "previous", -1: "next"}.get(
            back, "earlier"
        )
    start = figure.quantity.start
    low, high = sorted((time.start, start))
    crossed = any(low < other.quantity.start < high for other in sentence.figures)
    if time.start > start:
        return "far after" if crossed else "after"
    return "sentence" if crossed else "clause"


def _grain(meaning: Period | Shift | None) -> str:
    if isinstance(meaning, Period):
        return f"days {band(meaning.length, (2, 20, 40, 300))}"
    return "unknown" if meaning is None else "shift"


def _age(meaning: Period | Shift | None, document: Document) -> str:
    if not isinstance(meaning, Period):
        return "same" if meaning == Shift() else "other"
    if meaning.start > document.day:
        return "future"
    return str(band((document.day - meaning.end).days, (0, 2, 10, 70, 200, 500)))


def agree(one: Candidate, other: Candidate, document: Document) -> bool:
    """Whether two candidates say about the same, as 今週 and 13日時点 may."""
    first, second = (it[1].meaning if it else days(document.day) for it in (one, other))
    if isinstance(first, Period) and isinstance(second, Period):
        return first.overlap(second) > 0.02
    return first == second


def resolve(time: Mention | None, base: Period, document: Document) -> Period | None:
    """The period of an expression; `base` is what 前年 and the like count from."""
    if time is None:
        return days(document.day)
    if not isinstance(shift := time.meaning, Shift):
        return time.meaning if isinstance(time.meaning, Period) else None
    try:
        period = shift.apply(base)
    except (ValueError, OverflowError):
        return None
    # 3年前 and 前月, counted from a day, are not that exact.
    if base.length < 28 and shift.months and (time.kind == "ago" or shift.months % 12):
        year, month = period.end.year, period.end.month
        return months(year, month) if shift.months % 12 else months(year, 1, 12)
    return period


def settle_periods(document: Document) -> None:
    """Give each figure the period of its expression, once all have one."""
    for figure in filter(_is_anchored, document.figures):
        figure.period = resolve(figure.time, days(document.day), document)
    for figure in document.figures:
        if figure.time and isinstance(figure.time.meaning, Shift):
            figure.period = resolve(figure.time, _base(figure, document), document)
        elif figure.antecedent:
            figure.period = _same_season(figure, figure.antecedent, document.text)


def _is_anchored(figure: Figure) -> bool:
    return not figure.time or isinstance(figure.time.meaning, Period)


def _same_season(figure: Figure, antecedent: Figure, text: str) -> Period | None:
    """Beside a figure for 1 April, 去年の2万人 is for last year's 1 April."""
    time, period, other = figure.time, figure.period, antecedent.period
    if not (time and period and other) or other.length > 200 or likeness(figure, antecedent) < 2:
        return period
    if time.kind != "near_year" or text[time.end : figure.quantity.lead] != "の":
        return period
    return Shift(months=12 * (period.start.year - other.start.year)).apply(other)


def _base(figure: Figure, document: Document) -> Period:
    """The period of the figure that this one is compared with."""

    def distance(other: Figure) -> tuple[bool, bool, float]:
        steps = abs(other.rank - figure.rank + 0.25)
        return other.quantity.unit != figure.quantity.unit, other.head is not figure.head, steps

    nearest = min(filter(_is_anchored, document.around(figure)), key=distance, default=None)
    return (nearest and nearest.period) or days(document.day)
