"""The commands about statistics."""

from kazoe_query.commands.entry import ARTICLE_FILTERS, Command
from kazoe_query.language import translatable

_OPTIONS = (*ARTICLE_FILTERS, "series", "topic", "confidence", "limit", "sort")
_SORTS = ("date", "value", "largest")
_POINT = (
    "point series name start end value unit owner basis confidence article sentence mark sources"
)
_CORRECTION = "kind key value"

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
        other_fields="points",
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
    "graph reject": Command(
        summary=translatable("Leave a wrong point out of graphs."),
        handler="graph_corrections.reject",
        row="a correction",
        fields=_CORRECTION,
        page="graphs",
        argument="text",
        placeholder="POINT",
        writes=True,
    ),
    "graph restore": Command(
        summary=translatable("Take a rejected point back."),
        handler="graph_corrections.restore",
        row="a correction",
        fields=_CORRECTION,
        page="graphs",
        argument="text",
        placeholder="POINT",
        writes=True,
    ),
    "graph alias": Command(
        summary=translatable("Give a statistic another name."),
        handler="graph_corrections.alias",
        row="a correction",
        fields=_CORRECTION,
        page="graphs",
        argument="text",
        placeholder="ALIAS = NAME",
        lookup="statistic",
        writes=True,
    ),
    "graph unalias": Command(
        summary=translatable("Forget an alias."),
        handler="graph_corrections.unalias",
        row="a correction",
        fields=_CORRECTION,
        page="graphs",
        argument="text",
        placeholder="ALIAS",
        writes=True,
    ),
    "graph corrections": Command(
        summary=translatable("The rejected points and the aliases."),
        handler="graph_corrections.corrections",
        row="a correction",
        fields=_CORRECTION,
        page="graphs",
        examples=("graph corrections",),
    ),
}
