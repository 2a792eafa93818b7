"""Statistic names: a linear SVM labels a sentence from its end backwards (Yoshida et al., 2.1).

A compound's head comes last, so each decision sees the label of the word after it. The features
are the paper's: characters and their types, words, parts of speech, place in the compound, and
nearness to a number. Unlike the paper it labels words, not characters, and it measures nearness
along the sentence instead of in a parse tree.
"""

from collections.abc import Iterator

from kazoe_server.figures.document import Phrase, Sentence
from kazoe_server.figures.model import Scorer, band
from kazoe_server.figures.units import unit_kind

_LONGEST_BRIDGE = 3  # characters of particles between two phrases of one name


def word_features(sentence: Sentence) -> Iterator[tuple[Phrase, int, list[str]]]:
    """Each content word from last to first: its phrase, its index, and its features."""
    words, figures = sentence.words, sentence.figures
    following: Phrase | None = None
    for phrase in reversed(sentence.phrases):
        after, head = phrase.after, words[phrase.words.stop - 1].surface
        figure = next((f for f in figures if f.quantity.start >= phrase.end), None)
        earlier = next((f for f in reversed(figures) if f.quantity.end <= phrase.start), None)
        unit = unit_kind(figure.quantity.unit) if figure else "none"
        gap = band(figure.quantity.lead - phrase.end, (1, 3, 8, 16, 30)) if figure else "none"
        back = band(phrase.start - earlier.quantity.end, (2, 4, 10)) if earlier else "none"
        shared = [
            f"head {head}",
            f"head end {head[-1]}",
            f"after {after} {phrase.kind}",
            f"gap {gap} {after}",
            f"back {back} {phrase.before} {phrase.kind}",
            f"unit {unit} {head[-1]}",
            f"title {sentence.index == 0} {phrase.kind}",
            f"then {after} {following and following.text[-2:]}",
        ]
        for index in reversed(range(phrase.words.start, phrase.words.stop)):
            word = words[index]
            surface = word.surface
            place = f"{index == phrase.words.start} {index == phrase.words.stop - 1}"
            yield (
                phrase,
                index,
                [
                    *shared,
                    f"word {surface}",
                    f"first {surface[0]}",
                    f"last {surface[-1]} {place}",
                    f"pos {word.pos1} {word.pos2} {word.pos3} {place}",
                    f"type {band(ord(surface[0]), (0x3A, 0x3041, 0x30A1, 0x4E00))} {place}",
                    f"before {words[index - 1].surface if index else ''}",
                ],
            )
        following = phrase


def label_features(phrase: Phrase, index: int, next_is_name: bool) -> list[str]:
    """What the label already given to the next content word says about this one."""
    link = phrase.after if index == phrase.words.stop - 1 else "compound"
    return [f"next {next_is_name}", f"next {next_is_name} {link} {phrase.kind}"]


def tag_names(sentence: Sentence, scorer: Scorer) -> None:
    is_name = False
    for phrase, index, features in word_features(sentence):
        margin = scorer.score(features + label_features(phrase, index, is_name))
        is_name = margin > 0
        phrase.margin = max(phrase.margin, margin)
    run: list[Phrase] = []
    for phrase in sentence.phrases:
        if phrase.margin <= 0 or (run and not _continues(run[-1], phrase)):
            run = []
        if phrase.margin > 0:
            run.append(phrase)
            for member in run:
                member.name = run[0].start, phrase.end


def _continues(last: Phrase, phrase: Phrase) -> bool:
    ends_name = any(mark in last.after for mark in "はも、(と")
    return phrase.start - last.end <= _LONGEST_BRIDGE and not ends_name
