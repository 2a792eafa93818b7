"""Questions about words: `synonyms`, `usage`, `related` and `keywords`."""

from kazoe_query.language import _
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.question import Question

_NOT_ABOUT_WORDS = (Cue.HOW_MANY, Cue.TREND, Cue.FIRST, Cue.COMPARE, Cue.HOW_MUCH)
_ABOUT_ARTICLES = (Cue.ARTICLES, Cue.NEWS, Cue.STORY, Cue.COURSE, Cue.TOPICS, Cue.WHAT_HAPPENED)


def about_words(question: Question) -> list[Draft]:
    command, word = command_about_words(question), question.word()
    if command is None:
        return []
    if command == "keywords" or (word is None and question.times):
        return [Draft("keywords", (question.pattern(),) if question.wanted else ())]
    if word is None:
        return []
    related, synonyms = Draft("related", (word,)), Draft("synonyms", (word,))
    if command == "related":
        return [related] if question.has(Cue.RELATED, Cue.TOGETHER) else [related, synonyms]
    if command == "synonyms":
        return [synonyms]
    before = Draft("usage", (f"*{word}",), label=_("What comes before it"))
    after = Draft("usage", (word,), label=_("What comes after it"))
    if question.has(Cue.BEFORE):
        return [before]
    return [after] if question.has(Cue.AFTER) else [after, before]


def command_about_words(question: Question) -> str | None:
    has = question.has
    if has(Cue.SYNONYMS):
        return "synonyms"
    if has(*_NOT_ABOUT_WORDS) and not has(Cue.KEYWORDS, Cue.WORD):
        return None
    if has(Cue.HOW_MANY, Cue.TREND, Cue.FIRST, Cue.DISTRIBUTION):
        return None
    asks_for_words = has(Cue.WORD, Cue.KEYWORDS)
    if has(Cue.RELATED) or (asks_for_words and has(Cue.TOGETHER)):
        return "related"
    if has(Cue.NEAR) and (asks_for_words or not has(*_ABOUT_ARTICLES)) and not question.quantity:
        return "synonyms"
    asks_what_comes = asks_for_words or not (has(*_ABOUT_ARTICLES) or question.subjects[1:])
    if has(Cue.USAGE) or (asks_what_comes and has(Cue.BEFORE, Cue.AFTER) and not question.quantity):
        return "usage"
    if has(Cue.KEYWORDS) or (has(Cue.WORD) and has(Cue.COMMON, Cue.MAIN, Cue.RISING)):
        return "keywords"
    # Words are wanted, and the question says in some other way which.
    if has(Cue.WORD) and not has(Cue.SEARCH):
        return "keywords" if has(Cue.ARTICLES, Cue.NEWS) else "related"
    return None
