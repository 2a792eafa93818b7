"""Answers as one HTML page that can be sent, and one answer as a notebook shows it.

Neither has a script or loads anything. The page holds the letters that it uses.
"""

import base64
from collections.abc import Iterator
from importlib.resources import files
from io import BytesIO
from itertools import count
from typing import BinaryIO, NamedTuple

from fontTools import subset

from kazoe.export import Document, Exported, Heading
from kazoe.export.charts.fonts import FONT_FILE
from kazoe.export.citing import default_title
from kazoe.export.markup import Html, element, fragment
from kazoe.export.sections import section
from kazoe.render.answer import Answer
from kazoe.render.wording import period_in_words
from kazoe_query.language import _
from kazoe_query.time.japan import today_in_japan

NOTEBOOK_ROWS = 10
_FEW_HEADINGS = 2
_POLICY = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'"


class _Chapter(NamedTuple):
    heading: Heading | None
    sections: list[tuple[str, Html]]
    """Each with its own title."""


def write_page(document: Document, file: BinaryIO) -> Exported:
    chapters, anchors, rows, notes = [_Chapter(None, [])], count(1), 0, list[str]()
    title = document.title
    for part in document.parts:
        if isinstance(part, Heading):
            chapters.append(_Chapter(part, []))
            title = title or (part.text if part.is_title else "")
        else:
            made = section(part, anchors)
            chapters[-1].sections.append((default_title(part), made.html))
            rows, notes = rows + made.rows, notes + made.notes
    if len(chapters) == 1 and len(chapters[0].sections) == 1:
        [(own_title, content)] = chapters[0].sections
        title = title or own_title
    else:
        content = fragment(_chapters(chapters))
    file.write(_page(title or _("Report"), content).encode())
    return Exported(rows, list(dict.fromkeys(notes)))


def _chapters(chapters: list[_Chapter]) -> Iterator[Html]:
    """On a phone a morning's page is many screens long, so links lead to its headings."""
    links = [
        element("a", heading.text, href=f"#part{number}")
        for number, (heading, _sections) in enumerate(chapters)
        if heading and not heading.is_title
    ]
    for heading, _sections in chapters:
        if heading and heading.is_title:
            yield from (element("p", text) for text in heading.paragraphs)
    if len(links) > _FEW_HEADINGS:
        yield element("nav", *links)
    for number, chapter in enumerate(chapters):
        yield from _chapter(chapter, f"part{number}")


def _chapter(chapter: _Chapter, anchor: str) -> Iterator[Html]:
    """An answer gets a title of its own unless it is the only one under a heading."""
    heading, sections = chapter
    is_headed = heading is not None and not heading.is_title
    if heading and is_headed:
        yield element("h2", heading.text, id=anchor)
        yield from (element("p", text) for text in heading.paragraphs)
    for title, content in sections:
        if not is_headed or len(sections) > 1:
            yield element("h3" if is_headed else "h2", title)
        yield content


def notebook_html(answer: Answer) -> str:
    made = section(answer, count(1), NOTEBOOK_ROWS)
    return element("div.kazoe", element("style", _style()), made.html, lang="ja")


def _page(title: str, content: Html) -> str:
    made = _("Made with kazoe on {date}.").format(date=period_in_words(str(today_in_japan())))
    # The articles are Japanese whatever the messages' language, and must get Japanese kanji forms.
    body = element("body.kazoe", element("h1", title), content, element("footer", made))
    source = f"data:font/woff;base64,{_font_for(body)}"
    font = f"@font-face {{ font-family: embedded; src: url({source}); }}\n"
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", content=_POLICY, **{"http-equiv": "Content-Security-Policy"}),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", title),
        element("style", Html(font), _style()),
    )
    return f"<!doctype html>\n{element('html', head, body, lang='ja')}\n"


def _style() -> Html:
    return Html(files(__package__).joinpath("page.css").read_text(encoding="utf-8"))


def _font_for(text: str) -> str:
    options, reduced = subset.Options(flavor="woff", hinting=False, layout_features=[]), BytesIO()
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(set(text)))
    with subset.load_font(FONT_FILE, options, dontLoadGlyphNames=True) as font:
        subsetter.subset(font)
        subset.save_font(font, reduced, options)
    return base64.b64encode(reduced.getvalue()).decode()
