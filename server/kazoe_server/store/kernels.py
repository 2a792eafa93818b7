"""Compiles functions with numba, and keeps the machine code only for the source that it came from.

numba's own cache watches just the file that defines a kernel, so it would run old code after a
change in a subroutine or a constant elsewhere. It also fails where it finds no folder to write to.
"""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic
from platformdirs import user_cache_path

from kazoe_server.store.sources import code_fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent


def _skip_linear_algebra() -> None:
    """Spare a third of a server's start: numba would import scipy.linalg at its first kernel.

    It only looks whether np.convolve could use BLAS, and no kernel here calls that.
    """
    blas = "scipy.linalg.cython_blas"
    if blas not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[blas]


_skip_linear_algebra()


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit(**options)`, cached until the function's module or any that it imports change."""

    def decorate(function: Function) -> Function:
        folder, usual = _folder_for(function.__module__), numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(folder or "")  # numba reads it as it decorates
        try:
            return cast(Function, numba.njit(cache=folder is not None, **options)(function))
        finally:
            numba.config.CACHE_DIR = usual

    return decorate


@cache
def _folder_for(module: str) -> Path | None:
    """Named for the module's fingerprint. Those of its earlier versions are deleted."""
    if (home := _cache_home()) is None:
        return None
    folder = home / module / code_fingerprint(module)
    for other in folder.parent.glob("*"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    return folder


@cache
def _cache_home() -> Path | None:
    """The first place that can be written: numba's setting, the package, the user's cache, /tmp."""
    name = f"kernels-{blake2b(os.fsencode(_PACKAGE), digest_size=4).hexdigest()}"
    chosen = [Path(numba.config.CACHE_DIR) / name] if numba.config.CACHE_DIR else []
    usual = [_PACKAGE / "__pycache__" / "kernels", user_cache_path("kazoe") / name]
    for folder in (*chosen, *usual):
        if _is_writable(folder):
            return folder
    # Others write to /tmp too, and the cache holds code.
    shared = Path(f"/tmp/kazoe-{os.getuid()}-{name}")
    return shared if _is_writable(shared) and _is_private(shared) else None


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return True
    return False


def _is_private(folder: Path) -> bool:
    status = folder.lstat()
    return status.st_uid == os.getuid() and not stat.S_IMODE(status.st_mode) & 0o077


def pointer_to(element: Any) -> Callable[[int], Any]:
    """For kernels: a function that makes an address a pointer to numbers of one type."""

    def at(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

        return numba.types.CPointer(element)(numba.int64), generate

    return cast(Callable[[int], Any], intrinsic(at))
