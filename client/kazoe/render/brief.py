"""The brief: new stories, running ones, new figures and what is watched."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.articles import listed
from kazoe.render.lines import LineBlock, hanging, head, line
from kazoe.render.screen import Screen
from kazoe.render.wording import change_sentence, counted, joined, listing, period_in_words
from kazoe_query.language import _


class BriefSection(NamedTuple):
    title: str
    rows: list[Row]
    rest: str
    """How many it has beyond these rows, in words; empty if none."""


def brief(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    for title, rows, rest in brief_sections(answer):
        for place, row in enumerate(rows, 1):
            above = screen.paragraph(title, styles.LABELS) if place == 1 else []
            is_last = rest and place == len(rows)
            below = [line(screen.margin, "  ", (rest, styles.FAINT))] if is_last else []
            yield [*above, *_item(screen, row), *below]
    if note := quiet_watches(answer):
        yield screen.paragraph(note, styles.FAINT)


def brief_sections(answer: Answer) -> Iterator[BriefSection]:
    for title, group in groupby(answer.rows, _title):
        rows = list(group)
        yield BriefSection(title, rows, _rest(rows, answer.meta.get("totals", {})))


def _rest(rows: list[Row], totals: Mapping[str, int | None]) -> str:
    section = rows[0]["section"]
    total = rows[0]["articles"] if section == "watch" else totals.get(section, len(rows))
    if total is None:
        return _("… and more")
    more = total - len(rows)
    return _("… and {more:,} more, {total:,} in all").format(more=more, total=total) if more else ""


def _title(row: Row) -> str:
    if row["section"] == "watch":
        articles = counted(row["articles"], "article")
        return _("Watching {pattern}: {articles}").format(pattern=row["pattern"], articles=articles)
    titles = {
        "new": _("New stories"),
        "continuing": _("Running stories"),
        "figure": _("New figures"),
    }
    return titles[row["section"]]


def quiet_watches(answer: Answer) -> str:
    quiet = [each["pattern"] for each in answer.meta.get("watches", []) if not each["articles"]]
    return _("Nothing new on {patterns}.").format(patterns=listing(quiet)) if quiet else ""


def story_size(row: Row) -> str:
    if row["section"] == "new":
        return counted(row["size"], "article")
    return _("{added:,} more, {articles} since {start}").format(
        added=row["added"],
        articles=counted(row["size"], "article"),
        start=period_in_words(row["start"]),
    )


def figure_sentence(row: Row) -> str:
    if row["previous"] is None:
        return change_sentence(row, None)
    earlier = {"value": row["previous"], "start": row["previous_start"], "end": row["previous_end"]}
    return change_sentence(row, row | earlier)


def _item(screen: Screen, row: Row) -> LineBlock:
    if row["section"] == "watch":
        return listed(screen, row, screen.number("hit", row))
    if row["section"] == "figure":
        number, main, about = screen.number("point", row), figure_sentence(row), row["sentence"]
    else:
        labels = listing(row["labels"])
        number, main = screen.number("topic", row), row["headline"] or labels
        topic_id = "" if screen.is_interactive else row["topic"]
        about = joined(story_size(row), topic_id, labels if row["headline"] else "")
    under = line(screen.margin, "  ", (about, styles.FAINT))
    return [*hanging(number, line(main), screen.width), head(under, screen.width)]
