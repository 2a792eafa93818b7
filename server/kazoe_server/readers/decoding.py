"""Bytes to text, by the libraries that Firefox does it with.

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

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WEB_NAMES = {
    "shift_jis": "shift_jis",
    "cp932": "shift_jis",
    "euc_jp": "euc-jp",
    "iso2022_jp": "iso-2022-jp",
    "iso8859-1": "windows-1252",
    "cp1252": "windows-1252",
}
"""By Python's name for it, each encoding that browsers read in a wider form."""
_WINDOWS_NAMES = {"windows-31j": "cp932", "x-sjis": "cp932", "cp51932": "euc_jp"}
_WINDOWS_NAMES |= {"cp50220": "iso2022_jp", "cp50221": "iso2022_jp", "windows-874": "cp874"}
_DECLARATION = re.compile(
    rb"""(?is)\s*(?:<\?xml[^>]*encoding|<.{0,4000}?<meta[^>]{0,200}charset)\s*=\s*["']?([\w.:-]+)"""
)
_JAPANESE = ("Shift_JIS", "EUC-JP")
_TO_KANJI = b"\x1b$B"
"""ISO-2022-JP's escape. In a damaged file its lines would pass for any encoding."""


def codec_name(label: str) -> str:
    """Raises LookupError."""
    name = codecs.lookup(_WINDOWS_NAMES.get(label.lower(), label)).name
    "".encode(name)  # base64 and its like are codecs, but no encodings of text
    return "utf-8" if name in ("ascii", "utf-8-sig") else _WEB_NAMES.get(name, name)


def encoding_of(sample: bytes) -> str | None:
    """None while the text is ASCII, which they all share. The sample may be cut anywhere."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if sample.startswith(mark):
            return encoding
    if sample.isascii() and b"\x1b" not in sample:
        return _declared(sample)
    detector = EncodingDetector()
    detector.feed(sample, last=False)
    guess = detector.guess(tld=b"jp", allow_utf8=True)
    if guess in ("UTF-8", "ISO-2022-JP"):  # a file that was converted keeps its old declaration
        return codec_name(guess)
    if _TO_KANJI in sample:
        return "iso-2022-jp"
    # A broken character makes the guess worthless. Then each line that is not UTF-8 is reported.
    for claimed in (_declared(sample), codec_name(guess) if guess in _JAPANESE else None):
        if claimed and UNDECODABLE not in _decoded(sample, claimed)[:-1]:
            return claimed
    return "utf-8"


def as_utf8(blocks: Iterable[bytes], encoding: str | None) -> Iterator[tuple[bytes, str]]:
    """Each piece of the text, and the encoding as far as it is known by then."""
    if encoding == "utf-8":
        yield from ((block, encoding) for block in blocks)
    elif encoding is None or encoding in _WEB_NAMES.values():
        for piece in _whole_characters(blocks):
            encoding = encoding or encoding_of(piece)
            yield _decoded(piece, encoding or "utf-8"), encoding or "utf-8"
    else:
        for text in codecs.iterdecode(blocks, encoding, "kazoe-mark"):
            yield text.encode(errors="surrogateescape"), encoding


def _declared(sample: bytes) -> str | None:
    """What XML or HTML says of itself. UTF-8 and UTF-16 would have shown in its bytes."""
    if declaration := _DECLARATION.match(sample):
        with suppress(LookupError):
            encoding = codec_name(declaration[1].decode())
            return None if encoding.startswith("utf") else encoding
    return None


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


def _decoded(piece: bytes, encoding: str) -> bytes:
    if encoding == "utf-8":
        return piece
    if encoding not in _WEB_NAMES.values():
        return piece.decode(encoding, "kazoe-mark").encode(errors="surrogateescape")
    text = endec.decode(piece, encoding, "replace", bom="ignore")
    return text.encode().replace("\ufffd".encode(), UNDECODABLE)


def _mark(error: UnicodeError) -> tuple[str, int]:
    # surrogateescape gives up on bytes below 128, which UTF-16 is made of.
    assert isinstance(error, UnicodeDecodeError)
    return UNDECODABLE.decode(errors="surrogateescape"), error.end


codecs.register_error("kazoe-mark", _mark)
