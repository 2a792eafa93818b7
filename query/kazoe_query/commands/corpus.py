"""The commands about the corpus itself."""

from kazoe_query.commands.entry import Command
from kazoe_query.language import translatable

COMMANDS = {
    "show": Command(
        summary=translatable("An article, with a pattern's hits marked."),
        handler="show.show",
        argument="id and pattern",
        placeholder="ARTICLE [PATTERN]",
        options=("as",),
        row="the article",
        fields="id date title body source url time fields marks",
    ),
    "status": Command(
        summary=translatable("The corpus's figures."),
        handler="status.status",
        examples=("status",),
        cost="instant",
        row="the corpus",
        fields="articles undated characters numbers first last sources fields "
        "segments generation format demo",
    ),
}
