import pytest

from search.engine import Engine, article

ARTICLES = [
    article("a", "東京都と東京都庁と東京都民。京都の寺。", "2006-01-16", 地域="沖縄"),
    article("b", "子どもが走った。子供の靴と子どもの靴。", "2006-02-15"),
    article("k", "ネコの譲渡会。ネコの餌とねこの餌。", "2006-02-15"),
    article("c", "負債は200億円。値上げと人手不足。100億円以上の損。売上と売上げ。", "2006-02-15"),
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    return Engine(tmp_path_factory.mktemp("corpus"), ARTICLES, ("search", "words"))


@pytest.mark.parametrize(
    ("query", "named", "offer", "hits"),
    [
        ("count 京都", "東京都", "count 京都 as:word", 1),
        ("count 子供 by:year", "子ども", "count 子供 by:year as:word", 3),
        ("count 走る", "走っ", "count 走る as:word", 1),
        ("count ねこの譲渡会", "ネコの譲渡会", "count ネコの譲渡会", 1),
        ("count ねこの餌", "ネコの餌", "count (ねこの餌 OR ネコの餌)", 2),
        ("count 子供の靴", "子どもの靴", "count 子供の靴 as:word", 2),
        ("count 値上げ、人手不足", "compare", "count 値上げ, 人手不足", 2),
        ("search 値上げ、京都 寺", "any of", "search (値上げ OR 京都) 寺", 5),
        ("search 100億円以上 in:body", "as it is written", "search [100億..]円 in:body", 2),
        ("count 手不 as:word by:year", "only inside longer words", "count 手不 by:year", 1),
        ("related 手不 limit:5", "only inside longer words", "search 手不 limit:5", 1),
    ],
)
def test_a_note_offers_the_better_query(engine, query, named, offer, hits):
    result = engine.result(query)
    assert any(named in note and note.endswith(offer) for note in result.notes), result.notes
    assert offer in result.meta["offers"]
    assert sum(row.get("hits", 1) for row in engine.rows(offer)) == hits


@pytest.mark.parametrize(
    "query",
    [
        "count 寺",
        "count 売上",  # the other spelling holds this one
        'count "京都"',
        "count 京都 as:word",
        "count 京都 only:hits",
        "search 京都",
        'search "100億円以上"',
        "count 寺 since:2006-01 until:2006-02-15",
    ],
)
def test_a_query_that_does_as_it_seems_has_no_note(engine, query):
    assert not engine.result(query).notes


def test_the_other_kana_are_named_without_morphology(tmp_path):
    assert "ネコの譲渡会" in Engine(tmp_path, ARTICLES).result("count ねこの譲渡会").notes[-1]


@pytest.mark.parametrize(
    ("filters", "note"),
    [
        ("since:先月", "The corpus ends on 2006-02-15, before this period begins."),
        ("until:2006-02", "The corpus ends on 2006-02-15, before this period does."),
        ("until:2005", "The corpus begins on 2006-01-16, after this period ends."),
        ("where:地域=沖縄県", "No article has 地域=沖縄県. The corpus has: 沖縄"),
        ("where:地方=沖縄", "No field is called 地方. The corpus has: 地域"),
    ],
)
def test_a_filter_that_the_corpus_cannot_meet_gets_a_note(engine, filters, note):
    for command in ("search 寺", "count 寺", "articles"):
        assert engine.result(f"{command} {filters}").notes[0] == note
