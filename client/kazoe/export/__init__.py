"""Results as files, in the format that the file's extension names."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple

from kazoe.export.replace import replacing
from kazoe.render.answer import Answer
from kazoe_query.errors import KazoeError

_Writer = Callable[[Iterable[Answer], BinaryIO], int]


class Format(NamedTuple):
    summary: str
    writer: str
    """Module and function. Some take a second to import, so only the chosen one is."""
    joins_results: bool = False


FORMATS = {
    ".csv": Format("CSV for Excel", "records.write_csv_file", joins_results=True),
    ".xlsx": Format("an Excel workbook", "workbook.write_workbook", joins_results=True),
    ".jsonl": Format("JSON Lines", "records.write_jsonl_file", joins_results=True),
    ".png": Format("the chart as a picture", "picture.write_png"),
    ".svg": Format("the chart as a drawing", "picture.write_svg"),
    ".html": Format("the chart with its sources, as one page", "page.write_page"),
}


def format_of(path: Path) -> Format:
    if found := FORMATS.get(path.suffix.lower()):
        return found
    raise KazoeError(f"The file's extension names the format: one of {', '.join(FORMATS)}.")


def export(answers: Iterable[Answer], path: Path) -> int:
    """Returns the number of rows. On any failure, an existing file stays as it was."""
    module, function = format_of(path).writer.split(".")
    write: _Writer = getattr(import_module(f"{__name__}.{module}"), function)
    try:
        with replacing(path) as file:
            return write(answers, file)
    except OSError as error:
        raise KazoeError(f"Cannot write {path}: {error.strerror or error}.") from error
