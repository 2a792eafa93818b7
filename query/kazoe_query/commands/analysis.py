"""The commands that list or sum up many articles."""

from kazoe_query.commands.entry import ARTICLE_FILTERS, TEXT_OPTIONS, Command
from kazoe_query.language import translatable

_WATCH_OPTIONS = ("source", "where", "in", "as")

COMMANDS = {
    "articles": Command(
        summary=translatable("Articles with their best passage, newest first."),
        handler="articles.articles",
        argument="optional pattern",
        placeholder="[PATTERN]",
        options=(*TEXT_OPTIONS, "as", "sort"),
        examples=("articles since:2006-01-16 until:2006-01-18", "articles ライブドア NEAR 逮捕"),
        sorts=("date", "oldest", "relevance"),
        may_be_slow=True,
        row="an article, newest first",
        fields="article date time title source url fields hits passage marks",
        page="analysis",
    ),
    "keywords": Command(
        summary=translatable("The words that are typical of some articles."),
        handler="keywords.keywords",
        argument="optional pattern",
        placeholder="[PATTERN]",
        options=(*TEXT_OPTIONS, "as", "vs"),
        examples=("keywords since:2006 until:2006 vs:2005", "keywords ライブドア"),
        default_limit=20,
        may_be_slow=True,
        row="a word that is typical of those articles",
        fields="term articles score query",
        page="analysis",
    ),
    "related": Command(
        summary=translatable("The words that share a pattern's sentences."),
        handler="keywords.related",
        argument="pattern",
        placeholder="PATTERN",
        options=(*TEXT_OPTIONS, "as"),
        examples=("related ライブドア",),
        default_limit=20,
        may_be_slow=True,
        row="a word that shares its sentences",
        fields="term articles score query",
        page="analysis",
    ),
    "brief": Command(
        summary=translatable("The newest day's stories and figures, and what is watched."),
        handler="brief.brief",
        options=(*ARTICLE_FILTERS, "limit"),
        examples=("brief", "brief since:2006-01-16 until:2006-01-23"),
        row="a story, figure or watched article of the newest day",
        fields="section",
        page="analysis",
    ),
    "watch": Command(
        summary=translatable("Have brief list a pattern's hits, or list what is watched."),
        handler="watch.watch",
        argument="optional pattern",
        placeholder="[PATTERN]",
        options=_WATCH_OPTIONS,
        examples=("watch",),
        writes=True,
        row="a standing query",
        fields="pattern",
        page="analysis",
    ),
    "unwatch": Command(
        summary=translatable("Stop watching a pattern."),
        handler="watch.unwatch",
        lookup="watch",
        argument="pattern",
        placeholder="PATTERN",
        options=_WATCH_OPTIONS,
        writes=True,
        page="analysis",
    ),
}
