"""The command table. It feeds the parser, help, completion and the reference."""

from typing import Literal, NamedTuple

Argument = Literal["none", "pattern", "term", "text", "optional text", "id and pattern"]


class Option(NamedTuple):
    summary: str
    example: str
    values: tuple[str, ...] = ()
    """Empty where the value is free, or depends on the command."""


class Command(NamedTuple):
    argument: Argument
    placeholder: str
    summary: str
    options: tuple[str, ...]
    examples: tuple[str, ...]
    """Each of them runs on the demo corpus."""
    sorts: tuple[str, ...] = ()
    """The first is the default."""
    default_limit: int | None = None


OPTIONS = {
    "since": Option("From this year, month or day on.", "since:2006-01"),
    "until": Option("Up to and including this year, month or day.", "until:2006"),
    "source": Option("Only this outlet; repeat it for several.", "source:NAME"),
    "in": Option("Only the title, or only the body.", "in:title", ("title", "body")),
    "limit": Option("At most this many rows, or `limit:all`.", "limit:50"),
    "sort": Option("The order of the rows.", "sort:date"),
    "by": Option(
        "A row a period or outlet.", "by:month", ("day", "week", "month", "year", "source")
    ),
    "only": Option("Skip counting articles, which is faster.", "only:hits", ("hits",)),
    "column": Option("The column of the series file to use.", "column:volume"),
}

_ARTICLES = ("since", "until", "source")
_TEXT = (*_ARTICLES, "in", "limit")

COMMANDS = {
    "search": Command(
        "pattern",
        "PATTERN",
        "Hits in context, newest first.",
        (*_TEXT, "sort"),
        ("search [20..40]歳の", "search ライブドア NEAR 逮捕", "search [100億..]円 sort:largest"),
        sorts=("date", "oldest", "value", "largest", "left", "right", "relevance"),
    ),
    "count": Command(
        "pattern",
        "PATTERN",
        "How many hits and articles, in all or by period or outlet.",
        (*_TEXT, "by", "only"),
        ("count ライブドア", "count ライブドア by:month"),
    ),
    "numbers": Command(
        "pattern",
        "PATTERN",
        "The ranges that the matched values fall into.",
        _TEXT,
        ("numbers [..]歳の",),
    ),
    "usage": Command(
        "term",
        "PATTERN",
        "The usual phrases after a pattern, or in the place of its *.",
        _TEXT,
        ("usage [20..40]歳の", "usage *容疑"),
        default_limit=20,
    ),
    "synonyms": Command(
        "term",
        "TERM",
        "Terms that stand in the same contexts.",
        _TEXT,
        ("synonyms 上昇",),
        default_limit=20,
    ),
    "topic list": Command(
        "optional text",
        "[TERM]",
        "Topics, largest first.",
        (*_ARTICLES, "limit", "sort"),
        ("topic list", "topic list until:2006-01 sort:rising"),
        sorts=("size", "rising", "date"),
        default_limit=20,
    ),
    "topic track": Command(
        "text",
        "TERM",
        "The story that is about a term, phase by phase.",
        (*_ARTICLES, "limit"),
        ("topic track ライブドア",),
    ),
    "topic show": Command("text", "ID", "A topic by its id.", (*_ARTICLES, "limit"), ()),
    "topic articles": Command(
        "none",
        "",
        "The cluster and topic of every dated article.",
        (*_ARTICLES, "limit"),
        ("topic articles limit:10",),
    ),
    "topic relate": Command(
        "text",
        "SERIES",
        "Topics whose coverage moves with a series file or a statistic.",
        (*_ARTICLES, "limit", "column"),
        (),
        default_limit=20,
    ),
    "topic predict": Command(
        "text",
        "SERIES",
        "The latest articles, by how likely a rise of the series follows them.",
        (*_ARTICLES, "limit", "column"),
        (),
        default_limit=20,
    ),
    "graph": Command(
        "optional text",
        "[NAME, ...]",
        "The points of a statistic; alone, the statistics that the corpus holds.",
        (*_ARTICLES, "limit", "sort"),
        ("graph 内閣支持率", "graph 内閣支持率, 内閣不支持率", "graph"),
        sorts=("date", "value", "largest"),
    ),
    "graph reject": Command("text", "POINT", "Leave a wrong point out of graphs.", (), ()),
    "graph restore": Command("text", "POINT", "Take a rejected point back.", (), ()),
    "graph alias": Command("text", "ALIAS = NAME", "Give a statistic another name.", (), ()),
    "graph unalias": Command("text", "ALIAS", "Forget an alias.", (), ()),
    "graph corrections": Command(
        "none", "", "The rejected points and the aliases.", (), ("graph corrections",)
    ),
    "show": Command(
        "id and pattern", "ARTICLE [PATTERN]", "An article, with a pattern's hits marked.", (), ()
    ),
    "status": Command("none", "", "The corpus's figures.", (), ("status",)),
}

VERBS = tuple(dict.fromkeys(name.split()[0] for name in COMMANDS))


def option_values(command: str, option: str) -> tuple[str, ...]:
    """The values that an option may take in a command; empty where it is free."""
    return COMMANDS[command].sorts if option == "sort" else OPTIONS[option].values
