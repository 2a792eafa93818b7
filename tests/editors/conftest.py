import pytest

from editors.editor import Editor
from kazoe.server_lock import ServerLock
from kazoe_server.indexing.build import index_articles
from kazoe_server.store.article import COLUMNS, Article

SENTENCES = [
    *(f"{who}は景気の回復が遅れている。" for who in ("政府", "日銀", "県", "市")),
    *(f"{who}は株価の回復が早いと話した。" for who in ("社長", "部長", "課長", "係長", "所長")),
    *(f"{who}は景気の先行きを案じる。" for who in ("店主", "農家")),
    *(f"{age}歳の男性が優勝した。" for age in (23, 27, 28)),
    *(f"{age}歳の女性が表彰された。" for age in (81, 84, 88, 90, 92)),
    *(f"負債総額は{sum_}円に上った。" for sum_ in ("90億", "百億", "110億", "120億")),
    *(f"入場料は{sum_}円だ。" for sum_ in (500, 600, 700, 800, 900)),
    *(f"投票率は前回を{word}、{rate}%だった。" for word, rate in (("上回り", 52), ("下回り", 45))),
    "投票率はやや低い48%となった。",
    "金利は2%となった。",
    *(f"{when}、𠮷田さんが来日した。" for when in ("昨日", "先週")),
    *(f"{who}首相は会見で辞任を表明した。{who}首相が訪米する。" for who in ("田中", "佐藤")),
    *(f"{who}総理は会見で辞任を表明した。{who}総理が訪米する。" for who in ("田中", "佐藤")),
    "```[x](y)落書き<b>\x1b[31m`$(a)`",
]


@pytest.fixture(scope="session")
def news(private_home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("news")
    blank = dict.fromkeys(COLUMNS, "") | {"source": "朝刊"}
    articles = [
        Article(**blank | {"id": str(n), "date": f"{1980 + n}-04-01", "body": body})
        for n, body in enumerate(SENTENCES)
    ]
    index_articles(folder, articles, only_search=True)
    yield folder
    ServerLock.of(folder).stop()


@pytest.fixture(scope="session")
def editor(news):
    with Editor("--corpus", news) as editor:
        editor.until_it_completes("景気の")
        yield editor
