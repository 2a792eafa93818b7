"""Which reader a file goes to: by its first bytes, else by its extension, else by its look."""

import mimetypes
import re
from collections.abc import Callable
from functools import cache

from kazoe_query.language import _
from kazoe_server.readers.documents.markdown import FRONT_MATTER, read_markdown
from kazoe_server.readers.documents.office import is_word, read_pdf, read_word
from kazoe_server.readers.documents.web_pages import read_web_archive, read_web_page
from kazoe_server.readers.json_values import (
    JSON_EXTENSIONS,
    is_json_lines,
    read_document,
    read_lines,
)
from kazoe_server.readers.names import Naming
from kazoe_server.readers.newspapers import (
    TAGGED,
    is_download,
    is_labelled,
    read_download,
    read_labelled,
    read_tagged,
    refuse_unknown_layout,
)
from kazoe_server.readers.parquet import read_parquet
from kazoe_server.readers.plain import AOZORA, LIVEDOOR, read_aozora, read_livedoor, read_plain
from kazoe_server.readers.records import Records, Unreadable, not_read
from kazoe_server.readers.rows import is_workbook
from kazoe_server.readers.source import Source
from kazoe_server.readers.tables import looks_like_table, read_table
from kazoe_server.readers.xml import read_xml

FormatReader = Callable[[Source, Naming], Records]

_BY_EXTENSION: dict[str, FormatReader] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), read_table),
    **dict.fromkeys((".xml", ".rss", ".rdf", ".atom", ".nml"), read_xml),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_web_page),
    **dict.fromkeys((".mhtml", ".mht"), read_web_archive),
}
EXTENSIONS = {*_BY_EXTENSION, *JSON_EXTENSIONS, ".txt", ".text", ".parquet", ".docx", ".pdf"}
EXTENSIONS |= {".xlsx", ".xlsm", ".xls", ".ods"}
"""Of the files that are read when they are found in a folder or an archive."""
_ARCHIVES = {rb"7z\xbc\xaf": "7-Zip", rb"Rar!\x1a": "RAR", rb"..-lh\d-": "LHA"}
_NOT_READ = {
    rb"SQLite format 3": "SQLite",
    rb"ARROW1": "Arrow",
    rb"Obj\x01": "Avro",
    rb"\x80[\x02-\x05]": "pickle",
    rb"bplist00": "Safari Web Archive",
}
_TEXT_NOT_READ = {
    r"\{\\rtf": "RTF",
    r"WARC/\d": "WARC",
    r"From \S+ .*\d{4}\n": "mbox",
    r"([\w-]+: .*\n(\s.+\n)*+){0,200}?(?i:mime-version):": "MIME",
    r"BEGIN:V(CALENDAR|CARD)": "iCalendar/vCard",
    r"WEBVTT|1\n\d\d:\d\d:\d\d,\d{3} -->": "SRT/WebVTT",
    r"(?i)(--.*\n|\s)*+(CREATE TABLE|INSERT INTO)|-- \w+ (database )?dump": "SQL",
    r"(?i)<(h[1-5])>.*</\1> *\n(?!\s*<(?!h[1-5]>))": "KH Coder text",
    r"(-{8}\n)?([A-Z ]+:.*\n)+-----\n": "Movable Type",
    r"TY  - |@[a-zA-Z]+\{.*,\n": "RIS/BibTeX",
    r"([\w.-]+:[^\t\n]*\t){2}": "LTSV",
    r"(?s:.*)\n(文書|Document) [A-Z0-9]{3,10}\d{8}\w{8,}\n": "Factiva",
}
_OTHER_EXTENSIONS = {".yaml": "YAML", ".yml": "YAML", ".toml": "TOML", ".jtd": "一太郎"}
_OTHER_EXTENSIONS |= {".doc": "Word 97-2003", ".pptx": "PowerPoint", ".ppt": "PowerPoint"}
_OTHER_EXTENSIONS |= {".odt": "OpenDocument Text", ".epub": "EPUB", ".msg": "Outlook"}
_JSON = re.compile(r"""(\[\s*)?\{\s*["']""")
_WEB_PAGE = re.compile(r"(?is)(?:<\?xml[^>]*>|<!--.{0,2000}?-->|\s)*+<(?:!doctype html|html)[\s>]")
_MOST_CONTROLS = 0.01
_CONTROL = re.compile("[\0-\b\x1b]")


