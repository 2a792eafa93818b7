"""The commands about statistics."""

from kazoe_query.commands.entry import ARTICLE_FILTERS, Command
from kazoe_query.language import translatable

COMMANDS = {
    "graph": Command(
        summary=translatable(
            "The points of a statistic; alone, the statistics that the corpus holds."
        ),
        handler="graph.graph",
        argument="optional text",
        placeholder="[NAME, ...]",
        options=(*ARTICLE_FILTERS, "limit", "sort"),
        examples=("graph 内閣支持率", "graph 内閣支持率, 内閣不支持率", "graph"),
        sorts=("date", "value", "largest"),
    ),
    "graph reject": Command(
        summary=translatable("Leave a wrong point out of graphs."),
        handler="graph.reject",
        argument="text",
        placeholder="POINT",
        writes=True,
    ),
    "graph restore": Command(
        summary=translatable("Take a rejected point back."),
        handler="graph.restore",
        argument="text",
        placeholder="POINT",
        writes=True,
    ),
    "graph alias": Command(
        summary=translatable("Give a statistic another name."),
        handler="graph.alias",
        argument="text",
        placeholder="ALIAS = NAME",
        writes=True,
    ),
    "graph unalias": Command(
        summary=translatable("Forget an alias."),
        handler="graph.unalias",
        argument="text",
        placeholder="ALIAS",
        writes=True,
    ),
    "graph corrections": Command(
        summary=translatable("The rejected points and the aliases."),
        handler="graph.corrections",
        examples=("graph corrections",),
    ),
}
