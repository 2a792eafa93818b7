"""The commands about stories."""

from kazoe_query.commands.entry import ARTICLE_FILTERS, Command
from kazoe_query.language import translatable

COMMANDS = {
    "topic list": Command(
        summary=translatable("Topics, largest first."),
        handler="topic.list_topics",
        argument="optional text",
        placeholder="[TERM]",
        options=(*ARTICLE_FILTERS, "limit", "sort"),
        examples=("topic list", "topic list until:2006-01 sort:rising"),
        sorts=("size", "rising", "date"),
        default_limit=20,
    ),
    "topic track": Command(
        summary=translatable("The story that is about a term, phase by phase."),
        handler="topic.track",
        argument="text",
        placeholder="TERM",
        options=(*ARTICLE_FILTERS, "limit"),
        examples=("topic track ライブドア",),
    ),
    "topic show": Command(
        summary=translatable("A topic by its id."),
        handler="topic.show",
        argument="text",
        placeholder="ID",
        options=(*ARTICLE_FILTERS, "limit"),
    ),
    "topic articles": Command(
        summary=translatable("The cluster and topic of every dated article."),
        handler="topic.articles",
        options=(*ARTICLE_FILTERS, "limit"),
        examples=("topic articles limit:10",),
    ),
    "topic relate": Command(
        summary=translatable("Topics whose coverage moves with a series file or a statistic."),
        handler="topic_series.relate",
        argument="text",
        placeholder="SERIES",
        options=(*ARTICLE_FILTERS, "limit", "column"),
        default_limit=20,
    ),
    "topic predict": Command(
        summary=translatable(
            "The latest articles, by how likely a rise of the series follows them."
        ),
        handler="topic_series.predict",
        argument="text",
        placeholder="SERIES",
        options=(*ARTICLE_FILTERS, "limit", "column"),
        default_limit=20,
    ),
}
