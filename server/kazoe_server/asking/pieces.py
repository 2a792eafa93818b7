"""A line cut into pieces: cues, times, quantities, filters, and the terms that it is about.

From left to right, the longest thing that can be recognised at a word is a piece. Morphology sorts
the other words into terms and grammar. Last, the corpus decides which pieces are really part of a
term: the 件数 of 倒産件数 is, and that of 地震件数 is not.
"""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold_query
from kazoe_query.language import _
from kazoe_query.lexer import OPERATORS, QUOTED, tokenize
from kazoe_query.numerals import read_number
from kazoe_query.quantities import Quantity, quantity_at
from kazoe_query.scripts import KANJI, KATAKANA, is_kanji, is_katakana
from kazoe_server.asking.cues import EACH, Cue, cues_at, cues_in_kana_at, keys_at
from kazoe_server.asking.holdings import Holdings
from kazoe_server.asking.times import When, when_at
from kazoe_server.text.morphology import Word

_QUOTATION = re.compile("「([^」]+)」|『([^』]+)』|“([^”]+)”|(?<![a-z])'([^']+)'(?![a-z])")
_TYPED_SYNTAX = re.compile(rf"{QUOTED}|\[[^\[\]]*(?:\.\.|。。|~)[^\[\]]*\]|\*")
_TYPED_RANGE = re.compile(r"「[-0-9.,万億兆]*(?:\.\.|。。|~)[-0-9.,万億兆]*」")
_COUNT = "[0-9]{1,6}|[一二三四五六七八九十百]{1,3}"
_LIMIT = re.compile(
    f"(?:上位|トップ|ベスト|最初の|先頭|top |first )({_COUNT})(?:[件本個つ語位])?"
    f"|({_COUNT})(?:[件本個つ語]|記事)(?:ほど|[くぐ]らい|まで)?(?![{KANJI}{KATAKANA}]*の)"
    f"|({_COUNT}) (?=articles|words|stories|topics|hits|latest|newest)"
)
_ASKED_UNIT = re.compile(f"(?:何|なん)(パーセント|%|[{KATAKANA}]+|[万億兆]?[{KANJI}])")
_INSIDE_NAMES = "・-.&+=/#"
_LIGHT_VERBS = (
    "有る 居る 為る 成る 出る 来る 見る 言う 使う 書く 入る 含む 関する 対する つく 就く 付く 巡る"
)
_LIGHT_VERBS += (
    " 起きる 起こる 載る 扱う 触れる 作る 知る 分かる 出来る 無い 良い 呉れる 貰う 頂く 恐れ入る"
)
_ASKS_FOR_IT = re.compile("(?:し(?:て(?!い)|たい|ろ|なさい)|せよ)")
_MODIFIERS = (Cue.FILLER, Cue.NEWEST, Cue.MAIN, Cue.SAME, Cue.TITLE, Cue.BODY, Cue.WITHOUT)
_ENDS_NO_NAME = (Cue.TOGETHER, Cue.WITHOUT, Cue.ARTICLES, Cue.BOTH, Cue.ONLY)
_LEAST_HITS_OF_A_DATED_NAME = 3  # 2007年問題 is a name; 去年地震 may be in one article by chance


class Term(NamedTuple):
    """Something that the question is about."""

    is_noun: bool = True
    is_quoted: bool = False
    """In Japanese quotation marks, which are no part of it."""
    is_pattern: bool = False
    """Written in the query language."""


class Operator(NamedTuple):
    name: str


class Filter(NamedTuple):
    option: str
    """`source:…` or `where:…`."""


class Key(NamedTuple):
    name: str


class Limit(NamedTuple):
    rows: int


class AskedUnit(NamedTuple):
    """The 歳 of 何歳."""

    unit: str


Meaning = Cue | Term | When | Quantity | Operator | Filter | Key | Limit | AskedUnit


class Piece(NamedTuple):
    start: int
    end: int
    meaning: Meaning


