"""A list of articles with their best passages, and one article with its hits marked."""

from collections.abc import Iterator

from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.lines import LineBlock, around, hanging, head, line, wrapped
from kazoe.render.marks import marked_pieces
from kazoe.render.screen import Screen
from kazoe.render.wording import counted, joined, moment

_WIDEST_PROSE = 100
_WIDEST_PASSAGE = 160
_PIECE = 20_000


def articles(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    for row in answer.rows:
        yield listed(screen, row, screen.number("hit", row))


def listed(screen: Screen, row: Row, number: Text) -> LineBlock:
    """The headline with where it is from, and the passage under it."""
    width = min(screen.width, _WIDEST_PASSAGE)
    about = joined(
        row["source"],
        *row["fields"].values(),
        counted(row["hits"], "hit") if row["hits"] > 1 else "",
    )
    title = line(" ").join(_paragraphs(screen, row, "title"))
    title.stylize_before(styles.STRONG)
    lead = line(number, (f"{moment(row)} ", styles.FAINT))
    # Without numbers, the id is the way to an article.
    article_id = "" if screen.is_interactive else f"  {row['article']}"
    after = head(line("  " if title and about else "", (about, styles.FAINT)), width // 2)
    if not screen.is_interactive:
        block = hanging(lead, line(title, after, (article_id, styles.FAINT)), width)
    else:
        block = [head(line(lead, title, after), screen.width)]
    if row["passage"].strip():
        indent = line(screen.margin, "  ")
        block += hanging(indent, _passage(screen, row, width - indent.cell_len), width)
    return block


def _passage(screen: Screen, row: Row, width: int) -> Text:
    """Two lines around the first hit, or one line of a lead."""
    pieces = [
        screen.marked(text) if is_hit else line(text)
        for text, is_hit in marked_pieces(row, "passage")
    ]
    if len(pieces) == 1:
        return head(pieces[0], width)
    return around(pieces[0], pieces[1], line(*pieces[2:]), 2 * width - 8)


def article(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    for row in answer.rows:
        width = min(screen.width, _WIDEST_PROSE)
        title = _paragraphs(screen, row, "title")
        for each in title:
            each.stylize_before(styles.STRONG)
        about = [
            joined(moment(row), row["source"], row["id"]),
            joined(*(f"{name}: {value}" for name, value in row["fields"].items())),
        ]
        yield [
            *(part for each in title if each for part in wrapped(each, width)),
            *(
                part
                for each in about
                if each
                for part in wrapped(line((each, styles.FAINT)), width)
            ),
            *(screen.paragraph(row["url"], styles.FAINT) if row["url"] else []),
            line(),
        ]
        for paragraph in _paragraphs(screen, row, "body"):
            # In pieces, so that the first screen of an endless paragraph comes at once.
            for piece in paragraph.divide(range(_PIECE, len(paragraph), _PIECE)):
                yield from ([each] for each in wrapped(piece, width))


def _paragraphs(screen: Screen, row: Row, field: str) -> list[Text]:
    paragraphs = [line()]
    for piece, is_hit in marked_pieces(row, field):
        for index, part in enumerate(piece.split("\n")):
            if index:
                paragraphs.append(line())
            paragraphs[-1].append_text(screen.marked(part) if is_hit and part else line(part))
    return paragraphs
