"""Fingerprints of the code that makes something which outlives a process.

An index or a compiled kernel is only good for the code that made it. The fingerprint of a module
follows its imports, so that nobody has to keep a list of files, and imports nothing itself.
"""

import re
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

from isal import isal_zlib

_IMPORT = re.compile(r"^ *(?:from|import) (kazoe_[\w.]+)(?: import (\([^)]*\)|.*))?", re.MULTILINE)
# The store has a format number instead, and the wording of messages changes no data.
_NOT_FOLLOWED = ("kazoe_server.store", "kazoe_query.language", "kazoe_query.errors")
_NOT_DATA = (".py", ".pyc", ".nbi", ".nbc", ".typed", ".po", ".pot", ".mo")


@cache
def fingerprint(module: str) -> str:
    """Of the module, all of kazoe that it imports, and the tables and weights beside them."""
    modules = source_files(module)
    folders = {path.parent for path in modules}
    return _digest(modules | {path for folder in folders for path in _data_in(folder)})


def code_fingerprint(module: str) -> str:
    """As `fingerprint`, without the data."""
    return _digest(source_files(module))


def source_files(module: str) -> set[Path]:
    modules: set[Path] = set()
    waiting = [module]
    while waiting:
        path = _file_of(waiting.pop())
        if path and path not in modules:
            modules.add(path)
            waiting += _imported_by(path)
    return modules


def _digest(paths: set[Path]) -> str:
    checksums = sorted((path.name, _checksum(path)) for path in paths)
    return blake2b(repr(checksums).encode(), digest_size=8).hexdigest()


@cache
def _file_of(module: str) -> Path | None:
    """None for a name that is no module."""
    top, *inner = module.split(".")
    spec = find_spec(top)
    if module.startswith(_NOT_FOLLOWED) or not (spec and spec.origin):
        return None
    stem = Path(spec.origin).parent.joinpath(*inner)
    candidates = (stem.with_suffix(".py"), stem / "__init__.py")
    return next((path for path in candidates if path.is_file()), None)


@cache
def _imported_by(path: Path) -> list[str]:
    """`from a import b` gives both a and a.b, since b may be a module."""
    imported = []
    for module, names in _IMPORT.findall(path.read_text("utf-8")):
        imported += [module, *(f"{module}.{name}" for name in re.findall(r"\b[a-z]\w*", names))]
    return imported


def _data_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith((".", "__")):
            continue
        if not path.is_dir():
            if path.suffix not in _NOT_DATA:
                yield path
        elif not (path / "__init__.py").exists():
            yield from _data_in(path)


@cache
def _checksum(path: Path) -> int:
    return isal_zlib.crc32(path.read_bytes())
