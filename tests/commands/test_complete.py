import pytest

from kazoe_query.parser import parse
from kazoe_server.commands.complete import complete
from search.engine import Engine, article


def offered(corpus, text, kind):
    """The queries that the candidates of one kind lead to."""
    candidates = corpus.complete(text, len(text))
    return [text[: each["start"]] + each["text"] for each in candidates if each["kind"] == kind]


@pytest.mark.parametrize(
    ("text", "kind", "completed"),
    [
        ("search ライブ", "phrase", "search ライブドア"),
        ("count 逮捕 AND (ライブ", "phrase", "count 逮捕 AND (ライブドア"),
        ("search [20..40]歳の", "phrase", "search [20..40]歳の女性"),
        ("search 堀江*ライブ", "phrase", "search 堀江*ライブドア"),
        ("usage *容疑", "phrase", "usage *容疑者"),
        ('search "ライブ', "phrase", 'search "ライブドア"'),
        ("graph 内閣", "statistic", "graph 内閣支持率"),
        ("graph 内閣支持率, 不支", "statistic", "graph 内閣支持率, 不支持率"),
        ("topic track ライブ", "topic", "topic track ライブドア"),
        ("search 逮捕 source:かぞ", "source", "search 逮捕 source:かぞえ新聞"),
        ("sea", "command", "search"),
    ],
)
def test_the_corpus_completes_what_is_typed(demo, text, kind, completed):
    assert completed in offered(demo, text, kind)


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    articles = [
        article("a", "景気回復。iPhone 5を発売。", source="Daily News"),
        article("b", "景気対策。", source="甲"),
    ]
    return Engine(tmp_path_factory.mktemp("complete"), articles).snapshot


def texts(snapshot, text, offset=None):
    return [each["text"] for each in complete(text, offset or len(text), snapshot)]


def test_filters_anywhere_in_the_query_narrow_the_phrases(snapshot):
    assert texts(snapshot, "search 景気 source:甲 since:", 9) == ["景気対策"]


def test_a_name_with_a_space_is_quoted(snapshot):
    (name,) = texts(snapshot, "search 景気 source:dai")
    assert parse(f"search 景気 source:{name}").options.sources == ("Daily News",)


def test_no_prefix_of_a_query_makes_it_fail(snapshot):
    queries = [
        'search ("iphone 5" OR [1..x]円*""景気*) since:20 source:"D',
        "graph 景気, ",
        "topic track 景",
    ]
    offers = [texts(snapshot, query, end) for query in queries for end in range(-1, len(query) + 2)]
    assert ['"Daily News"'] in offers
    assert texts(snapshot, "search " + "あ" * 20_000) == []
