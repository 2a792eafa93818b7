"""A list of words: one a line, or the first column of a table such as a MeCab user dictionary."""

from pathlib import Path

from kazoe_query.errors import KazoeError
from kazoe_server.readers.records import Problem, Unreadable
from kazoe_server.readers.rows import sheets
from kazoe_server.readers.source import Source


def read_word_list(path: Path) -> list[str]:
    words = []
    with path.open("rb") as file:
        try:
            source = Source(str(path), file)
            for _sheet, rows in sheets(source, merit=lambda top: (sum(map(len, top)), 0)):
                for place, row in rows:
                    if isinstance(row, Unreadable):
                        raise Unreadable(str(row), place)
                    words.append(str(row[0]))
        except Unreadable as error:
            raise KazoeError(f"{Problem(str(path), error.place, str(error), True)}.") from error
    # A comment, Excel's note of the separator, or the fence around pasted text.
    return [word for word in words if word and not word.startswith(("#", "sep=", "```"))]
