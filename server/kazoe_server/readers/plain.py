"""A text file as one article, in the livedoor corpus's layout or with no layout at all."""

import re
from contextlib import suppress
from pathlib import Path

from kazoe_server.readers.fields import Fields
from kazoe_server.readers.records import TOO_LARGE, Record, Records, Unreadable
from kazoe_server.readers.source import STANDARD_INPUT, Source
from kazoe_server.store.article import MAX_ARTICLE_CHARACTERS
from kazoe_server.text.dates import DateError, read_day

LIVEDOOR = re.compile(
    r"\s*(?P<url>https?://\S+) *\n+(?P<date>\d{4}-\d\d-\d\dT\S+) *\n+"
    r"(?P<title>.*)\n?(?P<body>(?s:.*))"
)
_DATE_IN_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d([-_.]?)[01]\d\1[0-3]\d(?!\d)")
_HEADING_LINES = 3
_LONGEST_TITLE = 100


def read_plain(source: Source, fields: Fields) -> Records:
    text = source.text().read(2 * MAX_ARTICLE_CHARACTERS)
    stem = "" if source.name == STANDARD_INPUT else source.stem
    if len(text) == 2 * MAX_ARTICLE_CHARACTERS:
        yield "", Unreadable(TOO_LARGE)
    elif fault := source.undecodable(text):
        yield text.count("\n", 0, text.index("\udcff")) + 1, fault
    elif livedoor := LIVEDOOR.fullmatch(text):
        outlet = re.fullmatch(r"(.+)-\d+", stem)
        folder = Path(source.name).absolute().parent.name if stem else ""
        record = {name: value.rstrip(" \t\n") for name, value in livedoor.groupdict().items()}
        record["body"] += "\n" if record["body"] else ""  # as in the corpus's own files
        yield 2, {"id": stem, "source": outlet[1] if outlet else folder, **record}
    elif text.strip():
        yield "", _article(text, stem, fields)


def _article(text: str, stem: str, fields: Fields) -> Record:
    """A short first line is the title, and a line near it that is only a date is the date."""
    lines = [line.rstrip(" \t") for line in text.strip(" \t\n\x1a").split("\n")]
    in_name = _DATE_IN_NAME.search(stem)
    day = _day(re.sub(r"\D", "", in_name[0]), fields) if in_name else None
    for at in [at for at, line in enumerate(lines[:-1][:10]) if line][:_HEADING_LINES]:
        # Five digits would pass for a spreadsheet's date.
        if not re.fullmatch(r"\d{5}", lines[at]) and (written := _day(lines[at], fields)):
            day = written
            del lines[at]
            break
    first, _, rest = "\n".join(lines).lstrip("\n").partition("\n")
    has_title = rest and len(first) <= _LONGEST_TITLE and not first.endswith(("。", "、"))
    title, body = (first.strip(), rest) if has_title else ("", f"{first}\n{rest}")
    return {"id": stem, "date": day, "title": title, "body": body.strip("\n")}


def _day(text: str, fields: Fields) -> str | None:
    with suppress(DateError):
        return read_day(text, fields.options.date_order).isoformat()
    return None
