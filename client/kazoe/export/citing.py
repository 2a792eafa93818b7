"""Where a chart comes from, as a title and a line of sources."""

from collections import Counter
from collections.abc import Sequence

from kazoe import Row
from kazoe.conversation.rewriting import under
from kazoe.render.answer import Answer
from kazoe.render.wording import counted, joined, listing, period_in_words
from kazoe_query.language import _, ngettext
from kazoe_query.rewriting import argument_as_typed

_NAMED_OUTLETS = 4


def default_title(answer: Answer) -> str:
    subject = argument_as_typed(answer.query)
    if answer.kind in ("points", "figures"):
        return answer.query.argument
    if answer.kind in ("count", "counts"):
        terms = listing(answer.meta.get("terms") or [subject])
        return (
            _("Mentions of {terms}").format(terms=terms) if terms else _("The number of articles")
        )
    if answer.kind == "related":
        return _("The words that go with {term}").format(term=subject)
    if answer.kind == "keywords":
        return joined(_("The typical words"), subject)
    if answer.kind == "brief":
        return _("What is new")
    if answer.kind == "topics":
        return joined(_("The main stories"), subject)
    if answer.kind == "articles":
        return joined(_("The articles"), subject)
    is_named = subject and answer.query.command not in ("topic show", "show")
    return subject if is_named else answer.query.text


def sources_line(answer: Answer, cited: Sequence[Row]) -> str:
    """The outlets of the `cited` articles; if there are none, of all that the query looked at."""
    if answer.corpus is None:
        return ""
    status = answer.corpus.info["corpus"]
    if cited:
        outlets = Counter(article["source"] for article in cited)
        days = [article["date"] for article in cited if article["date"]]
        first, last = min(days, default=None), max(days, default=None)
    else:
        rows = answer.corpus.query(under("count", "", answer.query, "by:source"))
        outlets = Counter({row["source"]: row["articles"] for row in rows})
        options = answer.query.options
        first = max(filter(None, [options.since, status["first"]]), default=None)
        last = min(filter(None, [options.until, status["last"]]), default=None)
    sources = joined(
        _outlets(outlets), counted(outlets.total(), "article"), period_in_words(first, last)
    )
    return joined(
        _("Source: {sources}").format(sources=sources),
        _("demo corpus, not real news") if status["demo"] else "",
    )


def query_line(answer: Answer) -> str:
    return f"kazoe: {answer.query.text}"


def _outlets(articles: Counter[str]) -> str:
    names = [name for name, _count in articles.most_common() if name]
    others = len(names) - _NAMED_OUTLETS
    if others <= 0:
        return listing(names)
    text = ngettext("{outlets} and {count:,} other", "{outlets} and {count:,} others", others)
    return text.format(outlets=listing(names[:_NAMED_OUTLETS]), count=others)