def reader_of(source: Source, naming: Naming) -> FormatReader:
    return _binary_reader(source) or _text_reader(source, naming)


def _binary_reader(source: Source) -> FormatReader | None:
    if source.head.startswith(b"PAR1"):
        return read_parquet
    if source.head.startswith(b"%PDF-"):
        return read_pdf
    if source.head.startswith(b"\x28\xb5\x2f\xfd"):
        raise Unreadable(_("it is Zstandard. Pipe it in: zstdcat FILE | kazoe index -"))
    for magic, name in _ARCHIVES.items():
        if re.match(magic, source.head):
            raise Unreadable(_("it is a {format} archive. Unpack it first").format(format=name))
    for magic, name in _NOT_READ.items():
        if re.match(magic, source.head):
            raise not_read(name)
    if is_word(source):
        return read_word
    if source.suffix in _OTHER_EXTENSIONS:
        raise not_read(_OTHER_EXTENSIONS[source.suffix])
    return read_table if is_workbook(source) else None


def _text_reader(source: Source, naming: Naming) -> FormatReader:
    opening = source.opening
    _refuse_other_bytes(source, naming)
    is_page = _WEB_PAGE.match(opening)
    if _JSON.match(opening) or (source.suffix in JSON_EXTENSIONS and not is_page):
        return read_lines if is_json_lines(source) else read_document
    if source.suffix in (".xls", ".xlsx", ".csv") and (is_page or opening[:6].lower() == "<table"):
        raise Unreadable(_("it is HTML under a table's name. Open it in Excel and save it as xlsx"))
    if is_page:
        return read_web_page
    if source.suffix in _BY_EXTENSION:
        return _BY_EXTENSION[source.suffix]
    for beginning, name in _TEXT_NOT_READ.items():
        if re.match(beginning, opening):
            raise not_read(name)
    if re.match(r"(?i)<(p|div)[\s>]", opening):
        return read_web_page
    if re.match(r"<\?xml|<([^\s<>]+)[\s>](?s:.*)</", opening):
        return read_xml
    return _reader_of_layout(source, naming)


def _reader_of_layout(source: Source, naming: Naming) -> FormatReader:
    opening = source.opening
    if LIVEDOOR.match(opening):
        return read_livedoor
    if TAGGED.match(opening):
        return read_tagged
    if FRONT_MATTER.match(opening):
        return read_markdown
    if AOZORA.search(opening):
        return read_aozora
    if kind := _known_types().get(source.suffix):
        raise not_read(kind)
    if looks_like_table(source, naming):
        return read_table
    if is_labelled(source, naming):
        return read_labelled
    if is_download(source):
        return read_download
    refuse_unknown_layout(source, naming)
    return read_plain


@cache
def _known_types() -> dict[str, str]:
    """By extension, those of Python's own list that are not plain text."""
    types = mimetypes.MimeTypes().types_map[True].items()
    tables = ("text/plain", "application/vnd.ms-excel")  # programs give TSV the name .xls
    return {suffix: kind for suffix, kind in types if kind not in tables}


def _refuse_other_bytes(source: Source, naming: Naming) -> None:
    """UTF-16 and ISO-2022-JP, taken for another encoding, are as full of controls as data is."""
    sample = source.opening[:1000]
    is_text = "。" in sample or len(_CONTROL.findall(sample)) <= _MOST_CONTROLS * len(sample)
    if is_text or naming.options.encoding:
        return
    if source.suffix not in EXTENSIONS and (kind := _known_types().get(source.suffix)):
        raise not_read(kind)
    cause = _(
        "it is not text as far as kazoe can tell, nor in a format that it knows. "
        "If it is text, name its encoding, as in --encoding utf-16-le"
    )
    raise Unreadable(cause)
