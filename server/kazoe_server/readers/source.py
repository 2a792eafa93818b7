"""One file's bytes, with a look at its beginning, and as text."""

import codecs
import io
import lzma
import math
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any, cast

from charset_normalizer import from_bytes
from isal import isal_zlib

from kazoe_server.readers.records import MAX_RECORD_SIZE, TOO_LARGE, Unreadable

STREAM_ERRORS: tuple[type[Exception], ...] = (
    OSError,
    EOFError,
    zlib.error,
    cast(type[Exception], isal_zlib.error),
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    NotImplementedError,  # a zip method that Python lacks
    UnicodeError,
)

STANDARD_INPUT = "standard input"

_HEAD = 1 << 18
_BLOCK = 1 << 20
_SIP = 1 << 15  # a decompressor that meets damage drops the whole of that read
_MAX_WHOLE = 1 << 30
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "euc_jis_2004", "cp932", "iso2022_jp"]
# A blank or a comma ends a character in all of those, and an even length does in UTF-16.
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:..)*.[\0\t\n\r ,]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Source(io.RawIOBase):
    def __init__(
        self,
        name: str,
        stream: IO[bytes],
        encoding: str | None = None,
        on_read: Callable[[int], None] = lambda position: None,
    ) -> None:
        self.name, self._stream, self._encoding, self._on_read = name, stream, encoding, on_read
        self._position = 0
        self._read = getattr(stream, "read1", stream.read)
        # Whatever precedes the damage in a file is still read.
        self._error: Exception | None = None
        self.head = b""
        try:
            while len(self.head) < _HEAD and (
                more := self._read(min(_SIP, _HEAD - len(self.head)))
            ):
                self.head += more
        except STREAM_ERRORS as error:
            self._error = error

    @property
    def suffix(self) -> str:
        return self._unpacked_name.suffix.lower()

    @property
    def stem(self) -> str:
        # macOS stores names with their kana decomposed.
        return unicodedata.normalize("NFC", without_surrogates(self._unpacked_name.stem))

    @property
    def _unpacked_name(self) -> PurePosixPath:
        return PurePosixPath(re.sub(r"(?i)\.(gz|bz2|xz)$", "", self.name))

    @cached_property
    def encoding(self) -> str:
        if self._encoding:
            return codec_name(self._encoding)
        cut = _WHOLE_CHARACTERS.match(self.head) if len(self.head) == _HEAD else None
        return encoding_of(cut[0] if cut else self.head)

    @cached_property
    def opening(self) -> str:
        """The first of the text, from its first visible character."""
        return self.head.decode(self.encoding, "replace").lstrip("\ufeff \t\r\n")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._position < len(self.head):
            data = self.head[self._position : self._position + len(buffer)]
        elif self._error:
            raise self._error
        else:
            data = self._read(min(_SIP, len(buffer)))
        buffer[: len(data)] = data
        self._position += len(data)
        self._on_read(self._position)
        return len(data)

    def whole(self) -> IO[bytes]:
        """For formats that are read from their end."""
        if type(self._stream) is io.BufferedReader and self._stream.seekable():
            self._stream.seek(0)
            return self._stream
        copy = io.BytesIO()
        while block := self.read(_BLOCK):
            if copy.write(block) and copy.tell() > _MAX_WHOLE:
                raise Unreadable(
                    "it is too large to read through a pipe or packed. Unpack it first"
                )
        copy.seek(0)
        return copy

    def text(self) -> io.TextIOWrapper:
        """With \\n for every line end, and a lone surrogate for each byte that is no text."""
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(io.BufferedReader(self), encoding, "kazoe-mark")

    def utf8_blocks(self) -> Iterator[bytes]:
        if self.encoding == "utf-8":
            yield from iter(lambda: self.read(_BLOCK), b"")
        else:
            text = self.text()
            while block := text.read(_BLOCK):
                yield block.encode(errors="surrogatepass")

    def lines(self) -> Iterator[str]:
        text = self.text()
        for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_SIZE), ""), 1):
            if len(line) == MAX_RECORD_SIZE:
                raise Unreadable(TOO_LARGE, number)
            yield line

    def undecodable(self, text: str = "\udcff") -> Unreadable | None:
        """The fault, if text from this file stands for bytes that are not in its encoding."""
        if not _SURROGATE.search(text):
            return None
        return Unreadable(
            f"it is not {self.encoding} text. Name its encoding, as in --encoding cp932"
        )


def encoding_of(sample: bytes) -> str:
    fitting = from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # They come best first, but by looks, and a few words of UTF-8 or EUC-JP pass for half-width
    # kana in CP932. The reverse hardly happens: no hiragana of CP932 is valid in those.
    best = min(
        fitting,
        key=lambda fit: 0 if sample.isascii() else _ENCODINGS.index(fit.encoding),
        default=None,
    )
    return codec_name(best.encoding if best else "utf_8")


def codec_name(encoding: str) -> str:
    """Raises LookupError. Files said to be Shift_JIS or EUC-JP hold ① and 髙 all the same."""
    name = codecs.lookup(encoding.lower().replace("windows-31j", "cp932")).name
    "".encode(name)  # base64 and its like are codecs, but no encodings of text
    supersets = {"shift_jis": "cp932", "euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_ext"}
    return {**supersets, "ascii": "utf-8", "utf-8-sig": "utf-8"}.get(name, name)


def without_surrogates(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def _mark(error: UnicodeError) -> tuple[str, int]:
    # surrogateescape gives up on bytes below 128, which UTF-16 and ISO-2022-JP are made of.
    assert isinstance(error, UnicodeDecodeError)
    return "\udcff", error.end


codecs.register_error("kazoe-mark", _mark)
