"""Bring the Japanese catalogue up to date with the source, compile it, and list what is left to do.

    python query/update_catalogue.py

Then fill each empty `msgstr` in kazoe.po, and run it again. The compiled kazoe.mo is committed, so
that a wheel, a git install and an editable install all have it without a build step.
"""

import ast
import re
import runpy
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ("query/kazoe_query", "server/kazoe_server", "client/kazoe")
WRITTEN = ROOT / "query/kazoe_query/locale/ja/LC_MESSAGES/kazoe.po"
COMPILED = WRITTEN.with_suffix(".mo")
PLUGINS = runpy.run_path(str(ROOT / "client/editors/translations.py"))

_MARKERS = {"_": 1, "translatable": 1, "ngettext": 2}
"""The functions that mark a message, and how many of their arguments are text."""
_HEADERS = [
    ("Project-Id-Version", "kazoe"),
    ("Language", "ja"),
    ("Plural-Forms", "nplurals=1; plural=0;"),
    ("MIME-Version", "1.0"),
    ("Content-Type", "text/plain; charset=utf-8"),
    ("Content-Transfer-Encoding", "8bit"),
]
_COMMENT = "# kazoe's messages in Japanese. After editing, run: python query/update_catalogue.py"


class _Catalogue(Catalog):
    """Without Babel's dates and version, so that the same messages give the same bytes."""

    mime_headers = property(lambda self: _HEADERS)


def updated_catalogue() -> Catalog:
    """The source's messages, each with the translation that kazoe.po has for it."""
    with WRITTEN.open("rb") as file:
        known = read_po(file)
    catalogue = _Catalogue("ja", header_comment=_COMMENT, fuzzy=False)
    for path, texts in _marked_texts():
        old = known.get(texts[0])
        translation = _translation(old) if old else ""
        if len(texts) == 1:
            message = catalogue.add(texts[0], translation, [(path, None)])
        else:
            message = catalogue.add(texts, (translation,), [(path, None)])
        message.flags.clear()
        message.user_comments = old.user_comments if old else []
    return catalogue


def faults(catalogue: Catalog) -> Iterator[str]:
    for message in list(catalogue)[1:]:  # the first is the header
        english = message.id if isinstance(message.id, str) else message.id[-1]
        if not (japanese := _translation(message)):
            yield f"Not translated: {english}"
        elif _places(japanese) != _places(english):
            yield f"Its places differ in Japanese: {english}"


def compiled(catalogue: Catalog) -> bytes:
    file = BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def plugin_files(catalogue: Catalog) -> dict[Path, str]:
    files: dict[Path, str] = PLUGINS["translated_files"](lambda text: _translation(catalogue[text]))
    return files


def _marked_texts() -> Iterator[tuple[str, tuple[str, ...]]]:
    for path, text in PLUGINS["messages"]():
        yield path.relative_to(ROOT).as_posix(), (text,)
    for path in sorted(path for source in SOURCES for path in (ROOT / source).rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        calls = (node for node in nodes if isinstance(node, ast.Call))
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            count = _MARKERS.get(call.func.id, 0) if isinstance(call.func, ast.Name) else 0
            for texts in _texts(call.args[:count], f"{path}:{call.lineno}"):
                yield path.relative_to(ROOT).as_posix(), texts


def _texts(arguments: list[ast.expr], place: str) -> Iterator[tuple[str, ...]]:
    """A variable holds a message that is marked where it is written."""
    if any(isinstance(argument, ast.JoinedStr | ast.BinOp) for argument in arguments):
        raise ValueError(f"{place}: a message must be one literal; fill it in with .format().")
    if len(arguments) == 1 and isinstance(choice := arguments[0], ast.IfExp):
        yield from (*_texts([choice.body], place), *_texts([choice.orelse], place))
    elif texts := tuple(str(each.value) for each in arguments if isinstance(each, ast.Constant)):
        yield texts


def _translation(message: Message) -> str:
    """Japanese has one form for any number."""
    return message.string if isinstance(message.string, str) else (message.string or [""])[0]


def _places(text: str) -> set[object]:
    """Those of `str.format`, and those of `%` that argparse's own messages have."""
    fields = {field[1:] for field in Formatter().parse(text) if field[1] is not None}
    return {*fields, *re.findall(r"%(?:\(\w+\))?[srd]\b", text, re.ASCII)}


def main() -> int:
    catalogue = updated_catalogue()
    with WRITTEN.open("wb") as file:
        write_po(file, catalogue, width=0, include_lineno=False)
    COMPILED.write_bytes(compiled(catalogue))
    for path, text in plugin_files(catalogue).items():
        path.write_text(text, encoding="utf-8")
    found = list(faults(catalogue))
    print(*found, f"{len(catalogue)} messages, {len(found)} to mend in {WRITTEN}", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
