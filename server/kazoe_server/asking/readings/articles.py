"""Questions for articles and stories, and those that do not say what they want."""

from dataclasses import replace

from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.holdings import names_a_measure
from kazoe_server.asking.question import Question
from kazoe_server.asking.readings.bounds import is_this_morning, spanning

_OF_A_PERIOD = (Cue.TOPICS, Cue.WHAT_HAPPENED, Cue.STORY, Cue.COURSE, Cue.TREND, Cue.RISING)


def matching(command: str, question: Question) -> list[Draft]:
    """`articles` or `search`. AとB is read as both, and else as either."""
    if question.order in (Cue.LARGEST, Cue.SMALLEST):  # only hits have values, of their ranges
        command = "search" if "[" in question.pattern() else "articles"
    both = Draft(command, (question.pattern(),))
    either = Draft(command, (question.pattern("OR"),), label=_("Articles with any of them"))
    if either.subjects == both.subjects or question.has(Cue.BOTH):
        return [both]
    return [replace(both, if_empty=_("No article has all of them, so these have any.")), either]


def hits(question: Question) -> list[Draft]:
    """A phrase that the corpus holds is searched for whole, and any other by its terms."""
    phrase, subjects = question.phrase, question.subjects
    if phrase and " " not in phrase.text and phrase.end >= subjects[-1].end:
        is_simple = not question.quantity and all(each.link == "AND" for each in subjects)
        if is_simple and subjects[1:] and question.holdings.holds(phrase.pattern):
            return [Draft("search", (phrase.pattern,))]
    return matching("search", question)


def watching(question: Question) -> list[Draft]:
    """A question changes nothing, so the command that would is only offered."""
    pattern = (question.pattern(),)
    return [Draft("articles", pattern), Draft("watch", pattern), Draft("unwatch", pattern)]


def graph(question: Question) -> Draft:
    return Draft("graph", tuple(map(quote_if_needed, question.names())))


def story(question: Question) -> list[Draft]:
    term, name = question.story_name(), question.names()[0]
    note = _("No story is about {term}, so these are its articles.").format(term=term)
    drafts = [Draft("topic track", (term,), if_empty=note), matching("articles", question)[0]]
    if not question.holdings.is_statistic(name):
        return drafts
    return [graph(question), drafts[0]] if names_a_measure(name) else [*drafts, graph(question)]


def whatever_is_held(question: Question) -> list[Draft]:
    """The question names a subject, and says little of what it wants."""
    has, name = question.has, question.names()[0]
    if has(Cue.ARTICLES, Cue.NEWS, Cue.LIST, Cue.TITLE):
        return matching("articles", question)
    if question.quantity or "[" in question.pattern():
        return hits(question)
    if names_a_measure(name) and question.holdings.is_statistic(name):
        return [graph(question), matching("articles", question)[0]]
    if has(Cue.REQUEST, Cue.WHEN, Cue.NEWEST) or question.is_asked or question.times:
        return [*matching("articles", question), Draft("topic track", (question.story_name(),))]
    return hits(question)


def without_subject(question: Question) -> list[Draft]:
    has, when = question.has, spanning(question.times)
    is_longer = when is not None and when.since != when.until  # than a day
    topics, articles, brief = Draft("topic list"), Draft("articles"), Draft("brief")
    if has(Cue.CORPUS) and not has(Cue.STATISTICS, Cue.TOPICS):
        return [Draft("status")]
    if has(Cue.STATISTICS) or (has(Cue.TREND) and not when):
        return [Draft("graph"), Draft("status")]
    is_now = is_this_morning(when, question) if when else has(Cue.NEWEST) and not has(Cue.TOPICS)
    if has(Cue.BRIEF) or (is_now and has(Cue.WHAT_HAPPENED, Cue.COURSE, Cue.TOPICS)):
        return [brief, articles]
    if has(Cue.STORY) and not is_longer and not has(Cue.TOPICS):
        return [brief, topics]
    is_news_of_a_period = has(Cue.NEWS) and is_longer and not has(Cue.LIST, Cue.ARTICLES)
    if has(*_OF_A_PERIOD, Cue.MAIN, Cue.LARGEST) or is_news_of_a_period:
        return [topics, articles if is_longer else brief]
    if has(Cue.NEWS, Cue.ARTICLES, Cue.LIST, Cue.TITLE) or when or question.filters:
        return [articles, topics if is_longer else brief]
    if question.phrase and has(Cue.SEARCH):
        return [Draft("search", (question.phrase.pattern,))]
    return []
