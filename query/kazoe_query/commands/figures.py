"""The commands about statistics."""

from kazoe_query.commands.entry import (
    ARTICLE_FILTERS,
    CORRECTION_FIELDS,
    Command,
    correcting,
    taking_back,
)
from kazoe_query.language import translatable

_OPTIONS = (*ARTICLE_FILTERS, "by", "series", "topic", "confidence", "limit", "sort")
_SORTS = ("date", "value", "largest")
_POINT = (
    "point series name start end value unit owner basis confidence article sentence mark sources"
)

COMMANDS = {
    "graph": Command(
        summary=translatable(
            "The points of a statistic; alone, the statistics that the corpus holds."
        ),
        handler="graph.graph",
        argument="optional text",
        placeholder="[NAME, ...]",
        options=_OPTIONS,
        examples=("graph 内閣支持率", "graph 内閣支持率, 内閣不支持率", "graph"),
        sorts=_SORTS,
        row="a point; alone, a statistic",
        fields=_POINT,
        other_fields="articles",
        page="graphs",
        lookup="statistic",
    ),
    "figures": Command(
        summary=translatable("The facts of a statistic as a table, with their headlines."),
        handler="graph.figures",
        argument="name and range",
        placeholder="NAME [RANGE]",
        options=_OPTIONS,
        examples=("figures 内閣支持率 [50..]",),
        sorts=_SORTS,
        row="a fact, once however often it was reported",
        fields=f"{_POINT} date title source url",
        page="graphs",
        lookup="statistic",
    ),
    "graph reject": correcting(
        translatable("Leave a wrong point out of graphs."),
        "graph_corrections.reject",
        "graphs",
        "POINT",
    ),
    "graph restore": taking_back(
        translatable("Take a rejected point back."), "graph_corrections.restore", "graphs", "POINT"
    ),
    "graph alias": correcting(
        translatable("Give a statistic another name."),
        "graph_corrections.alias",
        "graphs",
        "ALIAS = NAME",
    )._replace(lookup="statistic"),
    "graph unalias": taking_back(
        translatable("Forget an alias."), "graph_corrections.unalias", "graphs", "ALIAS"
    ),
    "graph corrections": Command(
        summary=translatable("The rejected points and the aliases."),
        handler="graph_corrections.corrections",
        row="a correction",
        fields=CORRECTION_FIELDS,
        page="graphs",
        examples=("graph corrections",),
    ),
}
