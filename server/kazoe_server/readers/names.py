"""What files call the parts of an article. The part that a name stands for is its role."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import itemgetter

from kazoe_server.readers.records import ReadOptions, Record

_FULL_TEXT = """
    body 本文 記事本文 全文 bodytext articlebody fulltext text テキスト contenttext contenthtml
    contentencoded encoded content contents bodycontent datacontent maintext 記事内容 内容 記事
    article story honbun 文章 paragraphs 段落 sections sentences speech 発言 発言内容
""".split()
_EXCERPT = "description summary abstract 概要 要約 抄録 sentence comment コメント".split()
_PUBLISHED = """
    date 日付 掲載日 掲載日付 掲載年月日 掲載日時 発行日 発行年月日 配信日 配信日時 公開日 公開日時
    投稿日 投稿日時 記事日付 年月日 日時 pubdate published publishedat publisheddate datepublished
    publishdate publicationdate publishedtime issued firstcreated
""".split()
_OTHER_DATES = """
    datetime timestamp タイムスタンプ created createdat 作成日 作成日時 dateid day 年月 掲載年月
    yearmonth time updated updatedat modified datemodified 更新日 更新日時
""".split()

_NAMES = {
    "id": """
        id 記事id articleid newsid newsitemid docid documentid speechid guid uuid identifier
        記事番号 文書番号 管理番号 識別子 docno 番号 no 通番 連番
    """.split(),
    "date": _PUBLISHED + _OTHER_DATES,
    "time": "時刻 掲載時刻 配信時刻 公開時刻 投稿時刻 時間 配信時間".split(),
    "title": """
        title 見出し 見出 タイトル headline 記事タイトル 記事見出し 主見出し 表題 標題 題名 件名
        heading hl1 midashi nameofmeeting 会議名
    """.split(),
    "subhead": """
        subhead subheads subheading subheadline subtitle kicker hl2 サブ見出し サブタイトル 副見出し
        小見出し 袖見出し 脇見出し 肩見出し 中見出し 副題
    """.split(),
    "lead": "リード リード文 前文 lead standfirst".split(),
    "body": _FULL_TEXT + _EXCERPT,
    "caption": """
        caption captions photocaption imagecaption キャプション 写真説明 写真キャプション 画像説明
        図表説明 絵解き エトキ
    """.split(),
    "source": """
        source 媒体 媒体名 掲載紙 掲載媒体 紙名 紙誌名 新聞 新聞名 出典 情報源 配信元 提供元
        ソース メディア sourcename publisher publication newspaper outlet media provider site
        sitename
    """.split(),
    "url": "url 記事url link リンク permalink weburl articleurl speechurl sourceurl uri".split(),
}
"""Each role's usual names, best first."""

ROLES = tuple(_NAMES)
TEXT_ROLES = ("title", "subhead", "lead", "body", "caption")
_DATE_PARTS = (("year", "年", "西暦"), ("month", "月"), ("day", "日"))
_IGNORED = re.compile(r"\(.*\)|[\W_]")
_USUAL = {name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names)}

Roles = dict[str, list[str]]
"""Each role that some names cover, with those names, best first."""


class Naming:
    """The usual names, overruled by the user's."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.found: set[str] = set()
        """The user's names that some record has had."""
        self._cached_roles = lru_cache(maxsize=1024)(self._roles)

    def roles(self, names: Iterable[str]) -> Roles:
        """The result is shared, and must not be changed."""
        return self._cached_roles(tuple(names))

    def _roles(self, names: tuple[str, ...]) -> Roles:
        mapped = {role: self.mapped(role, names) for role in self.options.names if role != "fields"}
        taken = {name for found in mapped.values() for name in found}
        usual = [(found, name) for name in names if name not in taken and (found := _usual(name))]
        roles: Roles = {}
        for (role, _rank), name in sorted(usual, key=itemgetter(0)):
            is_clock = plain_name(name) == "time" and ("date" in roles or mapped.get("date"))
            roles.setdefault("time" if is_clock else role, []).append(name)
        for role, given in mapped.items():
            if given or not self.options.names[role]:
                roles[role] = given
        return {role: holders for role, holders in roles.items() if holders}

    def mapped(self, role: str, names: Sequence[str]) -> list[str]:
        """Those of the names that the user gave a role. A plus sign joins several."""
        given = self.options.names.get(role, "")
        found = []
        for wanted in [given] if _named(given, names) else re.split("[+＋]", given):
            if name := _named(wanted, names):
                self.found.add(wanted)
                found.append(name)
        return found

    def unused_names(self) -> list[str]:
        """The user's names that no record has had so far."""
        unmatched = (given for given in self.options.names.values() if given not in self.found)
        wanted = (name for given in unmatched for name in re.split("[+＋]", given))
        return [name for name in wanted if name and name not in self.found]

    def role(self, name: str) -> str | None:
        return next(iter(self.roles([name])), None)

    def has_text(self, names: Iterable[str]) -> bool:
        return not self.roles(names).keys().isdisjoint(("title", "lead", "body"))

    def full_text_names(self, names: Iterable[str]) -> list[str]:
        """Those of the body itself, rather than of a summary that may stand in for it."""
        bodies = self.roles(names).get("body", [])
        return [n for n in bodies if "body" in self.options.names or plain_name(n) in _FULL_TEXT]

    def has_full_text(self, record: Record) -> bool:
        return any(isinstance(record[name], str) for name in self.full_text_names(record))


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """Without width, letter case, blanks, punctuation and remarks in parentheses."""
    folded = unicodedata.normalize("NFKC", name[:100]).lower()
    return _IGNORED.sub("", folded) or folded.strip()


def usual_role(name: str) -> str | None:
    usual = _usual(name)
    return usual[0] if usual else None


def is_publication_date(name: str) -> bool:
    """As against the time at which a file was made or changed."""
    return plain_name(name) in _PUBLISHED


def date_part_columns(names: Sequence[str]) -> list[int]:
    """Where the year, the month and the day stand, as far as each has a column of its own."""
    plain = list(map(plain_name, names))
    found = (next((plain.index(n) for n in part if n in plain), -1) for part in _DATE_PARTS)
    return list(takewhile(lambda at: at >= 0, found))


def _usual(name: str) -> tuple[str, int] | None:
    """A role and a rank. Subheads and captions often come numbered."""
    plain = plain_name(name)
    numbered = _USUAL.get(plain.rstrip("0123456789"))
    if numbered and numbered[0] in ("subhead", "caption"):
        return numbered
    return _USUAL.get(plain)


def _named(wanted: str, names: Sequence[str]) -> str | None:
    """The name as it was typed, before one that differs in case or by a remark."""
    if not wanted or wanted in names:
        return wanted or None
    return next((name for name in names if plain_name(name) == plain_name(wanted)), None)
