import pytest

from kazoe_query.parser import parse
from kazoe_server.commands import cost
from search.engine import Engine, article


@pytest.fixture(scope="module")
def is_cheap(tmp_path_factory):
    articles = [
        article(str(n), "景気の話。" * 50, f"{1900 + n}-01-01", source=f"社{n}", 地域="沖縄")
        for n in range(100)
    ]
    snapshot = Engine(tmp_path_factory.mktemp("cost"), articles).snapshot
    return lambda text: cost.is_cheap(parse(text), snapshot)


@pytest.mark.parametrize(
    "text", ["status", "search 景気", "count 景気 by:month", "count 景気, 話 by:quarter"]
)
def test_what_has_few_hits_and_cells_is_cheap(is_cheap, text):
    assert is_cheap(text)


@pytest.mark.parametrize(
    "text",
    [
        "usage 景気",
        "search 景気 sort:right",
        "count 景気 by:day,source",
        "count 景気 by:地域",
        "count 景気 where:地域=沖縄",
        "count 景気 as:word",
        "count 景気, 景気*話",
        "count 景気 by:year series:内閣支持率",
    ],
)
def test_what_has_no_small_bound_is_not(is_cheap, text):
    assert not is_cheap(text)


def test_the_hits_of_compared_terms_add_up(is_cheap, monkeypatch):
    monkeypatch.setattr(cost, "AFFORDABLE", 7000)
    assert is_cheap("count 景気") and is_cheap("count 話") and not is_cheap("count 景気, 話")
    assert not is_cheap("count 景気 in:body")
