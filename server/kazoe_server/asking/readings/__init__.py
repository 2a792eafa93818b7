"""What a question may mean: a draft of a query for each reading, the likeliest first."""

from kazoe_server.asking.cues import Cue
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.question import Question
from kazoe_server.asking.readings import amounts, articles, words
from kazoe_server.asking.readings.bounds import bounded


def readings(question: Question) -> list[Draft]:
    """Empty if the question lacks what any command needs."""
    return [bounded(draft, question) for draft in _by_what_is_wanted(question)]


def _by_what_is_wanted(question: Question) -> list[Draft]:
    """The more particular wishes come first, since their questions have the others' cues too."""
    has = question.has
    if has(Cue.WATCH) and question.wanted:
        return articles.watching(question)
    if drafts := words.about_words(question) or amounts.distribution(question):
        return drafts
    if has(Cue.FIRST) and question.wanted and not has(Cue.STORY, Cue.HOW_MANY):
        return [draft.ordered(Cue.OLDEST) for draft in articles.matching("articles", question)]
    if amounts.wants_a_count(question):
        return amounts.counts(question)
    if not question.wanted:
        return articles.without_subject(question)
    if drafts := amounts.figures(question) or amounts.values_or_coverage(question):
        return drafts
    if has(Cue.SEARCH) and not has(Cue.ARTICLES, Cue.NEWS):
        return articles.hits(question)
    if has(Cue.STORY, Cue.WHAT_HAPPENED) or (has(Cue.COURSE) and not has(Cue.ARTICLES)):
        return articles.story(question)
    if has(Cue.TOPICS) or (has(Cue.MAIN) and has(Cue.NEWS)):
        return [Draft("topic list", (question.story_name(),)), articles.story(question)[0]]
    return articles.whatever_is_held(question)
