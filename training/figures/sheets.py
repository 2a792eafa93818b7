"""Sheets for labelling, and their answers as labels. GUIDE.md says how to answer one."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from training.figures.corpora import read_corpus, whole_text
from training.figures.labels import LABELS

from kazoe_query.fold import fold_characters
from kazoe_server.figures.reading.model import ReadingModel
from kazoe_server.figures.reading.passages import Sentence, read_passages
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.figures.record import PARTS
from kazoe_server.store.article import Article
from kazoe_server.text.morphology import morphology

_MOST_PASSAGES = 3
_PARTS = {part[0].upper(): part for part in PARTS}
_KINDS = {"C": "change", "F": "forecast", "T": "target", "H": "threshold"}

Span = tuple[int, int]


def doubt(article: Article, model: ReadingModel) -> float:
    """How much the reader could learn from an article: its levels, weighted by how unsure it is."""
    figures = islice(read_figures(0, article, morphology(), model), 12)
    return sum(
        one.level_probability
        * (2 - one.confidence - max((max(row[:-1]) for row in one.terms.values()), default=0))
        for one in figures
    )


def write_sheet(articles: Iterable[Article], path: Path) -> None:
    """Beside the sheet goes its key, which says where each tag stands."""
    pages, key = [], []
    for number, article in enumerate(articles, 1):
        text, tags = _page(article)
        pages.append(f"@{number} {article.date}\n{text}\n")
        key.append({"corpus": article.source, "id": article.id, "tags": tags})
    path.write_text("\n".join(pages), encoding="utf-8")
    path.with_suffix(".json").write_text(json.dumps(key), encoding="utf-8")


def _page(article: Article) -> tuple[str, list[Span]]:
    sentences: dict[int, Sentence] = {}
    for passage in islice(read_passages(article, morphology(), lambda *_: 1.0), _MOST_PASSAGES):
        for one in passage.sentences:
            if not one.is_context or one.number not in sentences:
                sentences[one.number] = one
    text, page, tags = whole_text(article), "", []
    for number, sentence in sorted(sentences.items()):
        at, end = sentence.original_span(0, len(sentence.text))
        page += "\n" * sentence.opens_paragraph + "…" * (number > 0 and number - 1 not in sentences)
        for quantity in () if sentence.is_context else sentence.quantities:
            tags.append(sentence.original_span(quantity.start, quantity.end))
            page += f"{text[at : tags[-1][0]]}⟦{len(tags)}⟧"
            at = tags[-1][0]
        page += text[at:end]
    return page.strip(), tags


def add_answers(sheet: Path, answers: Path, corpora: Path, labels: Path = LABELS) -> None:
    """Append to the label files. Words become the offsets of their first occurrence."""
    key = json.loads(sheet.with_suffix(".json").read_text(encoding="utf-8"))
    previous: dict[str, str] = {}
    for block in re.split("^@", answers.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        heading, *lines = block.strip().split("\n")
        page = key[int(heading.split()[0]) - 1]
        article = read_corpus(corpora, page["corpus"])[page["id"]]
        row = _read_answer(lines, article, dict(enumerate(page["tags"], 1)), previous)
        with (labels / f"{page['corpus']}.jsonl").open("a", encoding="utf-8") as file:
            print(json.dumps(row, ensure_ascii=False, separators=(",", ":")), file=file)


def _read_answer(
    lines: list[str], article: Article, tags: dict[int, Span], previous: dict[str, str]
) -> dict[str, Any]:
    """Tags are taken out of `tags` as they are labelled. `previous` holds what `^` repeats."""
    statistics, others = [], defaultdict(list)
    for line in lines:
        statistic: dict[str, Any] = {}
        levels = []
        for cell in filter(None, map(str.strip, line.split("|"))):
            letter, _space, value = cell.partition(" ")
            if letter in _KINDS:
                others[_KINDS[letter]] += [tags.pop(int(tag)) for tag in value.split()]
            elif letter.isalpha():
                value = previous[letter] = value.replace("^", previous.get(letter, ""))
                statistic |= _read_cell(letter, value, article)
            else:
                levels += _read_levels(cell, article, tags, previous)
        if levels:
            statistics.append({"names": []} | statistic | {"levels": levels})
    return {"article": article.id, "statistics": statistics, **others, "other": list(tags.values())}


def _read_cell(letter: str, value: str, article: Article) -> dict[str, Any]:
    if letter == "Q":
        return {"names": [name.strip() for name in value.split(",")]}
    if letter == "B":
        return {"basis": value.replace(",", " ").split()}
    text = fold_characters(whole_text(article))
    starts = {word: text.find(word) for word in fold_characters(value).split()}
    if missing := [word for word, start in starts.items() if start < 0]:
        raise ValueError(f"{article.id} does not have the words {missing}")
    return {_PARTS[letter]: [(start, start + len(word)) for word, start in starts.items()]}


def _read_levels(
    cell: str, article: Article, tags: dict[int, Span], previous: dict[str, str]
) -> Iterator[list[Any]]:
    for group in cell.split():
        numbers, _sign, period = group.partition("=")
        period = previous["="] = previous["="] if period == "^" else period
        for number in map(int, numbers.split(",")):
            yield [
                *tags.pop(abs(number)),
                period.replace("d", str(article.date)),
                *["-"] * (number < 0),
            ]
