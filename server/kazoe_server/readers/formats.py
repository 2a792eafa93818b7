"""Which reader a file goes to: by its first bytes, else by its extension, else by its look."""

import re
from collections.abc import Callable

from kazoe_server.readers.fields import Fields
from kazoe_server.readers.json_values import read_json
from kazoe_server.readers.plain import LIVEDOOR, read_plain
from kazoe_server.readers.records import Records, Unreadable
from kazoe_server.readers.rows import is_workbook
from kazoe_server.readers.source import Source
from kazoe_server.readers.tables import looks_like_table, read_parquet, read_table
from kazoe_server.readers.xml_elements import read_xml

Reader = Callable[[Source, Fields], Records]

_BY_EXTENSION: dict[str, Reader] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_json),
    **dict.fromkeys((".csv", ".tsv", ".tab"), read_table),
    **dict.fromkeys((".xml", ".rss", ".rdf", ".atom", ".nml"), read_xml),
}
_NOT_READ = {
    rb"\x28\xb5\x2f\xfd": "Zstandard. Pipe it in: zstdcat FILE | kazoe index -",
    rb"7z\xbc\xaf|Rar!\x1a|..-lh\d-": "a 7-Zip, RAR or LHA archive. Unpack it first",
    rb"%PDF-|\{\\rtf": "PDF or RTF. Save its text first",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table)": "HTML. Save it as text or CSV first",
}


def read_records(source: Source, fields: Fields) -> Records:
    yield from _reader(source, fields)(source, fields)


def _reader(source: Source, fields: Fields) -> Reader:
    if source.head.startswith(b"PAR1"):
        return read_parquet
    if is_workbook(source):
        return read_table
    for magic, what in _NOT_READ.items():
        if re.match(magic, source.head):
            raise Unreadable(f"it is {what}")
    if not fields.options.encoding:
        _refuse_unmarked_utf16(source)
    if re.match(r'(\[\s*)?\{\s*"', source.opening):
        return read_json
    if source.suffix in _BY_EXTENSION:
        return _BY_EXTENSION[source.suffix]
    if re.match(r"<\?xml|<([^\s<>]+)[\s>](?s:.*)</", source.opening):
        return read_xml
    is_table = not LIVEDOOR.match(source.opening) and looks_like_table(source, fields)
    return read_table if is_table else read_plain


def _refuse_unmarked_utf16(source: Source) -> None:
    """Its bytes often pass for CP932, and would be indexed as nonsense."""
    if "。" not in source.opening and source.encoding not in ("utf-16", "utf-32"):
        for encoding in ("utf-16-le", "utf-16-be"):
            if re.search("[ぁ-ん]。", source.head.decode(encoding, "ignore")):
                raise Unreadable(f"it seems to be UTF-16 with no BOM. Add --encoding {encoding}")
