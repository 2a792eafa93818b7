"""The plugins' own messages, which are said where no language server runs to translate them.

query/update_catalogue.py puts them in the one catalogue, and writes the files that editors read.
"""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

FOLDER = Path(__file__).resolve().parent


def messages() -> Iterator[tuple[Path, str]]:
    """Each in English, with the file that its Japanese goes to."""
    for path, english in _english_by_file().items():
        yield from ((path, text) for text in english.values())


def translated_files(japanese: Callable[[str], str]) -> dict[Path, str]:
    """What each file should hold."""
    files = {}
    for path, english in _english_by_file().items():
        table = {key: japanese(text) for key, text in english.items()}
        files[path] = json.dumps(table, ensure_ascii=False, indent=2) + "\n"
    return files


def _english_by_file() -> dict[Path, dict[str, str]]:
    manifest = json.loads((FOLDER / "vscode/package.nls.json").read_bytes())
    return {
        FOLDER / "nvim/lua/kazoe/ja.json": _marked("nvim/lua/kazoe/*.lua", "translated"),
        FOLDER / "vscode/l10n/bundle.l10n.ja.json": _marked("vscode/extension.js", "l10n.t"),
        FOLDER / "vscode/package.nls.ja.json": manifest,
    }


def _marked(files: str, function: str) -> dict[str, str]:
    code = "".join(path.read_text("utf-8") for path in sorted(FOLDER.glob(files)))
    return {text: text for text in re.findall(rf'{re.escape(function)}\(\s*"(.+?)"', code)}
