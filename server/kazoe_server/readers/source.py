"""One file's bytes, with a look at its beginning, and as text."""

import io
import lzma
import os
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any, cast

from isal import isal_zlib

from kazoe_query.language import _
from kazoe_server.readers.decoding import as_utf8, codec_name, declared_encoding, detected_encoding
from kazoe_server.readers.records import MAX_RECORD_SIZE, STANDARD_INPUT, Unreadable, too_large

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

_HEAD = 1 << 18
_BLOCK = 1 << 20
_SIP = 1 << 15  # a decompressor that meets damage drops the whole of that read
_MAX_WHOLE = 1 << 30
_TO_KANJI = "\x1b$B"
"""ISO-2022-JP's escape, which is sound in any encoding."""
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
        if self.name == STANDARD_INPUT:
            return ""
        # macOS stores names with their kana decomposed.
        return unicodedata.normalize("NFC", without_surrogates(self._unpacked_name.stem))

    @property
    def address(self) -> str:
        """The same from whichever folder the file is named."""
        if self.name.startswith(STANDARD_INPUT):
            return "-" + self.name.removeprefix(STANDARD_INPUT)
        return without_surrogates(os.path.realpath(self.name))

    @property
    def _unpacked_name(self) -> PurePosixPath:
        return PurePosixPath(re.sub(r"(?i)\.(gz|bz2|xz)$", "", self.name))

    @cached_property
    def encoding(self) -> str:
        """As the user names it, or the file declares it, unless it has been made UTF-8 since."""
        if self._encoding:
            return codec_name(self._encoding)
        detected = detected_encoding(self.head)
        if detected == "utf-8" and not self.head.isascii():
            return detected
        return declared_encoding(self.head) or detected or "utf-8"

    @cached_property
    def opening(self) -> str:
        """The first of the text, from its first visible character."""
        utf8 = b"".join(as_utf8([self.head], self.encoding))
        text = utf8.decode(errors="replace").lstrip("\ufeff \t\r\n")
        return text.replace("\r\n", "\n").replace("\r", "\n")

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
                cause = _("it is too large to read through a pipe or packed. Unpack it first")
                raise Unreadable(cause)
        copy.seek(0)
        return copy

    def text(self) -> io.TextIOWrapper:
        """With \\n for every line end, and a lone surrogate for each byte that is no text."""
        utf8 = io.BufferedReader(_Concatenation(self.utf8_blocks()))
        return io.TextIOWrapper(utf8, "utf-8-sig", "surrogateescape")

    def whole_text(self, limit: int) -> str:
        """For a file that is one article. Raises Unreadable."""
        text = self.text().read(limit)
        if len(text) == limit:
            raise too_large()
        if broken := _SURROGATE.search(text):
            raise Unreadable(str(self.undecodable()), text.count("\n", 0, broken.start()) + 1)
        return text

    def utf8_blocks(self) -> Iterator[bytes]:
        return filter(None, as_utf8(iter(lambda: self.read(_SIP), b""), self.encoding))

    def lines(self) -> Iterator[str]:
        text = self.text()
        for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_SIZE), ""), 1):
            if len(line) == MAX_RECORD_SIZE:
                raise too_large(number)
            yield line

    def undecodable(self, text: str = "\udcff") -> Unreadable | None:
        """The fault, if text from this file stands for bytes that are not in its encoding."""
        if not _SURROGATE.search(text) and _TO_KANJI not in text:
            return None
        cause = _("it is not {encoding} text. Name its encoding, as in --encoding cp932")
        return Unreadable(cause.format(encoding=self.encoding))


class _Concatenation(io.RawIOBase):
    """Blocks as a file."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = blocks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(block))
        buffer[:size], self._rest = block[:size], block[size:]
        return size


def without_surrogates(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)
