"""The parts of a figure in the article's own words, from the terms that the network points at."""

from kazoe_query.scripts import is_katakana
from kazoe_server.figures.reading.tokens import Tokens
from kazoe_server.figures.terms import NEGATION
from kazoe_server.store.arrays import Array

_FIRM = 0.5
_LIKELY = 0.3
_MOST_PHRASES = 5
_JOINERS = frozenset(["・", "&", "-", "=", "."])


def part_spans(
    tokens: Tokens, probabilities: dict[int, float], scores: Array
) -> list[tuple[int, int]]:
    """The phrases of one part, as offsets into the article, in the order of the text.

    `probabilities` has the tokens whose term may be in it, and `scores` says for every token how
    well that occurrence fits.
    """
    likely = {token for token, probability in probabilities.items() if probability >= _LIKELY}
    firm = [token for token in likely if probabilities[token] >= _FIRM]
    said: set[str] = set()
    runs: list[tuple[int, int]] = []
    for token in sorted(firm, key=scores.__getitem__, reverse=True):
        if tokens.words[token].term not in said and len(runs) < _MOST_PHRASES:
            first, last = _reach(tokens, likely, token, -1), _reach(tokens, likely, token, 1)
            first, last = _whole_compound(tokens, first, last)
            said.update(word.term for word in tokens.words[first : last + 1])
            runs.append((first, last))
    # A lone prefix or suffix reads as nothing.
    return [
        tokens.original_span(first, last)
        for first, last in sorted(runs)
        if first < last or not _is_affix(tokens, first)
    ]


def _reach(tokens: Tokens, likely: set[int], token: int, step: int) -> int:
    """How far a phrase goes from a token: over likely words, and the し of 支持しない."""
    sentence = tokens.sentences[token]
    while True:
        near, far = token + step, token + 2 * step
        if near in likely and tokens.sentences[near] is sentence:
            token = near
        elif far in likely and tokens.sentences[far] is sentence and _joins(tokens, near):
            token = far
        else:
            return token


def _whole_compound(tokens: Tokens, first: int, last: int) -> tuple[int, int]:
    """The analyser cuts 二酸化炭素 and 御嶽山, and a piece of those is no word."""

    def is_attached(token: int, neighbour: int) -> bool:
        if (
            not 0 <= token < len(tokens.words)
            or tokens.sentences[token] is not tokens.sentences[neighbour]
        ):
            return False
        word, other = tokens.words[token], tokens.words[neighbour]
        is_time = any(token in time.tokens for time in tokens.times)
        is_piece = word.length == 1 or other.length == 1 or is_katakana(word.term + other.term)
        return word.is_nominal and other.is_nominal and is_piece and not is_time

    if is_attached(first - 1, first) and not _ends_another_word(tokens, first - 1):
        first -= 1
    if is_attached(last + 1, last):
        last += 1
    if tokens.words[last].word_class.startswith("接頭辞") and is_attached(last + 1, last):
        last += 1  # 衆議院総 goes on to 選挙
    if [word.term for word in tokens.words[last + 1 : last + 3]] == ["為る", NEGATION]:
        last += 2
    return first, last


def _ends_another_word(tokens: Tokens, token: int) -> bool:
    """True for the 県 of 長野県軽井沢町, the 回 of 第24回参院選 and the 増 of 3%増."""
    if token == 0 or tokens.sentences[token - 1] is not tokens.sentences[token]:
        return False
    before, word, after = tokens.words[token - 1 : token + 2]
    is_suffix = word.length == 1 and after.length > 1 and not word.word_class.startswith("接頭辞")
    return token - 1 in tokens.quantities or (is_suffix and before.is_nominal)


def _joins(tokens: Tokens, token: int) -> bool:
    word, following = tokens.words[token : token + 2]
    return word.term in _JOINERS or following.term == NEGATION


def _is_affix(tokens: Tokens, token: int) -> bool:
    word = tokens.words[token]
    return word.term == NEGATION or word.word_class.startswith(("接頭辞", "接尾辞"))
