"""An article's figures, stage by stage. Training runs the same stages, one at a time."""

from datetime import date

from kazoe_server.graphs import levels, links, times
from kazoe_server.graphs.document import Document, Figure, Sentence
from kazoe_server.graphs.model import Scorer, shipped
from kazoe_server.graphs.names import tag_names
from kazoe_server.graphs.phrases import attach_labels, find_phrases
from kazoe_server.graphs.quantities import MAY_HOLD_QUANTITY, find_quantities
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.periods import find_periods
from kazoe_server.text.sentences import sentence_spans

_WORTH_A_LOOK = 0.15
_WORTH_ANALYSIS = 0.5
_LONGEST_SENTENCE = 600  # anything longer is a table or a list that has lost its lines
_FAINTEST_PART = 0.02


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
    latest: dict[str, Figure] = {}
    for sentence in document.sentences:
        cues = levels.sentence_cues(document.text, sentence) if sentence.quantities else []
        for index, quantity in enumerate(sentence.quantities):
            features = levels.glance_features(document.text, sentence, index, cues)
            if (likelihood := scorer.probability(features)) >= _WORTH_A_LOOK:
                rank, previous = len(document.figures), latest.get(quantity.unit)
                latest[quantity.unit] = Figure(sentence, quantity, likelihood, rank, previous)
                sentence.figures.append(latest[quantity.unit])
                document.figures.append(latest[quantity.unit])


def analyse(document: Document, morphology: Morphology) -> None:
    """Find the words, times and phrases of the sentences that bear on a figure."""
    wanted = {0, 1, 2}
    for figure in document.figures:
        wanted.update(range(figure.sentence.index - 2, figure.sentence.index + 1))
    passed = 0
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
        for phrase in sentence.phrases:
            phrase.rank = passed + sum(f.quantity.start < phrase.start for f in sentence.figures)
        passed += len(sentence.figures)


def find_names(document: Document, scorer: Scorer) -> None:
    for sentence in document.sentences:
        if sentence.phrases:
            tag_names(sentence, scorer)
            attach_labels(sentence, document.text)
    links.describe_phrases(document)


def link_head(document: Document, figure: Figure, scorer: Scorer) -> None:
    if phrases := links.candidates(document, figure):
        shares = scorer.shares(links.head_features(figure, phrases))
        figure.head_probability = max(shares)
        figure.head = phrases[shares.index(figure.head_probability)][0]


def link_parts(document: Document, figure: Figure, scorer: Scorer) -> None:
    if figure.head:
        phrases = links.candidates(document, figure)
        odds = map(scorer.probability, links.part_features(figure, phrases))
        figure.parts = {
            phrase: probability
            for (phrase, _), probability in zip(phrases, odds, strict=True)
            if probability >= _FAINTEST_PART
        }


def link_time(document: Document, figure: Figure, scorer: Scorer) -> None:
    found = times.time_candidates(document, figure)
    shares = scorer.shares(times.time_features(document, figure, found))
    figure.time_probability = max(shares)
    best = found[shares.index(figure.time_probability)]
    figure.time = best and best[1]


def judge(document: Document, figure: Figure, scorer: Scorer) -> None:
    figure.likelihood = scorer.probability(levels.level_features(document, figure))


def extract(document: Document, morphology: Morphology) -> None:
    pick_figures(document, shipped("glance"))
    if all(figure.likelihood < _WORTH_ANALYSIS for figure in document.figures):
        document.figures = []
        return
    analyse(document, morphology)
    find_names(document, shipped("name"))
    for figure in document.figures:
        link_head(document, figure, shipped("head"))
        link_parts(document, figure, shipped("part"))
        link_time(document, figure, shipped("time"))
    times.settle_periods(document)
    for figure in document.figures:
        judge(document, figure, shipped("level"))
