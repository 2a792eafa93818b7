"""The rows of an answer as HTML: articles, hits, the brief, and a table for all else."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby

from kazoe import Row
from kazoe.export.flat import DAY_FIELDS
from kazoe.export.markup import Html, citation, element, fragment, linked
from kazoe.render.answer import Answer
from kazoe.render.brief import brief_sections, figure_sentence, quiet_watches, story_size
from kazoe.render.crosstab import percent
from kazoe.render.headings import heading
from kazoe.render.marks import marked_pieces, within_sentence
from kazoe.render.wording import counted, described, figure, joined, listing, period, total_sentence

_HIDDEN = ("query", "mark", "marks", "example", "continuation")
"""Fields that serve programs alone."""
_EXACT = ("value", "low", "high", "commonest")


def listing_of(answer: Answer) -> Html:
    return _LISTINGS.get(answer.kind, table)(answer)


def table(answer: Answer) -> Html:
    rows = list(answer.rows)
    fields = [field for field in rows[0] if field not in _HIDDEN]
    tags = {field: ".day" if field in (*DAY_FIELDS, "period") else "" for field in fields}
    tags |= {field: ".number" for field in fields if isinstance(rows[0][field], int | float)}
    header = element("tr", *(element(f"th{tags[field]}", heading(field)) for field in fields))
    body = (
        element("tr", *(element(f"td{tags[field]}", _cell(row, field)) for field in fields))
        for row in rows
    )
    return element(
        "div.scrolls", element("table", element("thead", header), element("tbody", *body))
    )


def _cell(row: Row, field: str) -> str:
    value = row.get(field)
    if isinstance(value, int | float) and field in ("share", "probability", *_EXACT):
        return figure(value) if field in _EXACT else percent(value)
    return described(value)


def _total(answer: Answer) -> Html:
    return fragment(element("p.opening", total_sentence(row)) for row in answer.rows)


def _articles(answer: Answer) -> Html:
    return element("ul", *map(_listed_article, answer.rows))


def _listed_article(row: Row) -> Html:
    passage = _marked(row, "passage")
    return _item(row, element("p", *passage), listing(row["fields"].values()))


def _item(article: Row, text: Html, about: str = "") -> Html:
    """A headline, some text, and where it is from."""
    headline = element("b", linked(article["title"], article["url"]))
    return element(
        "li",
        headline,
        text,
        element("small", citation(article | {"title": ""}), about and f" · {about}"),
    )


def _hits(answer: Answer) -> Html:
    def context(row: Row) -> Html:
        left, right = within_sentence(row)
        return element("p", left, element("mark", row["match"]), right)

    look_up = cache(answer.article)
    articles = groupby(answer.rows, lambda row: row["article"])
    return element(
        "ul", *(_item(look_up(name), fragment(map(context, hits))) for name, hits in articles)
    )


def _article(answer: Answer) -> Html:
    def whole(row: Row) -> Html:
        about = listing(f"{name}: {value}" for name, value in row["fields"].items())
        return _item(row, element("p", *_marked(row, "body")), about)

    return element("ul", *map(whole, answer.rows))


def _marked(row: Row, field: str) -> Iterable[Html]:
    for text, is_hit in marked_pieces(row, field):
        first, *rest = text.split("\n")
        lines = [first, *(part for line in rest for part in (element("br"), line))]
        yield element("mark", *lines) if is_hit else fragment(lines)


def _brief(answer: Answer) -> Html:
    def item(row: Row) -> Html:
        if row["section"] == "watch":
            return _listed_article(row)
        article = answer.article(row["article"])
        if row["section"] == "figure":
            source = element("small", citation(article))
            return element(
                "li", element("b", figure_sentence(row)), element("p", row["sentence"]), source
            )
        return _item(article, element("p", joined(story_size(row), listing(row["labels"]))))

    parts = []
    for title, rows, rest in brief_sections(answer):
        parts += [element("h4", title), element("ul", *map(item, rows))]
        if rest:
            parts.append(element("p", element("small", rest)))
    quiet = quiet_watches(answer)
    return fragment([*parts, element("p", quiet) if quiet else ""])


def _topics(answer: Answer) -> Html:
    def item(row: Row) -> Html:
        about = joined(period(row["start"], row["end"]), counted(row["size"], "article"))
        labels = element("b", listing(row["labels"]))
        return element("li", labels, element("p", joined(about, row.get("headline"))))

    return element("ul", *map(item, answer.rows))


def _status(answer: Answer) -> Html:
    rows = (
        element("tr", element("th", heading(name)), element("td", described(value)))
        for row in answer.rows
        for name, value in row.items()
    )
    return element("table", *rows)


_LISTINGS: dict[str, Callable[[Answer], Html]] = {
    "count": _total,
    "articles": _articles,
    "hits": _hits,
    "article": _article,
    "brief": _brief,
    "topics": _topics,
    "status": _status,
}
