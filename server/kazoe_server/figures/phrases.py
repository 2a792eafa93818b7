"""Words to phrases, and which phrase labels which figure.

This stands in for the paper's dependency parser: in a report's sentence a figure belongs to the
last marked noun phrase of its own clause, or to its counterpart in a list.
"""

import re
from collections.abc import Sequence

from kazoe_server.figures.document import Figure, Phrase, Sentence
from kazoe_server.figures.terms import CLASSES, LIGHT, content_runs, is_place, run_terms
from kazoe_server.text.morphology import Word

_PARTICLES = re.compile(
    r"(?:(?:する|しない)(?=」))?[」』)]?(?:について|に対して|として|では|には|でも|から|より|[はがものでをにとへや])?[、(:=・]?"
)
_MARKED = re.compile(
    "(?:する|しない)?[」』)]?(?:について|に対して|では|には|でも|[はがもで:(]|、$|の$)"
)
_LISTED = re.compile("[」』)]?(?:[とや]、?|[、・])")
_COMPARING = re.compile("[比増減高安]$|ポイント|^(?:過去|最[多少高低]|前|初)")
_LINK = re.compile(
    "(?:する|しない)?[」』)]?(?:と(?:答え|し|回答し)た|の|[でへ]の|からの|における|[をでがに・な]"
    "|[ぁ-ん]{0,3}(?:た|だ|る|ない))?[「『(]?"
)
_CITING = re.compile("[はがの]?(?:発表|公表|まとめ|調べ)|の影響")
_LOCAL = ("県内", "府内", "道内", "市内")
_SURE = 0.5


def find_phrases(sentence: Sentence, text: str) -> list[Phrase]:
    """`text` is the sentence's own."""
    base = sentence.start
    spans = [(time.start, time.end) for time in sentence.times]
    spans += [(figure.quantity.lead, figure.quantity.end) for figure in sentence.figures]
    skipped = {at for start, end in spans for at in range(start - base, end - base)}
    phrases: list[Phrase] = []
    for run in content_runs(sentence.words, skipped):
        words = sentence.words[run]
        start, end = words[0].start, words[-1].end
        particles, terms = _PARTICLES.match(text, end), run_terms(text, words)
        phrase = Phrase(
            sentence,
            base + start,
            base + end,
            text[start:end],
            terms,
            _kind(words),
            run,
            before=text[start - 1 : start],
            after=particles[0] if particles else "",
            content=tuple(term for term in terms if term not in LIGHT),
        )
        if phrases and _LINK.fullmatch(text, phrases[-1].end - base, start):
            phrases[-1].modifies = phrase
        if phrases and _is_alias(phrases[-1], phrase):
            phrases[-1].alias, phrase.alias = phrase, phrases[-1]
        phrases.append(phrase)
    return phrases


def _is_alias(first: Phrase, second: Phrase) -> bool:
    is_beside = first.after == "=" or (first.after == "(" and second.after.startswith(")"))
    is_short = any(
        one.text.isascii() or (first.after == "=" and one.kind == "foreign")
        for one in (first, second)
    )
    return is_beside and is_short and second.start == first.end + 1


def _kind(words: Sequence[Word]) -> str:
    last = words[-1]
    if last.pos1 == "動詞":
        return "verb"
    if last.surface in CLASSES["outlet"]:
        return "outlet"
    if any(map(is_place, words[-2:])) or "".join(word.surface for word in words) in _LOCAL:
        return "place"
    if last.surface in CLASSES["whole"]:
        return "whole"
    if any(word.pos2 == "固有名詞" for word in words):
        return "proper"
    if last.surface[0] < "一":
        return "foreign"
    return {"サ変可能": "action", "副詞可能": "adverb"}.get(last.pos3, "noun")


def modifiers(phrase: Phrase) -> list[Phrase]:
    """The phrases that lead up to it in one noun phrase, nearest first."""
    chain = [phrase]
    for other in reversed(phrase.sentence.phrases):
        if other.modifies is chain[-1]:
            chain.append(other)
    return chain[1:]


def attach_labels(sentence: Sentence, text: str) -> None:
    """`text` is the document's."""
    opening = sentence.start
    for figure in sentence.figures:
        start, end = figure.quantity.start, figure.quantity.end
        clause = [p for p in sentence.phrases if opening <= p.start < start and not p.labels]
        label = next((p for p in reversed(clause) if _is_label(p, figure, text)), None)
        if label is None and text.startswith("の", end):
            label = next((p for p in sentence.phrases if p.start == end + 1), None)
        # In 軽油の全国平均は it is 軽油 that tells the figure from its neighbours.
        chain = modifiers(label) if label and not label.content else []
        label = next((p for p in chain if p.content and p in clause), label)
        _attach(figure, label)
        if figure.likelihood >= _SURE:
            opening = end
    _attach_respectively(sentence, text)


def _attach(figure: Figure, phrase: Phrase | None) -> None:
    figure.label = phrase
    if phrase and figure.likelihood >= _SURE:
        phrase.labels = figure


def _is_label(phrase: Phrase, figure: Figure, text: str) -> bool:
    if (
        phrase.kind in ("verb", "adverb")
        or _CITING.match(text, phrase.end)
        or (_COMPARING.search(phrase.text) and not phrase.name)
    ):
        return False
    return phrase.end == figure.quantity.lead or bool(_MARKED.match(phrase.after))


def _attach_respectively(sentence: Sentence, text: str) -> None:
    """AとBはそれぞれ1と2."""
    at = text.find("それぞれ", sentence.start, sentence.end)
    figures = [figure for figure in sentence.figures if figure.quantity.start > at >= 0]
    if len(figures) < 2:
        return
    lists: list[list[Phrase]] = []
    for phrase in sentence.phrases:
        if phrase.start < at:
            last = lists[-1][-1] if lists else None
            if last and _LISTED.fullmatch(text, last.end, phrase.start):
                lists[-1].append(phrase)
            else:
                lists.append([phrase])
    if items := next((one for one in reversed(lists) if len(one) >= len(figures)), None):
        for figure, item in zip(figures, items[-len(figures) :], strict=True):
            _attach(figure, item)
            figure.rivals = [other for other in items if other is not item]
