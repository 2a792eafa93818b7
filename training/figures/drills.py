"""Short generated articles that drill constructions which real labels have too few of.

A template marks a figure as `<n>` and anything else that varies as `{name}`. Names are drawn from
the labelled statistics, so that the network cannot get by on knowing the words.
"""

import random
import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from training.figures.labels import Label, Labelled, Statistic

from kazoe_query.scripts import KANJI, KATAKANA
from kazoe_query.time.period import Period, Shift, days, months
from kazoe_server.figures.record import PARTS
from kazoe_server.store.article import Article

_UNITS = ("人", "件", "億円", "万円", "円", "%", "%", "台", "トン", "万人", "倍", "ドル", "度")
_ENDINGS = (
    "でした。",
    "だった。",
    "となった。",
    "となりました。",
    "に上りました。",
    "となっています。",
)
_LISTS = (
    "{a}が<0>、{b}が<1>、{c}が<2>",
    "{a}で<0>、{b}で<1>、{c}で<2>など",
    "▽{a}が<0>、▽{b}が<1>、▽{c}が<2>",
    "{a}<0>、{b}<1>、{c}<2>",
    "{a}(<0>)、{b}(<1>)、{c}(<2>)",
    "{a}、{b}、{c}がそれぞれ<0>、<1>、<2>",
    "{a}と{b}でそれぞれ<0>と<1>",
    "{a}、{b}はそれぞれ<0>、<1>",
    "{a}が<0>と最も多く、次いで{b}の<1>、{c}の<2>",
    "最も高いのは{a}の<0>で、{b}の<1>、{c}の<2>の順",
    "<0>の{a}が1位で、2位は<1>の{b}、3位は<2>で{c}",
    "{a}が[]増えて<0>、{b}は[]減の<1>",
    "{a}が<0>と、{b}の<1>を上回る結果",
    "{a}が<0>と、<1>の{b}を引き離す形",
)
_LIST_FRAMES = (
    "{time}の{measure}は、{list}{end}",
    "{time}の{measure}がまとまりました。内訳をみると、{list}{end}",
    "{list}というのが、{time}の{measure}です。",
)
_COMPARISONS = (
    "{time}の{measure}は<0>と、{before}の<1>を上回った。",
    "{time}の{measure}は{before}の<1>から<0>に下がった。",
    "{time}の{measure}は<0>で、{before}の<1>から[]増えました。",
    "{time}の{measure}は<0>({before}は<1>){end}",
    "{time}の{measure}は<0>({before}<1>){end}",
    "{time}の{measure}は、{before}(<1>)より[]少ない<0>{end}",
    "{time}の{measure}は<0>に上り、<1>だった{before}を大きく上回りました。",
    "{time}の{measure}は<0>{end}{before}は<1>{end}",
    "{time}の{measure}は<0>で、これまでで最も多かった{before}の<1>に次ぐ水準です。",
    "{measure}は{before}の<1>をピークに低下し、{time}は<0>{end}",
    "{time}の{measure}は、{before}と比べて[]増えて<0>{end}",
    "{time}の{measure}は、{before}以降で最も高い<0>{end}",
    "{time}の{measure}は<0>と、{before}以来の水準{end}市場の予想は(F)だった。",
    "{before}には<1>だった{measure}は、{time}には<0>{end}目標は(T)です。",
)
_RESULTS = {
    "{measure}は<0>の赤字": True,
    "{measure}は<0>の損失": True,
    "{measure}は<0>の支出": True,
    "{measure}は<0>の支出超過": True,
    "{measure}は<0>のマイナス": True,
    "{measure}の赤字は<0>": True,
    "{measure}は<0>の黒字": False,
    "{measure}は<0>の収入": False,
    "{measure}は<0>の収入超過": False,
    "{measure}は<0>のプラス": False,
    "{measure}は、支出の増加などにより<0>": False,
}
_ACCOUNTS = {
    "営業損益": None,
    "経常損益": None,
    "最終損益": None,
    "貿易収支": None,
    "経常収支": None,
    "営業活動によるキャッシュ・フロー": None,
    "投資活動によるキャッシュ・フロー": None,
    "営業損失": True,
    "当期純損失": True,
    "最終赤字": True,
    "営業活動の結果使用した資金": True,
    "財務活動により支出した資金": True,
    "営業活動の結果得られた資金": False,
}
_EVENTS = ("地震", "噴火", "沈没事故", "爆発", "土砂崩れ", "火災", "洪水", "脱線事故")
_DISEASES = ("コレラ", "はしか", "デング熱", "鳥インフルエンザ", "ペスト", "黄熱")
_TOLLS = (
    "{day}に{place}で起きた{event}では、これまでに<0>が死亡し、<1>がけがをしました。",
    "{day}に発生した{place}の{event}で、死亡が確認されたのは<0>となり、けがをした人は<1>に増えました。",
)
_CASES = (
    "{place}で{event}への感染が確認されたのは、死亡した<0>を含め<1>となりました。",
    "{place}の{event}の感染者は<1>に上り、このうち<0>が死亡しています。",
    "{place}では{event}で新たに(N)が死亡し、死者は<0>、感染者は<1>になりました。",
)


