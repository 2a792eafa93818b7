"""The commands that match patterns."""

from kazoe_query.commands.entry import TEXT_OPTIONS, Command
from kazoe_query.language import translatable

COMMANDS = {
    "search": Command(
        summary=translatable("Hits in context, newest first."),
        handler="search.search",
        argument="pattern",
        placeholder="PATTERN",
        options=(*TEXT_OPTIONS, "sort"),
        examples=(
            "search [20..40]歳の",
            "search ライブドア NEAR 逮捕",
            "search [100億..]円 sort:largest",
        ),
        sorts=("date", "oldest", "value", "largest", "left", "right", "relevance"),
    ),
    "count": Command(
        summary=translatable("How many hits and articles, in all or by period or outlet."),
        handler="count.count",
        argument="pattern",
        placeholder="PATTERN",
        options=(*TEXT_OPTIONS, "by", "only"),
        examples=("count ライブドア", "count ライブドア by:month"),
    ),
    "numbers": Command(
        summary=translatable("The ranges that the matched values fall into."),
        handler="numbers.numbers",
        argument="pattern",
        placeholder="PATTERN",
        options=TEXT_OPTIONS,
        examples=("numbers [..]歳の",),
    ),
    "usage": Command(
        summary=translatable("The usual phrases after a pattern, or in the place of its *."),
        handler="usage.usage",
        argument="term",
        placeholder="PATTERN",
        options=TEXT_OPTIONS,
        examples=("usage [20..40]歳の", "usage *容疑"),
        default_limit=20,
    ),
    "synonyms": Command(
        summary=translatable("Terms that stand in the same contexts."),
        handler="synonyms.synonyms",
        argument="term",
        placeholder="TERM",
        options=TEXT_OPTIONS,
        examples=("synonyms 上昇",),
        default_limit=20,
    ),
}