class Line:
    """Offsets are into the folded `text`. Whatever no piece covers is grammar."""

    def __init__(self, typed: str, holdings: Holdings, today: date) -> None:
        self._typed, self._folded = typed, fold_query(typed)
        self.holdings, self.today = holdings, today
        self.text = self._folded.text
        self.words = _words(self.text, holdings)
        self._word_ending = {word.end: word for word in self.words}
        self._word_starting = {word.start: word for word in self.words}
        self._syntax = dict(self._typed_syntax())
        self.pieces = self._with_whole_terms(list(self._pieces()))

    def typed(self, start: int, end: int) -> str:
        return self._typed[slice(*self._folded.origin_span(start, end))]

    def is_nominal(self, piece: Piece) -> bool:
        words = [word for word in self.words if piece.start <= word.start < piece.end]
        return bool(words) and _is_noun(words[0]) and _is_noun(words[-1])

    def is_adverbial(self, start: int, end: int) -> bool:
        """True for a noun such as 普通 or 実際, which can stand without a particle."""
        word = self._word_starting.get(start)
        return word is not None and word.end == end and "副詞可能" in word.pos3

    def has_name(self, start: int, end: int) -> bool:
        """Whether a stretch has a proper noun, or a word that the dictionary lacks."""
        words = (word for word in self.words if start <= word.start < end)
        return any(word.pos2 == "固有名詞" or not word.reading for word in words)

    def _typed_syntax(self) -> Iterator[tuple[int, Piece]]:
        """The operators, and the groups that hold some, by their start."""
        offset_of = {self._folded.origin(at): at for at in range(len(self.text) + 1)}
        opened: list[int] = []
        last_operator = -1
        for token in tokenize(self._typed):
            start, end = (offset_of.get(at, len(self.text)) for at in token.span)
            if token.kind == "operator" and token.text.upper() in OPERATORS:
                last_operator = start
                yield start, Piece(start, end, Operator(token.text.upper()))
            elif token.kind == "open":
                opened.append(start)
            elif token.kind == "close" and last_operator > (first := opened.pop()):
                yield first, Piece(first, end, Term(is_pattern=True))

    def _pieces(self) -> Iterator[Piece]:
        at = 0
        while at < len(self.text):
            word = next(word for word in self.words if word.end > at)
            piece = self._marked_at(at) or self._recognised_at(at)
            if piece is None and (term := self._term_of(word)):
                piece = Piece(at, word.end, term)
            if piece:
                yield piece
            at = piece.end if piece else word.end

    def _marked_at(self, at: int) -> Piece | None:
        """What the user has set apart with signs."""
        if at in self._syntax:
            return self._syntax[at]
        if syntax := _TYPED_SYNTAX.match(self.text, at) or _TYPED_RANGE.match(self.text, at):
            return Piece(at, syntax.end(), Term(is_pattern=True))
        if quotation := _QUOTATION.match(self.text, at):
            return Piece(at, quotation.end(), Term(is_quoted=True))
        return None

    def _recognised_at(self, at: int) -> Piece | None:
        found = [
            Piece(at, word_end, meaning)
            for end, meaning in self._meanings_at(at)
            if end > at and (word_end := self._word_end(end, meaning))
        ]
        # MeCab cannot be trusted with where the words of unconverted kana end.
        found += (Piece(at, end, cue) for end, cue in cues_in_kana_at(self.text, at))
        return max(found, key=lambda piece: piece.end, default=None)

    def _meanings_at(self, at: int) -> Iterator[tuple[int, Meaning]]:
        """Of two that are equally long, the one that comes first here counts."""
        text = self.text
        try:
            when = when_at(text, at, self.today)
        except ValueError:
            raise QueryError(_("This date is not in the calendar.")) from None
        if when:
            yield when
        if limit := _LIMIT.match(text, at):
            yield limit.end(), Limit(int(read_number(limit[limit.lastindex or 0]) or 0))
        is_a_name = (word := self._word_starting.get(at)) and word.pos2 == "固有名詞"  # 千葉付近
        quantity = None if is_a_name else quantity_at(text, at)
        if quantity and not (when and quantity.unit in ("", "年", "月", "日")):
            yield quantity.end, quantity
        yield from ((end, Key(key)) for end, key in keys_at(text, at))
        for folded, name in self.holdings.field_names.items():
            form = f"{re.escape(folded)}{EACH}|(?:各|どの|by |per ){re.escape(folded)}"
            if folded in text and (key := re.compile(form).match(text, at)):
                yield key.end(), Key(name)
        yield from cues_at(text, at)
        for end in self._word_ending:
            if option := self.holdings.filters.get(text[at:end]):
                yield end, Filter(option)
        if asked := _ASKED_UNIT.match(text, at):
            yield asked.end(), AskedUnit(asked[1])

    def _word_end(self, end: int, meaning: Meaning) -> int | None:
        """None if a match stops inside a word, unless the rest is an inflection or a unit's."""
        word = next(word for word in self.words if word.end >= end)
        if word.end == end or word.pos1 in ("動詞", "形容詞", "助動詞"):
            return word.end
        return end if isinstance(meaning, Quantity | Limit) else None

    def _term_of(self, word: Word) -> Term | None:
        if _is_noun(word):
            is_request = word.pos3 == "サ変可能" and _ASKS_FOR_IT.match(self.text, word.end)
            return None if is_request else Term()
        if word.surface in _INSIDE_NAMES:
            sides = (self._word_ending.get(word.start), self._word_starting.get(word.end))
            return Term() if all(side and _is_noun(side) for side in sides) else None
        is_content = word.pos1 in ("動詞", "形容詞") and word.lemma not in _LIGHT_VERBS.split()
        return Term(is_noun=False) if is_content else None

    def _with_whole_terms(self, pieces: list[Piece]) -> list[Piece]:
        joined: list[Piece] = []
        for piece in pieces:
            while joined and self._make_one_term(joined[-1], piece):
                left = joined.pop()
                is_pattern = Term(is_pattern=True) in (left.meaning, piece.meaning)
                piece = Piece(left.start, piece.end, Term(is_pattern=is_pattern))
            joined.append(piece)
        return joined

    def _begins_with_suffix(self, piece: Piece) -> bool:
        word = self._word_starting.get(piece.start)
        return word is not None and word.pos1 == "接尾辞"

    def _is_compound(self, left: Piece, right: Piece) -> bool:
        """Of a verb and a noun: 振り込め詐欺, and ミサイル打ち上げは."""
        is_used_as_a_noun = self.text.startswith(tuple("はのがをもと"), right.end)
        return right.meaning == Term() or (left.meaning == Term() and is_used_as_a_noun)

    def _make_one_term(self, left: Piece, right: Piece) -> bool:
        first, second = left.meaning, right.meaning
        whole, between = self.text[left.start : right.end], self.text[left.end : right.start]
        if between:  # only an English name has spaces: Google News
            is_name = between == " " and whole.isascii() and first == Term()
            return is_name and isinstance(second, Cue | Term) and self.holdings.hits(whole) > 0
        if any(
            isinstance(each, Quantity | Operator | AskedUnit | Limit)
            or each == Term(is_quoted=True)
            for each in (first, second)
        ):
            return False
        if isinstance(first, Term) and isinstance(second, Term):
            if first.is_noun and second.is_noun:
                return True
            return self._is_compound(left, right) and self.holdings.hits(whole) > 0
        if isinstance(first, When) or isinstance(second, When):
            has_term = isinstance(first, Term) or isinstance(second, Term)
            return has_term and self.holdings.hits(whole) >= _LEAST_HITS_OF_A_DATED_NAME
        if first == Term(is_pattern=True) or "vs" in (
            self.text[left.start : left.end],
            self.text[right.start : right.end],
        ):
            return False
        is_held = self.holdings.hits(whole) > 0
        if second == Term() and self.is_nominal(left):
            # A compound's head comes last: 検索エンジン asks for no search.
            is_modifier = isinstance(first, Key | Filter) or first in _MODIFIERS
            return is_held or not is_modifier or self._begins_with_suffix(right)
        if second == Term():
            return is_held  # 新しい教科書
        begins_a_name = first == Term() or isinstance(first, Filter)
        return is_held and begins_a_name and self.is_nominal(right) and second not in _ENDS_NO_NAME