class Answer(NamedTuple):
    """What one figure of a template is."""

    parts: dict[str, list[str]]
    period: Period
    basis: Sequence[str] = ()
    is_negative: bool = False


class Drill(NamedTuple):
    text: str
    unit: str
    answers: list[Answer]


class Writer:
    def __init__(self, articles: Sequence[Labelled], seed: int = 0) -> None:
        self.random = random.Random(seed)
        statistics = [one for labelled in articles for one in labelled.statistics]
        self.names = {
            part: sorted({name for one in statistics for name in one.parts[part] if _is_noun(name)})
            for part in PARTS
        }

    def articles(self, count: int) -> Iterator[Labelled]:
        kinds = (self._list, self._comparison, self._result, self._toll)
        for number, write in enumerate(self.random.choices(kinds, (10, 9, 3, 2), k=count)):
            day = date(2001, 1, 1) + timedelta(self.random.randrange(9000))
            yield self._labelled(f"drill-{number}", day, write(day))

    def _list(self, day: date) -> Drill:
        part = self.random.choice(PARTS)
        items, measure = self.random.sample(self.names[part], 3), self._name("measure")
        time, period, _earlier = self._time(day)
        listing = self.random.choice(_LISTS).format(**dict(zip("abc", items, strict=True)))
        frame = self.random.choices(_LIST_FRAMES, (5, 3, 1))[0]
        text = frame.format(time=time, measure=measure, list=listing, end=self._end())
        if "それぞれ" in listing and self.random.random() < 0.5:
            names, values = re.split("[がでは]それぞれ", listing)
            text = f"{names}の{time}の{measure}はそれぞれ{values}{self._end()}"
        shared = [measure] if part == "measure" else []
        answers = [Answer({"measure": [measure], part: [*shared, one]}, period) for one in items]
        return Drill(text, self.random.choice(_UNITS), answers)

    def _comparison(self, day: date) -> Drill:
        time, period, earlier = self._time(day)
        before, before_period = self.random.choice(list(earlier.items()))
        measure = self._name("measure")
        template = self.random.choice(_COMPARISONS)
        text = template.format(time=time, before=before, measure=measure, end=self._end())
        answers = [Answer({"measure": [measure]}, one) for one in (period, before_period)]
        return Drill(text, self.random.choice(_UNITS), answers)

    def _result(self, day: date) -> Drill:
        measure, is_negative = self.random.choice(list(_ACCOUNTS.items()))
        template = "{measure}は<0>"
        if is_negative is None:
            template, is_negative = self.random.choice(list(_RESULTS.items()))
        time, period, _earlier = self._time(day)
        owner = self._name("owner")
        text = f"{owner}の{time}の{template.format(measure=measure)}{self._end()}"
        parts = {"measure": [measure], "owner": [owner]}
        return Drill(text, "億円", [Answer(parts, period, is_negative=is_negative)])

    def _toll(self, day: date) -> Drill:
        is_disease = self.random.random() < 0.5
        event, place = self.random.choice(_DISEASES if is_disease else _EVENTS), self._name("place")
        began = day - timedelta(self.random.randint(3, 25))
        written = f"{'今' if began.month == day.month else '先'}月{began.day}日"
        template = self.random.choice(_CASES if is_disease else _TOLLS)
        death = "死者" if "死者" in template else "死亡"
        answers = [
            Answer({"measure": [event, what], "place": [place]}, days(day), [basis])
            for what, basis in [
                (death, "total"),
                ("感染" if is_disease else "けが", "total"),
                ("死亡", "new"),
            ]
        ]
        text = template.format(day=written, place=place, event=event).replace("(N)", "<2>")
        return Drill(text, "人", answers)

    def _time(self, day: date) -> tuple[str, Period, dict[str, Period]]:
        """An expression for a recent period, and some for earlier ones."""
        year, ago = day.year, self.random.randint(3, 12)
        a_year_before = Shift(months=-12).apply
        match self.random.choice(["month", "month", "year", "fiscal", "week"]):
            case "month":
                period, last = months(year, day.month - 1), months(year, day.month - 2)
                time = self.random.choice(["先月", f"{period.start.month}月"])
                earlier = dict.fromkeys(["前月", "前の月", f"{last.start.month}月"], last)
                earlier |= dict.fromkeys(
                    ["前年同月", "去年の同じ月", "昨年同月"], a_year_before(period)
                )
                earlier[f"{year - ago}年{ago}月"] = months(year - ago, ago)
            case "year":
                period = months(year - 1, 1, 12)
                time = self.random.choice(["去年", "去年1年間", "昨年", f"{year - 1}年"])
                earlier = dict.fromkeys(["前年", "前の年", "おととし"], a_year_before(period))
                earlier[f"{year - ago}年"] = months(year - ago, 1, 12)
            case "fiscal":
                first = year - 1 - (day.month < 4)
                period, time = months(first, 4, 12), self.random.choice(["昨年度", f"{first}年度"])
                earlier = dict.fromkeys(["前年度", "前の年度"], a_year_before(period))
                earlier[f"{first - ago}年度"] = months(first - ago, 4, 12)
            case _:
                period = days(day - timedelta(ago + 6), 7)
                time = f"{period.end.month}月{period.end.day}日までの1週間"
                earlier = dict.fromkeys(["前週", "前の週"], Shift(days=-7).apply(period))
                earlier["去年の同じ時期"] = a_year_before(period)
        return time, period, earlier

    def _labelled(self, name: str, day: date, drill: Drill) -> Labelled:
        size = self.random.choice([3, 30, 60] if drill.unit in "%倍度" else [40, 900, 20_000])
        title = self.random.choice([*drill.answers[0].parts["measure"][:1], self._name("group")])
        text, labels = f"{title}\n", []
        for piece in re.split(r"(<\d>|\[\]|\([FT]\))", drill.text):
            kind = {"[]": "change", "(F)": "forecast", "(T)": "target"}.get(piece)
            if kind is None and not piece.startswith("<"):
                text += piece
                continue
            value = size * self.random.uniform(0.4, 1.6) / (10 if kind == "change" else 1)
            start = len(text)
            text += f"{value:.{int(drill.unit in '%倍度')}f}{drill.unit}"
            if kind:
                labels.append(Label(start, len(text), kind))
            else:
                parts, period, basis, is_negative = drill.answers[int(piece[1])]
                statistic = Statistic(
                    "", {one: parts.get(one, []) for one in PARTS}, list(basis), []
                )
                labels.append(Label(start, len(text), "level", statistic, period, is_negative))
        return Labelled(Article(name, str(day), *text.split("\n"), "drills", ""), [], labels)

    def _name(self, part: str) -> str:
        return self.random.choice(self.names[part])

    def _end(self) -> str:
        return self.random.choice(_ENDINGS)


def _is_noun(name: str) -> bool:
    return re.fullmatch(f"[{KANJI}{KATAKANA}]{{2,10}}", name) is not None
