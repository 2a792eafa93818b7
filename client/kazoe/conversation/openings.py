"""The one plain sentence that opens an answer. It comes from the answer's rows."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import chain, islice
from typing import Any

from kazoe import Row
from kazoe.conversation.rewriting import total_of
from kazoe.render.answer import Answer, grouped
from kazoe.render.crosstab import Counts, percent
from kazoe.render.series import place_of
from kazoe.render.wording import (
    amount,
    change_sentence,
    counted,
    listing,
    period_in_words,
    range_name,
    total_sentence,
)
from kazoe_query.language import _
from kazoe_query.rewriting import argument_as_typed

_NAMED = 3
"""How many rows a sentence names at most."""


def opened(answer: Answer) -> tuple[str, Answer]:
    """The sentence, empty if there is none, and the answer with its rows still unread."""
    if answer.kind not in _SENTENCES:
        return "", answer
    rows = iter(answer.rows)
    # The lists that may run to millions are counted by the server instead.
    first = list(islice(rows, 1 if answer.kind in ("hits", "articles") else None))
    sentence = _SENTENCES[answer.kind](first, answer) if first else ""
    return sentence, answer._replace(rows=chain(first, rows))


def _hits(rows: list[Row], answer: Answer) -> str:
    if answer.corpus is None:
        return ""
    return total_sentence(next(answer.corpus.query(total_of(answer.query))))


def _articles(rows: list[Row], answer: Answer) -> str:
    if answer.corpus is None:
        return ""
    total = next(answer.corpus.query(total_of(answer.query)))["articles"]
    order, day = answer.query.options.sort or "date", rows[0]["date"]
    if not day or order == "relevance":
        return total_sentence({"articles": total})
    if order == "oldest":
        sentence = _("Found {articles}; the first is from {date}.")
    else:
        sentence = _("Found {articles}; the latest is from {date}.")
    return sentence.format(articles=counted(total, "article"), date=period_in_words(day))


def _counts(rows: list[Row], answer: Answer) -> str:
    counts = Counts.of(answer._replace(rows=rows))
    top = max(rows, key=lambda row: row[counts.measure])
    if not top[counts.measure]:
        return total_sentence({"hits": 0})
    if counts.measure == "share":
        sentence = _("The highest share is that of {label}: {share} of articles.")
        return sentence.format(label=counts.name_in_words(top), share=percent(top["share"]))
    noun = "hit" if counts.measure == "hits" else "article"
    densest = max(rows, key=lambda row: row["share"])
    if _may_be_cut(rows, answer):
        sentence = _("These rows have {total}; the most are in {label}, with {most}.")
    elif noun == "hit" and not counts.period_key and densest["share"] > top["share"]:
        # The largest outlet or region has the most of nearly everything.
        sentence = _(
            "Found {total}; the most are in {label}, with {most}, "
            "and the highest share is in {other}, at {share}."
        )
    else:
        sentence = _("Found {total}; the most are in {label}, with {most}.")
    return sentence.format(
        total=counted(sum(row[counts.measure] for row in rows), noun),
        label=counts.name_in_words(top),
        most=counted(top[counts.measure], noun),
        other=counts.name_in_words(densest),
        share=percent(densest["share"]),
    )


def _numbers(rows: list[Row], answer: Answer) -> str:
    total, top = sum(row["count"] for row in rows), max(rows, key=lambda row: row["count"])
    return _("Of {values}, {share} lie in {range}.").format(
        values=counted(total, "value"), share=percent(top["count"] / total), range=range_name(top)
    )


def _usage(rows: list[Row], answer: Answer) -> str:
    top = max(rows, key=lambda row: row["count"])
    sentence = _("The commonest of these phrases is {phrase}, with {hits}.")
    return sentence.format(phrase=top["text"], hits=counted(top["count"], "hit"))


def _synonyms(rows: list[Row], answer: Answer) -> str:
    if not (rows := [row for row in rows if not row.get("opposite")]):
        return ""
    sentence = _("The words used most like {term} are {terms}.")
    return sentence.format(term=argument_as_typed(answer.query), terms=_first(rows, "term"))


def _keywords(rows: list[Row], answer: Answer) -> str:
    return _("Typical of these {articles}, against {others:,} others: {terms}.").format(
        articles=counted(answer.meta["articles"], "article"),
        others=answer.meta["compared"],
        terms=_first(rows, "term"),
    )


def _related(rows: list[Row], answer: Answer) -> str:
    return _("In {articles}, {term} goes most closely with {terms}.").format(
        articles=counted(answer.meta["articles"], "article"),
        term=argument_as_typed(answer.query),
        terms=_first(rows, "term"),
    )


def _topics(rows: list[Row], answer: Answer) -> str:
    top = max(rows, key=lambda row: row["size"])
    return _("The largest of these stories is {story}, with {articles} in {period}.").format(
        story=story_name(top),
        articles=counted(top["size"], "article"),
        period=period_in_words(top["start"], top["end"]),
    )


def _timeline(rows: list[Row], answer: Answer) -> str:
    if _may_be_cut(rows, answer):
        return ""
    start, end = min(row["start"] for row in rows), max(row["end"] for row in rows)
    if start == end:
        sentence = _("The story has {articles}, all of {start}.")
    else:
        sentence = _("The story ran from {start} to {end}, in {articles}.")
    articles = counted(sum(len(row["articles"]) for row in rows), "article")
    return sentence.format(
        start=period_in_words(start), end=period_in_words(end), articles=articles
    )


def _relations(rows: list[Row], answer: Answer) -> str:
    sentence = _("The story that moves most with {series} is {story}: r = {r:+.2f}, p = {p:.3f}.")
    top = rows[0]
    return sentence.format(
        series=answer.query.argument, story=story_name(top), r=top["correlation"], p=top["p"]
    )


def _predictions(rows: list[Row], answer: Answer) -> str:
    return _("A rise of {series} is likeliest after “{title}”, at {probability}.").format(
        series=answer.query.argument,
        title=rows[0]["title"],
        probability=percent(rows[0]["probability"]),
    )


def _statistics(rows: list[Row], answer: Answer) -> str:
    most_reported = sorted(rows, key=lambda row: -row["articles"])
    sentence = _("The most reported statistics are {names}.")
    return sentence.format(names=_first(most_reported, "name"))


def _points(rows: list[Row], answer: Answer) -> str:
    """Of the first name's fullest line, since two lines' values cannot be subtracted."""
    if 1 < len(rows) == len(grouped(rows, "series")):  # no line has a change to tell of
        return _figures(rows, answer)
    names = [name for name in grouped(rows, "name") if answer.query.argument.startswith(name)]
    named = [row for row in rows if row["name"] == (names or [rows[0]["name"]])[0]]
    [(fullest, _count)] = Counter((row["series"], row["unit"]) for row in named).most_common(1)
    points = [row for row in named if (row["series"], row["unit"]) == fullest]
    points.sort(key=place_of)
    # Under limit:, the point before the latest need not be among the rows.
    has_previous = len(points) > 1 and not _may_be_cut(rows, answer)
    return change_sentence(points[-1], points[-2] if has_previous else None)


def _figures(rows: list[Row], answer: Answer) -> str:
    comparable = (row for row in rows if row["unit"] == rows[0]["unit"])
    if answer.query.options.sort == "value":
        top = min(comparable, key=lambda row: row["value"])
        sentence = _("Of these {values}, the smallest is {value} ({series}, {period}).")
    else:
        top = max(comparable, key=lambda row: row["value"])
        sentence = _("Of these {values}, the largest is {value} ({series}, {period}).")
    return sentence.format(
        values=counted(len(rows), "value"),
        value=amount(top),
        series=top["series"],
        period=period_in_words(top["start"], top["end"]),
    )


def _brief(rows: list[Row], answer: Answer) -> str:
    days = period_in_words(answer.meta["since"], answer.meta["until"])
    stories = (row for row in rows if row["section"] in ("new", "continuing"))
    top = max(stories, key=lambda row: row["added"], default=None)
    if top is None or top["added"] == 1:
        return _("These are the main items for {period}.").format(period=days)
    return _("The main story of {period} is “{headline}”, with {articles}.").format(
        period=days,
        headline=top["headline"] or story_name(top),
        articles=counted(top["added"], "article"),
    )


def _status(rows: list[Row], answer: Answer) -> str:
    return corpus_sentence(rows[0])


def corpus_sentence(status: Mapping[str, Any]) -> str:
    articles = counted(status["articles"], "article")
    if not status["first"]:
        return _("The corpus holds {articles}.").format(articles=articles)
    sentence = _("The corpus holds {articles}, from {first} to {last}.")
    first, last = period_in_words(status["first"]), period_in_words(status["last"])
    return sentence.format(articles=articles, first=first, last=last)


def story_name(topic: Row) -> str:
    return "・".join(topic["labels"][:_NAMED])


def _may_be_cut(rows: list[Row], answer: Answer) -> bool:
    return len(rows) == answer.query.options.limit


def _first(rows: list[Row], field: str) -> str:
    return listing(row[field] for row in rows[:_NAMED])


_SENTENCES: dict[str, Callable[[list[Row], Answer], str]] = {
    "hits": _hits,
    "articles": _articles,
    "counts": _counts,
    "numbers": _numbers,
    "usage": _usage,
    "synonyms": _synonyms,
    "keywords": _keywords,
    "related": _related,
    "topics": _topics,
    "timeline": _timeline,
    "relations": _relations,
    "predictions": _predictions,
    "statistics": _statistics,
    "points": _points,
    "figures": _figures,
    "brief": _brief,
    "status": _status,
}
