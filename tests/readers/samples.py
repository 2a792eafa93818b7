"""A few articles, and the text of each kind of file that holds them."""

import csv
import io
import json

from indexing.tools import json_lines
from kazoe_server.store.article import COLUMNS, Article

ARTICLES = [
    Article(
        "1",
        "2006-01-16",
        "港の祭り",
        '町は"満員"だった。\n人出は1,200人。',
        "ひふみ新報",
        "http://a.test/1",
    ),
    Article("2", "2006-02-03", "桜が咲く", "今年は１０日早い。", "ひふみ新報", "http://a.test/2"),
]
ROWS = [article[: len(COLUMNS)] for article in ARTICLES]
JAPANESE = ["記事ID", "掲載日", "見出し", "本文", "媒体", "URL"]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


CSV = table([JAPANESE, *ROWS])
DICTS = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS]
TEXTS = {
    "a.jsonl": json_lines(ARTICLES),
    "blank-lines.jsonl": "\n" + json_lines(ARTICLES).replace("}\n", "}\n \n"),
    "lines.json": json_lines(ARTICLES).strip(),
    "array.json": json.dumps(DICTS, ensure_ascii=False, indent=1),
    "array.jsonl": json.dumps(DICTS),
    "wrapped.json": json.dumps({"title": "一覧", "result": {"count": 2, "items": DICTS}}),
    "concatenated.json": "".join(json.dumps(each, indent=1) for each in DICTS),
    "a.csv": CSV,
    "a.tsv": table([COLUMNS, *ROWS], delimiter="\t"),
    "excel-unicode.txt": table([JAPANESE, *ROWS], delimiter="\t"),
    "semicolons.csv": "sep=;\n" + table([JAPANESE, *ROWS], delimiter=";"),
    "titles.csv": f"記事,,\n\n出力日,2006/3/1\n,,,\n{CSV},,,,,\n",
    "case.csv": table([[" ID", "Date ", "ＴＩＴＬＥ", "Body_Text", "source", "Url"], *ROWS]),
    "two-pages.csv": table([JAPANESE, ROWS[0], JAPANESE, ROWS[1]]),
    "a.xml": '<?xml version="1.0" encoding="Shift_JIS"?>\n<一覧><作成日>2006-03-01</作成日>'
    + "".join(
        "<記事>" + "".join(f"<{k}>{v}</{k}>" for k, v in zip(JAPANESE, a, strict=True)) + "</記事>"
        for a in ROWS
    )
    + "</一覧>",
}
