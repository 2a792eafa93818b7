"""Terms: the words of a name, with the differences of wording taken out.

売り上げ and 売上高, or 亡くなった人 and 死者数, come to the same terms. Text and queries go through
the same function. `wordings.txt` holds general vocabulary, and no statistics.
"""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from importlib.resources import files

from kazoe_server.text.morphology import Morphology, Word

_KANJI = re.compile("[一-龥]")
_HIRAGANA = re.compile("[ぁ-ん]")
_NOMINAL = frozenset(["名詞", "接頭辞", "接尾辞", "形状詞", "記号"])
_FUNCTION_VERBS = frozenset(
    "為る 成る 有る 居る 言う 因る 比べる 対する 付く 於く 出来る 行う 来る 行く 見る".split()
)
_NEGATION = re.compile("(?:し|でき)(?:ない|ません)|せず")
_LONGEST_WORDING = 4  # words


def _read_wordings() -> tuple[dict[str, tuple[str, ...]], dict[str, frozenset[str]]]:
    wordings, classes = {}, {}
    for line in files(__package__).joinpath("wordings.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            left, sign, right = re.split(r"\s*([=:])\s*", line, maxsplit=1)
            if sign == "=":
                wordings |= dict.fromkeys(right.split(), tuple(left.split()))
            else:
                classes[left] = classes.get(left, frozenset()) | frozenset(right.split())
    return wordings, classes


_WORDINGS, CLASSES = _read_wordings()
MEASURES = frozenset().union(*(CLASSES[kind] for kind in ("money", "ratio", "people", "amount")))
"""They say what kind of figure it is, which the unit shows as well."""
LIGHT = MEASURES | CLASSES["whole"] | CLASSES["filler"]
"""They tell no two statistics of one unit apart."""


def terms_of(words: Sequence[Word]) -> tuple[str, ...]:
    """The terms of a run of content words."""
    forms = [word.lemma if word.pos1 in ("動詞", "形容詞") else word.surface for word in words]
    terms: list[str] = []
    at = 0
    while at < len(forms):
        for end in range(min(at + _LONGEST_WORDING, len(forms)), at, -1):
            if (wording := "".join(forms[at:end])) in _WORDINGS:
                terms += _WORDINGS[wording]
                break
        else:
            terms.append(_HIRAGANA.sub("", wording) if _KANJI.search(wording) else wording)
        at = end
    return tuple(terms)


def is_nominal(word: Word) -> bool:
    return word.pos1 in _NOMINAL and word.surface[0].isalnum()


def content_runs(words: Sequence[Word], skipped: Container[int]) -> Iterator[slice]:
    """Compound nouns and single verbs, but for words that start at a `skipped` offset."""
    first = None
    for index, word in enumerate(words):
        nominal = is_nominal(word) and word.start not in skipped
        if first is not None and not nominal:
            yield slice(first, index)
            first = None
        if nominal and first is None:
            first = index
        elif word.pos1 == "動詞" and word.lemma not in _FUNCTION_VERBS:
            yield slice(index, index + 1)
    if first is not None:
        yield slice(first, len(words))


def run_terms(text: str, words: Sequence[Word]) -> tuple[str, ...]:
    """支持しない has the terms of 不支持."""
    terms = terms_of(words)
    return ("不", *terms) if _NEGATION.match(text, words[-1].end) else terms


@lru_cache(maxsize=4096)
def name_terms(name: str, morphology: Morphology) -> tuple[str, ...]:
    """The terms of a folded name, in order."""
    words = morphology.words(name)
    return tuple(term for run in content_runs(words, ()) for term in run_terms(name, words[run]))
