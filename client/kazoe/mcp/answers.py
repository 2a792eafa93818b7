"""A result cut to what an assistant needs: a few rows, and the articles that they rest on."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from kazoe import Corpus, KazoeError, Row
from kazoe.conversation.rewriting import under
from kazoe.export.flat import CITATION
from kazoe_query.lexer import quote
from kazoe_query.parser import parse
from kazoe_query.rewriting import argument_as_typed
from kazoe_query.syntax import Query

MOST_CHARACTERS = 4000
"""Of an answer's rows and citations, and of a page of an article."""
LONGEST_TEXT = 300
MOST_LISTED = 3
"""Of a list within a row, such as the articles of a story's phase, and of a count's examples."""

_FOR_A_SCREEN = ("marks", "mark", "offset", "field", "cluster", "continuation")


def short_answer(corpus: Corpus, text: str, skip: int = 0) -> dict[str, Any]:
    # No files go along: a query must not make this process read one.
    with corpus.query(text, files={}) as rows:
        answer: dict[str, Any] = {"query": rows.meta.get("query", text), "notes": rows.notes}
        answer["other_readings"] = rows.meta.get("alternatives")
        kept: list[Row] = []
        cited: dict[str, Row] = {}
        for row in islice(rows, skip, None):
            if kept and len(str((kept, cited))) > MOST_CHARACTERS:
                answer["next"] = skip + len(kept)
                break
            kept.append(_shortened(row))
            cited |= _citations(corpus, row, cited)
    if not cited and kept and not skip:
        for example in _examples(corpus, parse(answer["query"])):
            cited |= _citations(corpus, example, cited)
    return _without_blanks(answer | {"articles": cited}) | {"rows": kept}


def article_page(corpus: Corpus, article: str, skip: int) -> dict[str, Any]:
    with corpus.query(f"show {quote(article)}", files={}) as rows:
        if (row := next(rows, None)) is None:
            raise KazoeError(" ".join(rows.notes))
    end = skip + MOST_CHARACTERS
    page = {name: row[name] for name in ("id", *CITATION, "time", "fields")}
    page |= {"text": row["body"][skip:end], "next": end if end < len(row["body"]) else None}
    return _without_blanks(page)


def _shortened(row: Row) -> Row:
    """What is in an article's citation is not repeated in each of its rows."""
    left_out = (*_FOR_A_SCREEN, *(CITATION if "article" in row else ()))
    short = {name: _cut(value) for name, value in row.items() if name not in left_out}
    if isinstance(members := row.get("articles"), list):
        short |= {
            "articles": [member["id"] for member in members[:MOST_LISTED]],
            "size": len(members),
        }
    return _without_blanks(short)


def _cut(value: object) -> object:
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        return value[:LONGEST_TEXT] + "…"
    if isinstance(value, dict):
        return {name: _cut(each) for name, each in value.items()}
    return value[:MOST_LISTED] if isinstance(value, list) else value


def _citations(corpus: Corpus, row: Row, known: dict[str, Row]) -> dict[str, Row]:
    members = row["articles"][:MOST_LISTED] if isinstance(row.get("articles"), list) else []
    citations = {}
    for article in filter(None, [row.get("article"), *(member["id"] for member in members)]):
        if article not in known:
            has_all = article == row.get("article") and all(name in row for name in CITATION)
            shown = row if has_all else next(corpus.query(f"show {quote(article)}", files={}), {})
            citations[article] = _without_blanks({name: _cut(shown.get(name)) for name in CITATION})
    return citations


def _examples(corpus: Corpus, query: Query) -> Iterator[Row]:
    """A count or a list of words names no article, so the newest that it covers stand for it."""
    if query.command not in ("count", "numbers", "usage", "synonyms", "keywords", "related"):
        return
    patterns = [each.name for each in query.patterns] or [argument_as_typed(query)]
    limit = max(MOST_LISTED // len(patterns), 1)
    for pattern in patterns[:MOST_LISTED]:
        yield from corpus.query(under("articles", pattern, query, f"limit:{limit}"), files={})


def _without_blanks(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}
