"""The words that say what a question wants and not what it is about. `cues.toml` lists them."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cache
from pathlib import Path

from kazoe_query.scripts import KANJI, is_hiragana, to_hiragana
from kazoe_server.text.morphology import morphology


class Cue(Enum):
    # What is wanted
    HOW_MANY = auto()
    HOW_MUCH = auto()
    TREND = auto()
    COURSE = auto()
    """How something went: a statistic's trend, or else a story."""
    STORY = auto()
    TOPICS = auto()
    WHAT_HAPPENED = auto()
    """To a subject, its story; in a period, the main ones."""
    BRIEF = auto()
    NEWS = auto()
    ARTICLES = auto()
    LIST = auto()
    SEARCH = auto()
    FIRST = auto()
    STATISTICS = auto()
    CORPUS = auto()
    DISTRIBUTION = auto()
    SYNONYMS = auto()
    USAGE = auto()
    RELATED = auto()
    KEYWORDS = auto()
    COMPARE = auto()
    WATCH = auto()
    BREAKDOWN = auto()
    """By something that is no field of the articles: 男女別."""
    # A request that does not say what it wants
    REQUEST = auto()
    # Orders
    LARGEST = auto()
    SMALLEST = auto()
    NEWEST = auto()
    OLDEST = auto()
    RELEVANT = auto()
    RISING = auto()
    # Where to look
    TITLE = auto()
    BODY = auto()
    WHOLE_WORD = auto()
    ANY_TIME = auto()
    EARLIER = auto()
    LATER = auto()
    # These count only beside another cue, and leave a plain phrase plain.
    WORD = auto()
    NEAR = auto()
    TOGETHER = auto()
    BEFORE = auto()
    AFTER = auto()
    COMMON = auto()
    MAIN = auto()
    WHEN = auto()
    BOTH = auto()
    EITHER = auto()
    WITHOUT = auto()
    """After what is left out."""
    NOT = auto()
    """Before what is left out."""
    CORRECTION = auto()
    """After what was said by mistake."""
    SAME = auto()
    """It points back to the last answer."""
    AMONG = auto()
    ONLY = auto()
    FILLER = auto()


WANTS = tuple(cue for cue in Cue if cue.value < Cue.REQUEST.value)
ORDERS = (Cue.LARGEST, Cue.SMALLEST, Cue.OLDEST, Cue.NEWEST, Cue.RELEVANT, Cue.RISING)

_SHORTEST_READING = 3  # shorter ones are too often grammar
_UNITS = {
    "day": ("日|ひ", "days?|daily"),
    "week": ("週間?", "weeks?|weekly"),
    "month": ("[かカ]?月|つき", "months?|monthly"),
    "quarter": ("四半期", "quarters?|quarterly"),
    "year": ("年|ねん|とし", "years?|yearly|annually"),
    "fiscal": ("年度", "fiscal years?"),
    "source": (
        "媒体|メディア|新聞社?|社|紙|出典|ソース|情報源|配信元|掲載元|サイト",
        "sources?|outlets?",
    ),
}
_WHICH_OUTLETS = "どんな(?:媒体|メディア)|(?:媒体|メディア)(?=は何|の?一覧)"


def cues_at(text: str, at: int) -> Iterator[tuple[int, Cue]]:
    """The end and the cue of every form that matches at a place."""
    for cue, any_form, forms in _lexicon():
        if any_form.match(text, at):
            for form in forms:
                if match := _compiled(form).match(text, at):
                    yield match.end(), cue


def cues_in_kana_at(text: str, at: int) -> Iterator[tuple[int, Cue]]:
    """The same for cue words that were not converted: すいい, けんさく."""
    if is_hiragana(text[at : at + _SHORTEST_READING]):
        for reading, cue in _readings().items():
            if text.startswith(reading, at):
                yield at + len(reading), cue


def keys_at(text: str, at: int, field_names: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    """The end and the key of `by:` that is asked for there: 月別, どの地域, by month."""
    forms = [(_WHICH_OUTLETS, "source")]
    forms += ((_each(*words), key) for key, words in _UNITS.items())
    named = ((re.escape(folded), name) for folded, name in field_names.items() if folded in text)
    forms += ((_each(word, word), name) for word, name in named)
    for form, key in forms:
        if match := re.compile(form).match(text, at):
            yield match.end(), key


def _each(japanese: str, english: str) -> str:
    before = "毎|各|どの|(?:一番|いちばん|最も)?(?:多い|多かった|少ない|少なかった)"
    after = (
        "別|べつ|ごと|毎|単位|刻み|きざみ|区切り|次|おき|あたり|当たり|で(?:分け|わけ|割|区切|集計)"
    )
    after += "|に(?=何[件回本]|ど[のれ])|間(?=の|[件本回]数)"
    in_english = f"(?:(?:by|per|each|every|which) |(?=[a-z]+ly))(?:{english})\\b"
    return f"(?:{before})(?:{japanese})|(?:[1一]|ひと)?(?:{japanese})(?:{after})|{in_english}"


@cache
def _lexicon() -> list[tuple[Cue, re.Pattern[str], list[str]]]:
    tables = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    lexicon = []
    for cue in Cue:
        forms: list[str] = []
        for language in ("japanese", "english"):
            listed = tables[language].get(cue.name.lower(), "")
            listed = re.sub("<([a-z]+)>", lambda part: f"({tables['parts'][part[1]]})", listed)
            forms += filter(None, re.split(r",\s+", listed))
        lexicon.append((cue, re.compile("|".join(forms)), forms))
    return lexicon


@cache
def _readings() -> dict[str, Cue]:
    readings: dict[str, Cue] = {}
    for cue, any_form, forms in _lexicon():
        if cue in (*WANTS, *ORDERS):
            for word in filter(any_form.fullmatch, re.findall(f"[{KANJI}]{{2,}}", " ".join(forms))):
                reading = to_hiragana("".join(each.reading for each in morphology().words(word)))
                if len(reading) >= _SHORTEST_READING:
                    readings.setdefault(reading, cue)
    return readings


@cache
def _compiled(form: str) -> re.Pattern[str]:
    return re.compile(form)
