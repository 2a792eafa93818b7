"""An article's figures, stage by stage. Training runs the same stages, one at a time."""

import math
import re
from dataclasses import replace
from datetime import date

from kazoe_query.numerals import scan_numbers
from kazoe_server.figures import antecedents, levels, links, times
from kazoe_server.figures.document import Document, Figure, Phrase, Sentence
from kazoe_server.figures.model import Scorer, shipped
from kazoe_server.figures.names import tag_names
from kazoe_server.figures.phrases import attach_labels, find_phrases
from kazoe_server.figures.quantities import MAY_HOLD_QUANTITY, find_quantities, is_change, restates
from kazoe_server.figures.terms import measure_of
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.periods import find_periods
from kazoe_server.text.sentences import sentence_spans

_WORTH_A_LOOK = 0.1
_WORTH_LINKING = 0.3
_WORTH_ANALYSIS = 0.4
_LONGEST_SENTENCE = 600  # anything longer is a table or a list that has lost its lines
_PLAINLY_STATED = 0.58
_SURE_ANTECEDENT = 0.6
_FAINTEST_TERM = 0.02
_ANSWER = re.compile("「[^「」]*[るいだきたう]」(?:と[^「」、。]{1,8})?[はがも]?、?\\Z")


def read_document(title: str, body: str, day: date, morphology: Morphology) -> Document:
    """Find the sentences and quantities of folded text."""
    text, base = f"{title}\n{body}", len(title) + 1
    spans = [(0, len(title)), *((base + start, base + end) for start, end in sentence_spans(body))]
    sentences = [
        Sentence(index, start, min(end, start + _LONGEST_SENTENCE))
        for index, (start, end) in enumerate(spans)
    ]
    for sentence in sentences[1:] or sentences:
        if MAY_HOLD_QUANTITY.search(text, at := sentence.start, sentence.end):
            sentence.quantities = [
                one._replace(start=at + one.start, end=at + one.end, lead=at + one.lead)
                for one in find_quantities(text[at : sentence.end], morphology)
            ]
    return Document(text, day, sentences)


def pick_figures(document: Document, scorer: Scorer) -> None:
    for sentence in document.sentences:
        cues = levels.sentence_cues(document.text, sentence) if sentence.quantities else []
        for index, quantity in enumerate(sentence.quantities):
            features = levels.glance_features(document.text, sentence, index, cues)
            figure = Figure(sentence, quantity, features, scorer.probability(features))
            _apply_floor(document, figure)
            sentence.figures.append(figure)
    _keep_figures(document, _WORTH_A_LOOK)


def _apply_floor(document: Document, figure: Figure) -> None:
    if levels.is_plainly_stated(document.text, figure.sentence, figure.quantity):
        figure.likelihood = max(figure.likelihood, _PLAINLY_STATED)


def _keep_figures(document: Document, least: float) -> None:
    document.figures = []
    latest: dict[str, Figure] = {}
    for sentence in document.sentences:
        passed = len(document.figures)
        sentence.figures = [figure for figure in sentence.figures if figure.likelihood >= least]
        for figure in sentence.figures:
            figure.rank, figure.previous = len(document.figures), latest.get(figure.quantity.unit)
            latest[figure.quantity.unit] = figure
            document.figures.append(figure)
        for phrase in sentence.phrases:
            phrase.rank = passed + sum(f.quantity.start < phrase.start for f in sentence.figures)


def analyse(document: Document, morphology: Morphology) -> None:
    """Find the words, times and phrases of the sentences that bear on a figure."""
    wanted = {0, 1, 2}
    headlines = [abs(one.value) for one in scan_numbers(document.text[: document.sentences[0].end])]
    for figure in document.figures:
        size = abs(figure.quantity.value)
        figure.is_headline = any(math.isclose(size, one, rel_tol=0.015) for one in headlines)
        wanted.update(range(figure.sentence.index - 2, figure.sentence.index + 1))
    for sentence in document.sentences:
        if sentence.index not in wanted:
            continue
        text, at = document.text[sentence.start : sentence.end], sentence.start
        sentence.words = morphology.words(text)
        sentence.times = [
            time._replace(start=at + time.start, end=at + time.end)
            for time in find_periods(text, document.day)
            if not any(
                f.quantity.start <= at + time.start < f.quantity.end for f in sentence.figures
            )
        ]
        sentence.phrases = find_phrases(sentence, text)
    times.date_previous_surveys(document)
    times.date_same_days(document)


