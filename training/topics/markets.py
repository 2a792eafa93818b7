"""Model-written market reports: routine series that cite each other and give the same causes."""

import random
from collections.abc import Iterator
from typing import NamedTuple

CAUSES = (
    "アメリカの雇用統計が市場の予想と食い違ったこと",
    "中国経済の減速への懸念",
    "原油の先物価格の動き",
    "ギリシャの財政をめぐる協議の行方",
    "ヨーロッパ中央銀行の金融緩和への思惑",
    "ＦＲＢの利上げの時期をめぐる見方",
    "日銀の追加緩和への期待",
    "アメリカの主要企業の決算",
    "アメリカの長期金利の動き",
    "中東情勢の緊迫",
)
COMMENTS = (
    "市場関係者は「{cause}を見極めたいという投資家が多い」と話しています。",
    "市場関係者は「{cause}が引き続き材料になっていて、{other}にも関心が集まっている」と話しています。",
    "市場関係者は「{other}を背景に、リスクを避ける動きと利益を確定する動きが交錯した」と話しています。",
)
YEN = (
    ("円相場 {move}", "円相場 １ドル＝{yen}円台", "円相場 小幅な値動き", "東京市場 円が{move}"),
    (
        "{day}日の東京外国為替市場は、{cause}を受けて円を{trade}動きが出て、円相場は{move}しました。",
        "{day}日の東京外国為替市場は、東京株式市場で株価が{change}したことから円を{trade}動きが広がりました。",
        "{day}日の東京外国為替市場の円相場は、{cause}を背景に１ドル＝{yen}円台で取り引きされています。",
    ),
    "円相場はドルに対して{cents}銭動いて１ドル＝{yen}円{cents}銭でした。"
    "ユーロに対しては１ユーロ＝{euro}円台でした。",
)
TOKYO_SHARES = (
    ("株価 {move}", "株価 {points}円超{move}", "日経平均株価 {change}", "株価 小幅な値動き"),
    (
        "{day}日の東京株式市場は、{cause}を受けて幅広い銘柄に注文が出て、株価は{move}しています。",
        "{day}日の東京株式市場は、ニューヨーク市場の株価の{change}を受けて、日経平均株価は{move}しました。",
        "{day}日の東京株式市場は、外国為替市場の円相場の動きから輸出関連の銘柄が動き、株価は{move}しました。",
    ),
    "日経平均株価は前の日と比べて{points}円{cents}銭の{move}でした。"
    "東証株価指数＝トピックスも{change}しました。出来高は{cents}億株でした。",
)
NEW_YORK_SHARES = (
    ("ＮＹ株価 {move}", "ＮＹダウ {points}ドル{move}", "ＮＹ株式市場 {change}"),
    (
        "{day}日のニューヨーク株式市場は、{cause}を受けて幅広い銘柄に注文が出て、"
        "ダウ平均株価は{move}しました。",
    ),
    "ダウ平均株価の終値は前の日と比べて{points}ドル{cents}セントの{move}でした。"
    "ＩＴ関連の銘柄が多いナスダックの株価指数も{change}しました。",
)
OIL = (
    ("ＮＹ原油 {move}", "原油先物価格 {change}"),
    ("{day}日のニューヨーク原油市場は、{cause}を受けて、原油の先物価格が{move}しました。",),
    "国際的な指標となるＷＴＩの先物価格は１バレル＝{cents}ドル台をつけました。",
)
SERIES = ((YEN, (9, 12, 17)), (TOKYO_SHARES, (10, 12, 15)), (NEW_YORK_SHARES, (7,)), (OIL, (6,)))
"""Titles, leads and what follows; and the hours at which a report appears."""


class Report(NamedTuple):
    series: int
    moment: float
    """In days."""
    title: str
    body: str


def market_reports(days: int, seed: int) -> Iterator[Report]:
    dice = random.Random(seed)
    for day in range(days):
        cause, other = dice.sample(CAUSES, 2)
        move, change = dice.choice([("値上がり", "上昇"), ("値下がり", "下落")])
        of_day = {"day": day + 1, "cause": cause, "other": other, "move": move, "change": change}
        of_day |= {"yen": dice.randint(116, 120), "euro": dice.randint(132, 138)}
        for series, ((titles, leads, figures), hours) in enumerate(SERIES):
            for hour in hours:
                places = of_day | {"points": dice.randint(20, 400), "cents": dice.randint(10, 99)}
                places["trade"] = dice.choice(["買う", "売る"])
                title, body = dice.choice(titles), dice.choice(leads) + figures
                body += dice.choice(COMMENTS)
                yield Report(series, day + hour / 24, title.format(**places), body.format(**places))
