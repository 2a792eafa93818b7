"""Words to phrases, and which phrase labels which figure.

This stands in for the paper's dependency parser: in a report's sentence a figure belongs to the
last marked noun phrase of its own clause, or to its counterpart in a list.
"""

import re
from collections.abc import Sequence

from kazoe_server.graphs.document import Figure, Phrase, Sentence
from kazoe_server.graphs.terms import CLASSES, content_runs, run_terms
from kazoe_server.text.morphology import Word

_PARTICLES = re.compile(
    r"[」』)]?(?:について|として|では|には|でも|から|より|[はがものでをにとへや])?[、(:=・]?"
)
_MARKED = re.compile("[」』)]?(?:では|には|でも|[はがもで:(]|、$|の$)")
_LISTED = re.compile("[」』)]?(?:[とや]、?|[、・])")
_COMPARING = re.compile("[比差増減高安]$|ポイント|^(?:過去|最[多少高低]|うち|一方|前|初)")


def find_phrases(sentence: Sentence, text: str) -> list[Phrase]:
    """`text` is the sentence's own."""
    base = sentence.start
    spans = [(time.start, time.end) for time in sentence.times]
    spans += [(figure.quantity.lead, figure.quantity.end) for figure in sentence.figures]
    spans += [(q.start, q.end) for q in sentence.quantities if _stands_alone(text, q.end - base)]
    skipped = {at - base for start, end in spans for at in range(start, end)}
    phrases = []
    for run in content_runs(sentence.words, skipped):
        words = sentence.words[run]
        start, end = words[0].start, words[-1].end
        particles = _PARTICLES.match(text, end)
        phrases.append(
            Phrase(
                sentence,
                base + start,
                base + end,
                text[start:end],
                run_terms(text, words),
                _kind(words),
                run,
                before=text[start - 1 : start],
                after=(particles and particles[0]) or "",
            )
        )
    return phrases


def _stands_alone(text: str, end: int) -> bool:
    """The 30種 of ダウ工業株30種平均 is a part of a name, the 81円 of 81円安 is not."""
    return not re.match("[一-龥ァ-ヶ]{2}", text[end : end + 2])


def _kind(words: Sequence[Word]) -> str:
    last = words[-1]
    if last.pos1 == "動詞":
        return "verb"
    if any(word.pos3 == "地名" for word in words[-2:]) or last.surface in ("県内", "都内", "市内"):
        return "place"
    if last.surface in CLASSES["whole"]:
        return "whole"
    if any(word.pos2 == "固有名詞" for word in words):
        return "proper"
    if last.surface[0] < "一":
        return "foreign"
    return {"サ変可能": "action", "副詞可能": "adverb"}.get(last.pos3, "noun")


def attach_labels(sentence: Sentence, text: str) -> None:
    """`text` is the document's."""
    opening = sentence.start
    for figure in sentence.figures:
        clause = [p for p in sentence.phrases if opening <= p.start < figure.quantity.start]
        _attach(figure, next((p for p in reversed(clause) if _is_label(p, figure)), None))
        opening = figure.quantity.end
    _attach_respectively(sentence, text)


def _attach(figure: Figure, phrase: Phrase | None) -> None:
    figure.label = phrase
    if phrase:
        phrase.labels = figure


def _is_label(phrase: Phrase, figure: Figure) -> bool:
    if phrase.kind in ("verb", "adverb") or (_COMPARING.search(phrase.text) and not phrase.name):
        return False
    return phrase.end == figure.quantity.lead or bool(_MARKED.match(phrase.after))


def _attach_respectively(sentence: Sentence, text: str) -> None:
    """AとBはそれぞれ1と2."""
    at = text.find("それぞれ", sentence.start, sentence.end)
    figures = [figure for figure in sentence.figures if figure.quantity.start > at >= 0]
    items: list[Phrase] = []
    for phrase in sentence.phrases:
        if phrase.start >= at or len(figures) < 2:
            return
        if items and not (_LISTED.fullmatch(items[-1].after) and phrase.start - items[-1].end <= 3):
            items = []
        items.append(phrase)
        if len(items) == len(figures) and not _LISTED.fullmatch(phrase.after):
            for figure, item in zip(figures, items, strict=True):
                _attach(figure, item)
