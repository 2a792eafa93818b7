"""Many articles in one text file: as newspapers sell them, or as people download and keep them."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise, takewhile
from typing import NamedTuple

from kazoe_query.language import _
from kazoe_query.time.japan import ERAS
from kazoe_server.readers.markup import join_paragraphs
from kazoe_server.readers.names import Naming
from kazoe_server.readers.plain import file_entry
from kazoe_server.readers.records import (
    MAX_RECORD_SIZE,
    Entry,
    Record,
    Records,
    Unreadable,
    a_note,
    too_large,
    with_the_rest,
)
from kazoe_server.readers.source import Source

TAGGED = re.compile(r"[＼\\](?:ＩＤ|ID)[＼\\]")
"""How CD-毎日新聞 begins an article."""
_TAG = re.compile(r"[＼\\](\w\w)[＼\\](.*)")
_EDITIONS = {"M": "朝刊", "E": "夕刊"}

_LABEL = re.compile(r"[■●【\[]?((?!https?:)[^\W\d]{1,12}) ?(?:[】\]][:：]?|[:：])\s*(.*)")
_YEAR = rf"(?:\d{{4}}|(?:{'|'.join(ERAS)})(?:\d\d?|元))"
_DATE = re.compile(_YEAR + r" ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?日?")
_OUTLET = re.compile("新聞|新報|日報|通信")
_DATELINE = re.compile(
    rf"(?P<outlet>\w+(?:{_OUTLET.pattern}) )?(?P<date>{_DATE.pattern}"
    r"(?: ?\(.\))?(?: \d\d?:\d\d(?::\d\d)?)?)[ ,]+(?P<rest>[^。、]{1,80})"
)
_EDITION = re.compile(r"[朝夕]刊")
_PAGE = re.compile(r"(\d+) ?(?:ページ|頁)")
_SIGN_OF_PRINT = re.compile(r"[朝夕]刊|\d ?(?:ページ|頁|文?字)")
_DIVIDER = re.compile(r"[-=*_─━―＝－＊]{3,}|No\.\d+")
_LONGEST_HEADLINE = 3
"""In lines."""
_LONGEST_DATELINE = 120
_TOP_LINES = 30
_FEWEST_UNKNOWN = 3
"""Two dated paragraphs that name no outlet may well be one article."""


class _Passage(NamedTuple):
    number: int
    lines: list[str]


def read_tagged(source: Source, naming: Naming) -> Records:
    for number, lines in _passages(source, lambda line: bool(TAGGED.match(line))):
        if any(lines):
            yield number, source.undecodable("".join(lines)) or Entry(_tagged_record(lines))


def _tagged_record(lines: list[str]) -> Record:
    tags: dict[str, list[str]] = {}
    values: list[str] = []
    for line in filter(None, lines):
        if tagged := _TAG.match(line):
            values = tags.setdefault(_narrow(tagged[1]), [])
        values.append(tagged[2] if tagged else line)
    label = {tag: _narrow(texts[0]) for tag, texts in tags.items()}
    # AF is the day, the edition and the page, as in 060116M01.
    issue = label.get("AF") or label.get("C0", "")
    century = "19" if issue[:2] >= "69" else "20"
    return {
        "id": label.get("C0") or label["ID"],
        "date": century + issue[:6] if issue else None,
        "title": tags.get("T1", [])[:1],
        "subhead": tags.get("T1", [])[1:],
        "lead": tags.get("S2", []),
        "body": join_paragraphs(tags.get("T2", [])),
        "朝夕刊": _EDITIONS.get(issue[6:7]),
        "ページ": issue[7:].lstrip("0") if "AF" in label else None,
        "面種": label.get("AD"),
    }


def is_labelled(source: Source, naming: Naming) -> bool:
    """Whether it begins with lines such as 見出し：… and 【日付】…."""
    top = source.opening.split("\n", 10)[:10]
    roles = naming.roles(map(_label_of, top))
    return bool(_label_of(top[0])) and "title" in roles and len(roles) > 1


def read_labelled(source: Source, naming: Naming) -> Records:
    """An article begins with the label that the file begins with."""
    first = _label_of(source.opening)
    passages = _passages(source, lambda line: _label_of(line) == first)
    next(passages)
    ahead = list(islice(passages, 2))
    for number, lines in chain(ahead, passages):
        record = _labelled_record(lines, naming)
        entry = Entry(record) if len(ahead) > 1 else file_entry(source, record, naming)
        yield number, source.undecodable("".join(lines)) or entry


def _label_of(line: str) -> str:
    return label[1] if (label := _LABEL.match(line)) else ""


def _labelled_record(lines: list[str], naming: Naming) -> Record:
    """The text is all that follows the labels. A label alone on its line has its value below."""
    record: Record = {}
    rest, name = deque(lines), ""
    while rest:
        label = _LABEL.match(rest[0])
        if label and naming.role(label[1]) == "body":
            rest[0] = label[2]
            break
        if label and (naming.role(label[1]) or "。" not in label[2]):
            name, record[label[1]] = label.groups()
        elif record.get(name) == "":
            record[name] = rest[0]
        elif rest[0]:
            break
        rest.popleft()
    return record | {"body": "\n".join(rest).strip("\n")}


def refuse_unknown_layout(source: Source, naming: Naming) -> None:
    """Text in which dated lines and sentences take turns is not to become one article."""
    lines = [line for line in source.opening.split("\n") if "。" in line or _has_date(line)]
    heads = [line for line, below in pairwise(lines) if "。" not in line and "。" in below]
    has_outlets = len(heads) > 1 and all(map(_OUTLET.search, heads))
    is_many = len(heads) >= _FEWEST_UNKNOWN or has_outlets
    if is_many and "。" not in lines[0] and not naming.options.element:
        cause = _(
            "it seems to hold many articles, in a layout that kazoe does not know. "
            "Convert it to CSV first. If it is one article, add --element body"
        )
        raise Unreadable(cause)


def _has_date(line: str) -> bool:
    return len(line) < _LONGEST_DATELINE and bool(_DATE.search(_narrow(line)))


def is_download(source: Source) -> bool:
    return any(map(_dateline, _top_lines(source)))


def read_download(source: Source, naming: Naming) -> Records:
    """Each article has a headline and, next to it, a line of its date and outlet."""
    is_above = _headline_is_above(_top_lines(source))
    passages = _passages(source, lambda line: bool(_dateline(line)))
    passage: _Passage | None = next(passages)
    headline: list[str] = []
    while passage:
        following = next(passages, None)
        lines = passage.lines
        coming = _take_headline(lines) if following and is_above else []
        if dateline := _dateline(lines[0] if lines else ""):
            record = _download_record(dateline, headline, lines[1:])
            yield passage.number, source.undecodable("".join(headline + lines)) or Entry(record)
        elif preamble := "".join(lines).strip():
            yield passage.number, a_note(preamble)
        passage, headline = following, coming


def _top_lines(source: Source) -> list[str]:
    return [_tidy(line).strip() for line in source.opening.split("\n", _TOP_LINES)[:_TOP_LINES]]


def _headline_is_above(lines: list[str]) -> bool:
    """Judged at the first dateline: a headline touches it, and is no sentence if it is below."""
    at = next(at for at, line in enumerate(lines) if _dateline(line))
    below = "".join(lines[at + 1 : at + 2])
    return any(lines[:at]) and bool(lines[at - 1] or not below or "。" in below)


def _dateline(line: str) -> re.Match[str] | None:
    """It names an edition, a page or a length, which sets it apart from a date in the text."""
    if len(line) >= _LONGEST_DATELINE:
        return None
    found = _DATELINE.fullmatch(" ".join(_narrow(line).split()))
    return found if found and _SIGN_OF_PRINT.search(found["rest"]) else None


def _take_headline(lines: list[str]) -> list[str]:
    """Takes the last paragraph off, or just its last line if it is too long to be a headline."""
    while lines and not lines[-1]:
        lines.pop()
    above = list(takewhile(bool, reversed(lines)))[1:]
    is_text = any(line.endswith("。") or _dateline(line) for line in above)
    count = 1 if is_text or len(above) >= _LONGEST_HEADLINE else 1 + len(above)
    if not lines or (count == 1 and _dateline(lines[-1])):
        return []
    headline = lines[len(lines) - count :]
    del lines[len(lines) - count :]
    return headline


def _download_record(dateline: re.Match[str], headline: list[str], lines: list[str]) -> Record:
    rest, body = dateline["rest"], "\n".join(lines).strip("\n")
    if not headline:
        title, _newline, body = body.partition("\n")
        headline = [title]
    outlet = (dateline["outlet"] or rest).partition(" ")[0]
    is_outlet = not _SIGN_OF_PRINT.search(outlet) or "新聞" in outlet
    edition, page = _EDITION.search(rest), _PAGE.search(rest)
    return {
        "date": dateline["date"],
        "title": " ".join(line.strip() for line in headline),
        "body": body.strip("\n"),
        "source": _EDITION.sub("", outlet) if is_outlet else "",
        "朝夕刊": edition and edition[0],
        "ページ": page and page[1].lstrip("0"),
    }


def _passages(source: Source, begins: Callable[[str], bool]) -> Iterator[_Passage]:
    """The lines before the first beginning, and then those from each beginning on."""
    passage, size = _Passage(1, []), 0
    for number, line in enumerate(source.lines(), 1):
        if begins(line := _tidy(line)):
            yield passage
            passage, size = _Passage(number, []), 0
        passage.lines.append(line)
        if (size := size + len(line) + 1) > MAX_RECORD_SIZE:
            raise with_the_rest(too_large(), passage.number)
    yield passage


def _tidy(line: str) -> str:
    line = line.rstrip(" \t\n\u3000\x1a")
    return "" if _DIVIDER.fullmatch(line) else line


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()
