"""A text file that is one article: with no layout at all, or as livedoor or Aozora Bunko has it."""

import re
from contextlib import suppress
from pathlib import Path

from kazoe_query.fold import fold
from kazoe_server.readers.names import Naming
from kazoe_server.readers.records import Entry, Record, Records
from kazoe_server.readers.source import Source
from kazoe_server.store.article import MAX_ARTICLE_CHARACTERS, Origin
from kazoe_server.text.dates import DateError, read_dated, read_period

LIVEDOOR = re.compile(
    r"\s*(?P<url>https?://\S+) *\n+(?P<date>\d{4}-\d\d-\d\dT\S+) *\n+"
    r"(?P<title>.*)\n?(?P<body>(?s:.*))"
)
AOZORA = re.compile(r"(?m)^-{10,}\s+【テキスト中に現れる記号について】(?s:.*?)^-{10,} *$")
_AOZORA_NOTATION = re.compile(r"《[^《》\n]*》|｜|［＃[^［］\n]*］| +(?=\n)")
_AOZORA_KANJI = re.compile(r"※［＃[^［］\n]*?(?<![\d-])([12])-(\d\d?)-(\d\d?)］")
"""A character beyond Shift_JIS, by its plane, row and cell in JIS X 0213."""
_DATE_IN_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d([-_.]?)[01]\d\1[0-3]\d(?!\d)")
_HEADING_LINES = 3
_LONGEST_TITLE = 100


def read_livedoor(source: Source, naming: Naming) -> Records:
    parts = LIVEDOOR.fullmatch(source.whole_text(2 * MAX_ARTICLE_CHARACTERS))
    assert parts
    outlet = re.fullmatch(r"(.+)-\d+", source.stem)
    folder = Path(source.name).absolute().parent.name if source.stem else ""
    record = {name: value.rstrip(" \t\n") for name, value in parts.groupdict().items()}
    record["body"] += "\n" if record["body"] else ""  # as in the corpus's own files
    yield 2, Entry({"id": source.stem, "source": outlet[1] if outlet else folder, **record})


def read_aozora(source: Source, naming: Naming) -> Records:
    """The title and the author, a key to the notation, the work, and a colophon."""
    heading, rest = AOZORA.split(source.whole_text(2 * MAX_ARTICLE_CHARACTERS), maxsplit=1)
    work, _marker, colophon = rest.partition("\n底本：")
    title, *credits = heading.strip().split("\n")
    body = _AOZORA_NOTATION.sub("", _AOZORA_KANJI.sub(_coded_kanji, work)).strip(" \n")
    edition = colophon.partition("\n")[0]
    record = {"title": title.strip(), "body": body, "author": credits, "底本": edition}
    yield "", file_entry(source, record, naming)


def _coded_kanji(note: re.Match[str]) -> str:
    plane, row, cell = map(int, note.groups())
    with suppress(ValueError):
        return (b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])).decode("euc_jis_2004")
    return note[0]


def read_plain(source: Source, naming: Naming) -> Records:
    if (text := source.whole_text(2 * MAX_ARTICLE_CHARACTERS)).strip():
        yield "", file_entry(source, headed_text(text, naming), naming)


def file_entry(source: Source, record: Record, naming: Naming) -> Entry:
    """The file's name gives the id, and the date too unless the record has one."""
    roles = naming.roles(name for name, value in record.items() if value)
    if "date" not in roles and (in_name := _DATE_IN_NAME.search(source.stem)):
        with suppress(DateError):
            record["date"] = read_dated(re.sub(r"\D", "", in_name[0])).day
    return Entry({"id": source.stem} | record, Origin(file=source.address))


def headed_text(text: str, naming: Naming) -> Record:
    """A short first line is the title, and a line near it that is only a date is the date."""
    lines = [line.rstrip(" \t") for line in text.strip(" \t\n\x1a").split("\n")]
    heading = [at for at, line in enumerate(lines[:-1][:10]) if line][:_HEADING_LINES]
    dated = [at for at in heading if is_day(lines[at], naming)]
    day = lines.pop(dated[0]) if dated else None
    first, _newline, rest = "\n".join(lines).lstrip("\n").partition("\n")
    title, body = (first.strip(), rest) if _is_title(first, rest) else ("", f"{first}\n{rest}")
    return {"date": day, "title": title, "body": body.strip("\n")}


def _is_title(line: str, rest: str) -> bool:
    """It is no sentence, nor the first line of one that is wrapped."""
    if not rest or len(line) > _LONGEST_TITLE or line.endswith(("。", "、")):
        return False
    following = rest[: 10 * _LONGEST_TITLE]
    is_full = abs(len(line) - max(map(len, following.split("\n")))) <= 1
    return not is_full or fold(f"{line}\n{following}").startswith(fold(line) + "\n")


def is_day(line: str, naming: Naming) -> bool:
    """Digits that are no YYYYMMDD would pass for a spreadsheet's date or for Unix time."""
    is_number = line.strip().isdecimal() and len(line.strip()) not in (8, 12, 14)
    if is_number or "。" in line:
        return False
    with suppress(DateError):
        return read_period(line, naming.options.date_order).length == 1
    return False
