"""A small corpus that has outlets, a field, a statistic and a story."""

from pathlib import Path

TODAY = "today:2006-02-15"


TRAINING = Path(__file__).parents[2] / "training/asking"


def article(date, title, body, source="朝日新聞", area="東京"):
    return {"date": date, "title": title, "body": body, "source": source, "fields": {"地域": area}}


ARTICLES = [
    article("2001-05-01", "沖縄で地震", "沖縄で地震があり、震度5を観測した。", area="沖縄"),
    article("2005-03-02", "地震と津波", "地震で津波が起きた。85歳の男性が死亡した。", "読売新聞"),
    article("2005-08-01", "台風が上陸", "台風で観光客が減った。気候変動の影響とみられる。"),
    article(
        "2006-01-10",
        "検索エンジン",
        "検索エンジンの歴史は長い。地震は何件ですか。振り込め詐欺に注意。",
    ),
    article("2006-01-12", "政治とカネ", "政治とカネが問われる。最後の別れ。千葉県付近で停電。"),
    article("2006-01-20", "倒産件数", "倒産件数が話題だ。負債総額は150億円だった。株価が上がる。"),
    article("2006-01-21", "雑報", "ある地震の話。カネ関連の噂。"),
    article("2006-01-22", "父の日", "Google Newsが伝えた。ミサイル打ち上げは延期。新しい教科書。"),
    article(
        "2006-01-22", "視聴率", "平均視聴率。震度6強。雨と風の被害。85歳で死去。東京タワーへ。"
    ),
    article(
        "2006-01-22", "雨 風", "去年の地震。月別の被害。90歳以上の女性。死者が5人以上。地震あり。"
    ),
    article("2006-01-22", "the News", "今年最初の万博2005年。" * 3 + "地震津波の警報。"),
    article("2006-01-23", "2007年問題", "2007年問題が迫る。2007年問題の影。", area="北"),
    *(
        article(f"2005-{month}-10", "世論調査", f"内閣支持率は{value}%だった。")
        for month, value in (("09", 52), ("10", 55), ("11", 48))
    ),
]
