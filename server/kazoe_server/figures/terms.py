"""Terms: the words of a name, with the differences of wording taken out.

売り上げ and 売上高, or 亡くなった人 and 死者数, come to the same terms. Text and queries go through
the same function. `wordings.txt` holds general vocabulary, and no statistics.
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from importlib.resources import files

from kazoe_server.text.morphology import Morphology, Word

_KANJI = re.compile("[一-龥]")
_HIRAGANA = re.compile("[ぁ-ん]")
_NOMINAL = frozenset(["名詞", "接頭辞", "接尾辞", "形状詞", "記号"])
_FUNCTION_VERBS = frozenset(
    "為る 成る 有る 居る 言う 因る 比べる 対する 付く 於く 出来る 行う 来る"
    " 行く 見る 答える".split()
)
_EMPTY_NOUNS = frozenset(
    "こと もの ため うち ほか よう ぶり ごろ 頃 それぞれ いずれ とも 現在 時点 約 同 午前 午後 "
    "一方 一時 以来 以降 以上 以下 連続 当たり あたり utc".split()
)
_PLACE_WORDS = frozenset(["米", "全米", "都内", "世界", "ny", "首都", "eu"])
_NAMING = re.compile("[号種部区歳]|年[物債]|代")
_NEGATION = re.compile("(?:し|でき)(?:ない|ません)|せず")
_LONGEST_WORDING = 4  # words


def _read_wordings() -> tuple[dict[str, tuple[str, ...]], dict[str, frozenset[str]]]:
    wordings: dict[str, tuple[str, ...]] = {}
    classes: dict[str, frozenset[str]] = {}
    for line in files(__package__).joinpath("wordings.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            left, sign, right = re.split(r"\s*([=:])\s*", line, maxsplit=1)
            if sign == "=":
                wordings |= dict.fromkeys(right.split(), tuple(left.split()))
            else:
                classes[left] = classes.get(left, frozenset()) | frozenset(right.split())
    return wordings, classes


_WORDINGS, CLASSES = _read_wordings()
_MEASURES = {
    term: kind
    for kind in ("money", "ratio", "change", "people", "count", "size", "index")
    for term in CLASSES[kind]
}
MEASURES = frozenset(_MEASURES)
"""They say what kind of figure it is, which the unit shows as well."""
CONTRASTS = CLASSES["contrast"] | CLASSES["shade"]
LIGHT = MEASURES | CLASSES["whole"] | CLASSES["filler"]
"""They tell no two statistics of one unit apart."""


def terms_of(words: Sequence[Word]) -> tuple[str, ...]:
    """The terms of a run of content words."""
    return _terms(tuple(w.lemma if w.pos1 == "動詞" else w.surface for w in words))


@lru_cache(maxsize=1 << 15)
def _terms(forms: tuple[str, ...]) -> tuple[str, ...]:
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
        if len(terms) > 1 and terms[-2] in CLASSES["negation"]:
            terms[-2:] = [terms[-2] + terms[-1]]
    return tuple(terms)


def _is_counting(words: Sequence[Word], index: int) -> bool:
    """A numeral or its counter, unless they name something (台風19号, 東証1部)."""
    if words[index].pos2 == "数詞":
        following = "".join(word.surface for word in words[index + 1 : index + 3])
        return not (_NAMING.match(following) or (index and words[index - 1].surface == "第"))
    return (
        index > 0
        and words[index - 1].pos2 == "数詞"
        and (words[index].pos1 == "接尾辞" or "助数詞" in words[index].pos3)
        and _is_counting(words, index - 1)
    )


def content_runs(words: Sequence[Word], skipped: Container[int]) -> Iterator[slice]:
    """Compound nouns and single verbs, but for words that start at a `skipped` offset."""
    first = None
    for index, word in enumerate(words):
        nominal = (
            (word.pos1 in _NOMINAL or word.form == "語幹-一般")  # the 深 of 深さ
            and word.start not in skipped
            and word.surface[0].isalnum()
            and word.surface not in _EMPTY_NOUNS
            and not _is_counting(words, index)
        )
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
    return (*terms[:-1], f"不{terms[-1]}") if _NEGATION.match(text, words[-1].end) else terms


def measure_of(terms: Sequence[str]) -> str:
    """The kind of figure that the ending of a name implies: "people" for 入場者数."""
    kinds = [_MEASURES.get(term, "") for term in ("", "", *terms)[-2:]]
    if terms and not kinds[-1]:
        return _MEASURES.get(terms[-1][-1], "") if terms[-1][-1] in "率額数量" else ""
    if kinds == ["change", "ratio"]:
        return "change"
    return "people" if kinds == ["people", "count"] else kinds[-1]


def is_place(word: Word) -> bool:
    return word.pos3 == "地名" or word.surface in _PLACE_WORDS


def entities_of(words: Iterable[Word]) -> dict[str, str]:
    """The terms that name a "place" or another "proper" thing, such as the 19 of 台風19号."""
    return {
        term: "place" if is_place(word) else "proper"
        for word in words
        if word.pos2 in ("固有名詞", "数詞") or word.surface in _PLACE_WORDS
        for term in terms_of([word])
    }


@lru_cache(maxsize=4096)
def name_terms(name: str, morphology: Morphology) -> tuple[str, ...]:
    """The terms of a folded name, in order."""
    words = morphology.words(name)
    return tuple(term for run in content_runs(words, ()) for term in run_terms(name, words[run]))
