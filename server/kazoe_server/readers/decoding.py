"""Bytes to text, by the libraries that Firefox does it with: chardetng and encoding_rs.

No codec of Python's reads EUC-JP or ISO-2022-JP as Windows writes them, with ① and 髙.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import endec
from chardetng_py import EncodingDetector  # type: ignore[import-untyped]

from kazoe_server.readers.records import MAX_RECORD_SIZE

UNDECODABLE = b"\xff"
"""Stands in the UTF-8 for bytes that were no text."""

_WEB_NAMES = {
    **dict.fromkeys(("shift_jis", "cp932", "windows-31j", "x-sjis"), "shift_jis"),
    **dict.fromkeys(("euc_jp", "cp51932"), "euc-jp"),
    **dict.fromkeys(("iso2022_jp", "cp50220", "cp50221"), "iso-2022-jp"),
    **dict.fromkeys(("iso8859-1", "cp1252"), "windows-1252"),
}
"""By Python's or Windows' name for it, each encoding that browsers read in a wider form."""
_JAPANESE = ("utf-8", "shift_jis", "euc-jp", "iso-2022-jp")
# Programs write encoding="UTF-8" whatever they save, so that says nothing.
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!(?i:utf))([\w.:-]+)""")


def codec_name(label: str) -> str:
    """Raises LookupError."""
    name = label.lower() if label.lower() in _WEB_NAMES else codecs.lookup(label).name
    if name not in _WEB_NAMES:
        "".encode(name)  # base64 and its like are codecs, but no encodings of text
    return "utf-8" if name in ("ascii", "utf-8-sig") else _WEB_NAMES.get(name, name)


def declared_encoding(head: bytes) -> str | None:
    """By a byte order mark of UTF-16, or by XML's declaration."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    declaration = _XML_DECLARATION.match(head)
    with suppress(LookupError):
        return codec_name(declaration[1].decode()) if declaration else None
    return None


def detected_encoding(head: bytes) -> str | None:
    """None unless it is sound text in an encoding of Japanese. It may be cut anywhere."""
    detector = EncodingDetector()
    detector.feed(head, last=False)
    guess = str(detector.guess(tld=b"jp", allow_utf8=True)).lower()
    # Where nothing fits, as in UTF-8 with one broken character, the detector says Shift_JIS.
    fits = guess in _JAPANESE and UNDECODABLE not in b"".join(as_utf8([head], guess))[:-1]
    return guess if fits else None


def as_utf8(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    if encoding == "utf-8":
        yield from blocks
    elif encoding in _WEB_NAMES.values():
        for piece in _whole_characters(blocks):
            text = endec.decode(piece, encoding, "replace", bom="ignore")
            yield text.encode().replace("\ufffd".encode(), UNDECODABLE)
    else:
        for text in codecs.iterdecode(blocks, encoding, "kazoe-mark"):
            yield text.encode(errors="surrogateescape")


def _whole_characters(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """endec takes no stream. A line end is never part of a character, nor mostly is a comma."""
    held = bytearray()
    for block in blocks:
        end = 1 + max(block.rfind(b"\n"), block.rfind(b"\r"))
        if not end and b"\x1b" not in block:
            end = 1 + max(map(block.rfind, (b" ", b",", b"<")))
        if end or len(held) > MAX_RECORD_SIZE:
            yield bytes(held) + block[:end]
            held.clear()
        held += block[end:]
    yield bytes(held)


def _mark(error: UnicodeError) -> tuple[str, int]:
    # surrogateescape gives up on bytes below 128, which UTF-16 is made of.
    assert isinstance(error, UnicodeDecodeError)
    return UNDECODABLE.decode(errors="surrogateescape"), error.end


codecs.register_error("kazoe-mark", _mark)
