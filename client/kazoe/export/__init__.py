"""Results as files, in the format that the file's extension names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple

from kazoe.export.replace import replacing
from kazoe.render.answer import Answer
from kazoe.series import series_names
from kazoe_query.errors import KazoeError
from kazoe_query.language import _, translatable
from kazoe_query.parser import parse


class Heading(NamedTuple):
    """The comment above some queries of a file."""

    text: str
    paragraphs: Sequence[str] = ()
    is_title: bool = False
    """Whether it heads the whole file."""


class Document(NamedTuple):
    parts: Iterable[Answer | Heading]
    """To be read once."""
    title: str = ""

    def answers(self) -> Iterator[Answer]:
        return (part for part in self.parts if isinstance(part, Answer))


class Exported(NamedTuple):
    rows: int
    notes: Sequence[str] = ()
    """What the file could not hold."""


_Writer = Callable[[Document, BinaryIO], Exported]


class Format(NamedTuple):
    summary: str
    writer: str
    """Module and function. Some take a second to import, so only the chosen one is."""
    joins_results: bool = True


FORMATS = {
    ".csv": Format(translatable("CSV for Excel"), "records.write_csv_file"),
    ".xlsx": Format(translatable("an Excel workbook"), "workbook.write_workbook"),
    ".jsonl": Format("JSON Lines", "records.write_jsonl_file"),
    ".png": Format(
        translatable("the chart as a picture"), "picture.write_png", joins_results=False
    ),
    ".svg": Format(
        translatable("the chart as a drawing"), "picture.write_svg", joins_results=False
    ),
    ".html": Format(translatable("one page, with charts and sources"), "page.write_page"),
}


def format_of(path: Path) -> Format:
    if found := FORMATS.get(path.suffix.lower()):
        return found
    message = _("The file's extension names the format: one of {extensions}.")
    raise KazoeError(message.format(extensions=", ".join(FORMATS)))


def export(parts: Iterable[Answer | Heading], path: Path, title: str = "") -> Exported:
    """On any failure, an existing file stays as it was."""
    module, function = format_of(path).writer.split(".")
    write: _Writer = getattr(import_module(f"{__name__}.{module}"), function)
    try:
        with replacing(path) as file:
            return write(Document(map(_without_folders, parts), title), file)
    except OSError as error:
        message = _("Cannot write {path}: {reason}.")
        raise KazoeError(message.format(path=path, reason=error.strerror or error)) from error


def _without_folders(part: Answer | Heading) -> Answer | Heading:
    """A file is sent to others, who need not learn where its author keeps a series file."""
    if isinstance(part, Heading):
        return part
    query, notes = part.query, part.notes
    for path in map(Path, series_names(query)):
        if path.suffix and path.parent.name:
            folder = f"{path.parent}/"
            query = parse(query.text.replace(folder, ""), query.today)
            notes = [note.replace(folder, "") for note in notes]
    return part._replace(query=query, notes=notes)
