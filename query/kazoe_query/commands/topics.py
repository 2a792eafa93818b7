"""The commands about stories."""

from kazoe_query.commands.entry import (
    ARTICLE_FILTERS,
    CORRECTION_FIELDS,
    Command,
    correcting,
    taking_back,
)
from kazoe_query.language import translatable

COMMANDS = {
    "topic list": Command(
        summary=translatable("Topics, largest first."),
        handler="topic.list_topics",
        row="a topic",
        fields="topic labels start end size headline article",
        page="topics",
        lookup="topic",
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
        row="a phase",
        fields="topic cluster start end labels headline articles",
        page="topics",
        lookup="topic",
        argument="text",
        placeholder="TERM",
        options=(*ARTICLE_FILTERS, "limit"),
        examples=("topic track ライブドア",),
    ),
    "topic show": Command(
        summary=translatable("A topic by its id."),
        handler="topic.show",
        row="a phase",
        fields="topic cluster start end labels headline articles",
        page="topics",
        argument="text",
        placeholder="ID",
        options=(*ARTICLE_FILTERS, "limit"),
    ),
    "topic articles": Command(
        summary=translatable("The cluster and topic of every dated article."),
        handler="topic.articles",
        may_be_slow=True,
        row="an article",
        fields="article cluster topic",
        page="topics",
        options=(*ARTICLE_FILTERS, "limit"),
        examples=("topic articles limit:10",),
    ),
    "topic relate": Command(
        summary=translatable("Topics whose coverage moves with a series file or a statistic."),
        handler="topic_series.relate",
        may_be_slow=True,
        row="a topic or theme",
        fields="topic labels lag correlation p size",
        page="topics",
        lookup="series",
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
        may_be_slow=True,
        row="an article",
        fields="article date title topic probability",
        page="topics",
        lookup="series",
        argument="text",
        placeholder="SERIES",
        options=(*ARTICLE_FILTERS, "limit", "column"),
        default_limit=20,
    ),
    "topic merge": correcting(
        translatable("Make two topics one."), "topic_corrections.merge", "topics", "ID ID"
    ),
    "topic unmerge": taking_back(
        translatable("Take a merge back."), "topic_corrections.unmerge", "topics", "ID [ID]"
    ),
    "topic detach": correcting(
        translatable("Take an article out of its topic."),
        "topic_corrections.detach",
        "topics",
        "ARTICLE",
    ),
    "topic restore": taking_back(
        translatable("Put a detached article back."),
        "topic_corrections.restore",
        "topics",
        "ARTICLE",
    ),
    "topic corrections": Command(
        summary=translatable("The merged topics and the detached articles."),
        handler="topic_corrections.corrections",
        row="a correction",
        fields=CORRECTION_FIELDS,
        page="topics",
        examples=("topic corrections",),
    ),
}
