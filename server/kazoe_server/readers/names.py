"""What files call the fields of an article."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

FULL_TEXT = """
    body 本文 記事本文 全文 bodytext articlebody fulltext text テキスト contenttext contenthtml
    contentencoded encoded content contents bodycontent datacontent maintext 記事内容 内容 記事
    article story honbun 文章
"""
LEADS = "リード リード文 前文 lead"
"""An article's opening, which some databases keep apart from the rest."""
_EXCERPT = f"description summary abstract 概要 要約 抄録 {LEADS} sentence comment コメント"

_NAMES = {
    "id": """
        id 記事id articleid newsid newsitemid docid documentid guid uuid identifier 記事番号
        文書番号 管理番号 識別子 docno 番号 no 通番 連番
    """,
    "date": """
        date 日付 掲載日 掲載日付 掲載年月日 掲載日時 発行日 発行年月日 配信日 配信日時 公開日
        公開日時 投稿日 投稿日時 記事日付 年月日 日時 pubdate published publishedat publisheddate
        datepublished publishdate publicationdate publishedtime issued firstcreated datetime
        timestamp created createdat 作成日 作成日時 dateid day time updated updatedat modified
        更新日 更新日時
    """,
    "title": """
        title 見出し 見出 タイトル headline 記事タイトル 記事見出し 主見出し 表題 標題 題名 件名
        heading hl1 midashi
    """,
    "body": f"{FULL_TEXT} {_EXCERPT}",
    "source": """
        source 媒体 媒体名 掲載紙 掲載媒体 紙名 紙誌名 新聞 新聞名 出典 情報源 配信元 提供元
        ソース メディア sourcename publisher publication newspaper outlet media provider site
        sitename
    """,
    "url": "url 記事url link リンク permalink weburl articleurl sourceurl uri",
}

_DATE_PARTS = (("year", "年", "西暦"), ("month", "月"), ("day", "日"))
_IGNORED = re.compile(r"\(.*\)|[\W_]")
_MEANINGS = {
    name: (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """Without width, letter case, blanks, punctuation and remarks in parentheses."""
    folded = unicodedata.normalize("NFKC", name[:100]).lower()
    return _IGNORED.sub("", folded) or folded.strip()


def usual_meaning(name: str) -> tuple[str, int] | None:
    """The field that a name usually stands for, and its rank among that field's names."""
    return _MEANINGS.get(plain_name(name))


def date_part_columns(names: Sequence[str]) -> list[int]:
    """Where the year, the month and the day stand, as far as each has a column of its own."""
    plain = list(map(plain_name, names))
    found = (next((plain.index(n) for n in part if n in plain), -1) for part in _DATE_PARTS)
    return list(takewhile(lambda at: at >= 0, found))
