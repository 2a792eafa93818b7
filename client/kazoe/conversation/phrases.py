"""The REPL's own words as they are said in Japanese: ヘルプ, 戻る, 次, 終了, 3番を詳しく."""

import re

from kazoe_query.fold import fold
from kazoe_query.numerals import read_number

_POLITELY = (
    "[をはにへ]?(?:教えて|見せて|みせて|見る|見たい|知りたい|表示|出して|お願い|おねがい)?"
    "(?:して|する|します|したい)?(?:ください|下さい|です|ますか?|くれる|もらえますか)?[ねよ]?[。?!]*"
)
_HELP = "ヘルプ|へるぷ|使い方|使いかた|つかいかた|操作方法"
_PHRASES = {
    "help": f"{_HELP}|助けて|できること|(?:何|なに)ができ(?:るの?|ますか)|どう使う(?:の)?",
    "back": "(?:(?:[1一]つ|ひとつ)?前(?:の結果|の画面)?[にへ])?(?:戻|もど)(?:る|って|して|り|れ)"
    "|(?:[1一]つ|ひとつ)前|前へ|前の(?:結果|画面)",
    "more": "(?:次|つぎ)(?:のページ|の画面)?|続き|つづき|続けて|もっと|さらに",
    "quit": "終了|(?:終|お)わ(?:り|る)|おしまい|やめる|やめます|さようなら",
}
_ROW = (
    r"(?:no\.?|#)?(?P<number>[0-9〇一二三四五六七八九十百]{1,9})"
    "(?:番目?|[つ件個行本]目|(?=を|の詳細))(?:の(?:記事|行|話題|詳細|本文))?(?:を|について)?"
    "(?:もっと)?(?:詳しく|くわしく|開く|開いて|読む|読みたい|実行)?"
)
_ENGLISH_ROW = "(?:open|number|more on|tell me (?:more )?about) #?(?P<number>[0-9]{1,9})"
_EXTENSIONS = {"エクセル": "xlsx", "excel": "xlsx", "画像": "png", "レポート": "html"}
_EXPORT = (
    f"(?P<format>{'|'.join(_EXTENSIONS)}|xlsx|csv|png|svg|html)(?:ファイル|形式)?(?:で|に|として)"
    "(?:保存|出力|書き出し?て?|書き出す|エクスポート)"
)


def own_word(text: str) -> tuple[str, str] | None:
    """The action that the whole line asks for, and its argument."""
    said = fold(text).strip()
    for action, phrase in _PHRASES.items():
        if re.fullmatch(f"(?:{phrase}){_POLITELY}", said):
            return action, ""
    if found := re.fullmatch(f"(?:{_HELP}) +(.+)", said):
        return "help", found[1]
    found = re.fullmatch(_ROW + _POLITELY, said) or re.fullmatch(_ENGLISH_ROW, said)
    if found and (number := read_number(found["number"])) is not None:
        return "open", f"{number:.0f}"
    return None


def help_subject(text: str) -> str | None:
    """The count of countの使い方."""
    found = re.fullmatch(f"([a-z :]+?) ?の(?:{_HELP}){_POLITELY}", fold(text).strip())
    return found[1] if found else None


def wanted_extension(text: str) -> str | None:
    """The xlsx of エクセルで保存して."""
    found = re.fullmatch(_EXPORT + _POLITELY, fold(text).strip())
    return _EXTENSIONS.get(found["format"], found["format"]) if found else None