def find_names(document: Document, scorer: Scorer) -> None:
    for sentence in document.sentences:
        tag_names(sentence, scorer)


def keep_levels(document: Document, scorer: Scorer) -> None:
    for figure in document.figures:
        figure.likelihood = scorer.probability(levels.level_features(document, figure))
        _apply_floor(document, figure)
    _keep_figures(document, _WORTH_LINKING)
    if document.figures:
        for sentence in document.sentences:
            attach_labels(sentence, document.text)
        links.describe_phrases(document)
    for figure in document.figures:
        figure.candidates = links.candidates(document, figure)


def link_heads(document: Document, scorer: Scorer) -> None:
    for figure in document.figures:
        if found := links.head_candidates(figure):
            shares = scorer.shares(links.head_features(document, figure, found))
            best = found[shares.index(max(shares))].phrase
            alike = [at for at, one in enumerate(found) if one.phrase.terms == best.terms]
            figure.head = found[alike[0]].phrase  # the nearest mention has the right neighbours
            figure.head_probability = sum(shares[at] for at in alike)


def link_antecedents(document: Document, scorer: Scorer) -> None:
    for figure in document.figures:
        if found := antecedents.antecedent_candidates(figure):
            none, *shares = scorer.shares(antecedents.antecedent_features(document, figure, found))
            if none < 1 - _SURE_ANTECEDENT:
                best = found[shares.index(max(shares))]
                figure.antecedent = best.antecedent or best
                figure.head = best.head


def link_terms(document: Document, scorer: Scorer) -> None:
    for figure in document.figures:
        if figure.antecedent:
            figure.terms = figure.antecedent.terms
        elif figure.head:
            rows = links.term_features(document, figure)
            odds = {term: scorer.probability(features) for term, features in rows.items()}
            figure.terms = {term: one for term, one in odds.items() if one >= _FAINTEST_TERM}
            figure.terms |= dict.fromkeys(figure.head.terms, 1.0)


def link_times(document: Document, scorer: Scorer) -> None:
    for figure in document.figures:
        found = times.time_candidates(document, figure)
        shares = scorer.shares(times.time_features(document, figure, found))
        if len(found) == 2 and not figure.previous and figure.sentence.index <= 1:
            shares = [1.0, 0.0]  # a lead's figure with no time near it is the day's news
        best = found[shares.index(max(shares))]
        figure.time = best[1] if best else None
        figure.time_probability = sum(
            share
            for one, share in zip(found, shares, strict=True)
            if times.agree(one, best, document)
        )
    times.settle_periods(document)


def extract(document: Document, morphology: Morphology) -> list[Figure]:
    """The levels that have a name and a period."""
    pick_figures(document, shipped("glance"))
    if all(figure.likelihood < _WORTH_ANALYSIS for figure in document.figures):
        return []
    analyse(document, morphology)
    find_names(document, shipped("name"))
    keep_levels(document, shipped("level"))
    link_heads(document, shipped("head"))
    link_antecedents(document, shipped("antecedent"))
    link_terms(document, shipped("term"))
    link_times(document, shipped("time"))
    return complete_figures(document)


def complete_figures(document: Document) -> list[Figure]:
    """Those with a name and a past period, each followed by any restatement in another unit."""
    complete: list[Figure] = []
    for figure in document.figures:
        if _is_complete(document, figure):
            if not complete or complete[-1].quantity != figure.quantity:
                complete.append(figure)
            complete += [
                replace(figure, quantity=other)
                for other in figure.sentence.quantities
                if restates(figure.quantity, other, document.text)
            ]
    return complete


def _answers_another_question(document: Document, figure: Figure, head: Phrase) -> bool:
    """「見直すべき」とする人は75% is not of a statistic that an earlier sentence names."""
    if figure.quantity.unit != "%" or head.sentence is figure.sentence:
        return False
    answer = _ANSWER.search(document.text, figure.sentence.start, figure.quantity.lead)
    return answer is not None and not any(
        answer.start() < phrase.start < answer.end() and set(phrase.content) & set(head.content)
        for phrase in figure.sentence.phrases
    )


def _is_complete(document: Document, figure: Figure) -> bool:
    if not figure.head or not figure.period or (figure.period.start - document.day).days > 1:
        return False
    if _answers_another_question(document, figure, figure.head):
        return False
    # 物価は2%上昇 gives a rate of change, but 投票率は2%上昇 is only the change of a rate.
    return not (
        measure_of(figure.head.terms) == "ratio" and is_change(document.text, figure.quantity)
    )