def _words(text: str, holdings: Holdings) -> list[Word]:
    """Morphology, with two of MeCab's habits undone."""
    words: list[Word] = []
    for word in holdings.morphology.words(text):
        start, end, surface = word[:3]
        if not any(character.isalnum() for character in surface):
            # It runs signs together, so that 」? would hide where a quotation ends.
            signs = range(start, end)
            words += (_as_a_sign(word, at, text[at]) for at in signs)
        elif (
            words and text.startswith("って", start + 1) and _ends_a_noun(words[-1], word, holdings)
        ):
            # It takes the 率って of 視聴率って for a verb.
            words.append(word._replace(end=start + 1, surface=surface[0], pos1="名詞"))
            words.append(word._replace(start=start + 1, surface=surface[1:], pos1="助詞"))
        else:
            words.append(word)
    return words


def _as_a_sign(word: Word, at: int, sign: str) -> Word:
    return word._replace(start=at, end=at + 1, surface=sign, pos1="補助記号")


def _ends_a_noun(previous: Word, word: Word, holdings: Holdings) -> bool:
    """Whether a verb's first character is rather the last of the noun before it."""
    if word.pos1 != "動詞" or len(word.surface) != 2 or not _is_noun(previous):
        return False
    return is_kanji(word.surface[0]) and holdings.hits(previous.surface + word.surface[0]) > 0


def _is_noun(word: Word) -> bool:
    if word.pos1 == "接尾辞":
        return word.pos2 in ("名詞的", "形状詞的")
    is_adjectival_noun = word.pos1 == "形状詞" and word.pos2 == "一般"
    return (
        is_adjectival_noun or is_katakana(word.surface) or word.pos1 in ("名詞", "接頭辞", "記号")
    )
