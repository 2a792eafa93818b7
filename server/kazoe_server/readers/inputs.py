"""Paths, folders, globs and standard input to the files in them, unpacked."""

import bz2
import glob
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from isal import igzip

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.layout import DATA_FOLDER
from kazoe_server.readers.decoding import as_utf8, detected_encoding
from kazoe_server.readers.formats import EXTENSIONS
from kazoe_server.readers.records import STANDARD_INPUT, Irrelevant, Unreadable
from kazoe_server.readers.source import STREAM_ERRORS, Source

MAX_EXPANSION = 200
"""News shrinks about fivefold. What unpacks to this many times its size is a bomb."""
FREE_EXPANSION = 100 << 20
"""Up to this many bytes, nothing is."""
MAX_NESTING = 4

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": igzip.open,  # three times as fast as the standard library's
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_PACKED = {".gz", ".bz2", ".xz", ".zip", ".tar", ".tgz"}
_PARTS_OF_A_DOCUMENT = {"[Content_Types].xml", "mimetype"}
_ABOUT_THE_FILES = re.compile(
    r"(?i)(readme|licen[cs]e|changes|changelog|copying)([-_.](ja|jp|en))?(\.(txt|md|rst))?"
)


class Input(NamedTuple):
    path: Path | None
    """None is standard input."""
    size: int
    was_named: bool
    """As against found in a folder."""


Opened = tuple[str, Source | Unreadable]


def find_inputs(paths: Sequence[str]) -> list[Input]:
    """Each file once, in a stable order."""
    found: dict[str, Input] = {}
    for given in paths:
        if given == "-":
            found[given] = Input(None, 0, True)
            continue
        path = Path(given).expanduser()
        matches = [path] if path.exists() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
        if not (tops := sorted(matches)):
            raise KazoeError(_("There is no file or folder {path}.").format(path=given))
        for top in tops:
            for file in _walk(top) if top.is_dir() else [top]:
                # The shell names LICENSE.txt too, when it expands *.txt.
                if (file == path and len(paths) == 1) or not _is_incidental(file.name, file.parts):
                    size = file.stat().st_size if file.is_file() else 0
                    found.setdefault(os.path.realpath(file), Input(file, size, file == top))
    return list(found.values())


def _walk(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    seen = set()
    for folder, subfolders, names in os.walk(top, onerror=refuse, followlinks=True):
        seen.add(Path(folder).resolve())
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not _is_hidden(name)
            and not _belongs_to_page(name, names)
            and Path(folder, name).resolve() not in seen
        )
        # A socket or a pipe would never end, but a broken link is worth a report.
        files = (Path(folder, name) for name in sorted(names))
        yield from (file for file in files if file.is_file() or not file.exists())


def _belongs_to_page(folder: str, files: list[str]) -> bool:
    """A browser saves a page's pictures and framed adverts in a folder beside it."""
    page = re.sub(r"[_.]files$", "", folder)
    return page != folder and (f"{page}.html" in files or f"{page}.htm" in files)


def _is_hidden(name: str) -> bool:
    # ~$ marks the lock file of a workbook that is open in Excel.
    return name.startswith((".", "~$")) or name in (DATA_FOLDER, "__MACOSX")


def _is_incidental(name: str, parts: Iterable[str]) -> bool:
    return _is_hidden(name) or bool(_ABOUT_THE_FILES.fullmatch(name)) or DATA_FOLDER in parts


class Unpacker:
    """Opens one input. Each source must be read before the next is drawn."""

    def __init__(self, encoding: str | None) -> None:
        self.encoding = encoding
        self.consumed = 0
        """Bytes of the input itself, for showing progress."""
        self._expanded = 0

    def open(self, given: Input) -> Iterator[Opened]:
        name = str(given.path or STANDARD_INPUT)
        try:
            if not given.was_named:
                _expect_known_kind(name)
            with given.path.open("rb") if given.path else nullcontext(sys.stdin.buffer) as file:
                yield from self.unpack(name, file)
        except Unreadable as error:
            yield name, error
        except STREAM_ERRORS as error:
            yield name, damaged(error)

    def unpack(self, name: str, stream: IO[bytes], depth: int = 0) -> Iterator[Opened]:
        if depth > MAX_NESTING:
            raise Unreadable(
                _("it is packed more than {count} times over").format(count=MAX_NESTING)
            )
        source = Source(name, stream, self.encoding, self._counter(depth))
        for magic, decompress in _DECOMPRESSORS.items():
            if re.match(magic, source.head):
                yield from self.unpack(name, decompress(io.BufferedReader(source)), depth + 1)
                return
        if source.head[257:262] == b"ustar":
            with tarfile.open(fileobj=io.BufferedReader(source), mode="r|") as tar:
                for entry in tar:
                    if entry.isfile() and (member := tar.extractfile(entry)):
                        yield from self._member(name, entry.name, member, depth)
        elif source.head.startswith(b"PK\3\4"):
            yield from self._unzip(source, depth)
        else:
            yield name, source

    def _unzip(self, source: Source, depth: int) -> Iterator[Opened]:
        file = source.whole()
        if depth == 0:
            self.consumed = file.seek(0, os.SEEK_END)
        with zipfile.ZipFile(file) as archive:
            entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
            self._refuse_bomb(sum(entry.file_size for entry in entries))
            if not _PARTS_OF_A_DOCUMENT.isdisjoint(archive.namelist()):
                file.seek(0)
                yield source.name, Source(source.name, file)
                return
            for entry in entries:
                if entry.flag_bits & 1:
                    raise Unreadable(_("it is locked with a password. Unpack it first"))
                if not entry.is_dir():
                    with archive.open(entry) as member:
                        yield from self._member(source.name, _zip_name(entry), member, depth)

    def _member(self, archive: str, name: str, stream: IO[bytes], depth: int) -> Iterator[Opened]:
        path = PurePosixPath(name)
        if _is_incidental(path.name, path.parts) or any(map(_is_hidden, path.parts)):
            return
        try:
            _expect_known_kind(name)
        except Irrelevant as error:
            yield f"{archive}/{path}", error
        else:
            yield from self.unpack(f"{archive}/{path}", stream, depth + 1)

    def _counter(self, depth: int) -> Callable[[int], None]:
        before = self._expanded

        def count(position: int) -> None:
            if depth == 0:
                self.consumed = position
            else:
                self._expanded = max(self._expanded, before + position)
                self._refuse_bomb(self._expanded)

        return count

    def _refuse_bomb(self, expanded: int) -> None:
        if expanded > max(FREE_EXPANSION, MAX_EXPANSION * self.consumed):
            cause = _(
                "it unpacks to over {factor} times its size, as no news does. "
                "If it is sound, unpack it first"
            )
            raise Unreadable(cause.format(factor=MAX_EXPANSION))


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Japanese Windows writes names in CP932 and macOS in UTF-8, and neither need say so."""
    if entry.flag_bits & 0x800 or entry.orig_filename.isascii():
        return entry.filename
    name = entry.orig_filename.encode("cp437")
    return b"".join(as_utf8([name], detected_encoding(name) or "utf-8")).decode(errors="replace")


def _expect_known_kind(name: str) -> None:
    if PurePosixPath(name.lower()).suffix not in _PACKED | EXTENSIONS:
        raise Irrelevant(_("its extension is none that kazoe reads"))


def damaged(error: Exception) -> Unreadable:
    if isinstance(error, OSError) and error.strerror:
        return Unreadable(_("it cannot be read: {error}").format(error=error.strerror))
    return Unreadable(_("it is damaged or cut short ({error})").format(error=error))
