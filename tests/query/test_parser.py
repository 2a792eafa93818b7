import json
import math
import random
from datetime import date

import pytest

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.lexer import quote_if_needed, tokenize, unquote
from kazoe_query.messages import RequestError, decode_error, encode_error
from kazoe_query.options import read_options
from kazoe_query.parser import parse
from kazoe_query.rewriting import argument_as_typed, options_as_typed
from kazoe_query.syntax import Numeral, Range, Term, Text, reported_range
from kazoe_query.terms import spell_literal


def shape(pattern):
    if isinstance(pattern, Term):
        return "*".join(
            "".join(getattr(p, "text", "#") for p in phrase) for phrase in pattern.phrases
        )
    return f"{pattern.operator}({' '.join(map(shape, pattern.operands))})"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b OR c", "OR(AND(a b) c)"),
        ("a (b OR c) NOT d NEAR e", "AND(a OR(b c) NOT(NEAR(d e)))"),
        ("ａ　ＯＲ　（ｂ　ＡＮＤ　ｃ）", "OR(a AND(b c))"),
        ("ｶﾞ NOT(b OR c) not(d)", "AND(ガ NOT(OR(b c)) not(d))"),
        ("this or that", "AND(this or that)"),
        ("(商店街（代表者） OR b)", "OR(商店街(代表者) b)"),
        ("(株)ライブドア", "(株)ライブドア"),
        ("https://example.com/a 10:30", "AND(https://example.com/a 10:30)"),
        ('"a OR ""b"" in:title"', 'a or "b" in:title'),
        ("”景気 回復”", "景気 回復"),
        ("景気＊回復", "景気*回復"),
        ("[写真] 「あ〜」 「…」", "AND([写真] 「あ~」 「…」)"),
        ("[あ~ん] 「1番..2番」", "AND([あ~ん] 「1番..2番」)"),
        (") a", "AND() a)"),
        ("“[1..2]", "“#"),
        ("ORANGE", "orange"),
        ("(a)OR b", "AND((a)or b)"),
        ("((a OR b)OR c)", "OR(OR(a b) c)"),
        ("“a b”c “d", "AND(“a b”c “d)"),
        ('"a"b"c"', "abc"),
        ("[1..5]千葉", "#千葉"),
        ("a " * 499 + "OR b", f"OR(AND({'a ' * 498}a) b)"),
    ],
)
def test_structure(text, expected):
    assert shape(parse(f"search {text}").pattern) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (typed, Range(20, 40))
            for typed in ("［２０．．４０］", "「２０。。４０」", "[20〜40]", "[20 .. 四十]")
        ),
        ("[1.5万..2億]", Range(15_000, 200_000_000)),
        ("[100億..]", Range(1e10, math.inf)),
        ("[-3..0]", Range(-3, 0)),
        ("[..]", Range(-math.inf, math.inf)),
        ("[~1000]", Range(800, 1200, 1000)),
        ("[1..5]万", Range(10_000, 50_000)),
        ("[1..5]千万", Range(1e7, 5e7)),
        ("[1..5]千", Range(1000, 5000)),
        ("[..5]", Range(-math.inf, 5)),
        ("[..]億", Range(1e8, math.inf)),
        ("[..5]億", Range(1e8, 5e8)),
        ("[..0.5]億", Range(-math.inf, 5e7)),
        ("1兆2345億6789万1234", Numeral("1兆2345億6789万1234", 1_234_567_891_234)),
        ("二十五", Numeral("二十五", 25)),
        ("12345678901234567890", Text("12345678901234567890")),
    ],
)
def test_numbers(text, expected):
    assert parse(f"count {text}").pattern.phrases == ((expected,),)


def test_options():
    options = parse(
        'SEARCH a ｓｉｎｃｅ：２００８年２月 until:2008/2 source:"A B" source:c in:title limit:5'
    ).options
    assert options[:5] == ("2008-02-01", "2008-02-29", ("A B", "c"), "title", 5)
    options = parse("search a source:“A B” sort:newest in:見出し limit:1,000").options
    assert options[2:6] == (("A B",), "title", 1000, "date")
    assert parse(f"search a limit:{'9' * 30}").options.limit < 2**63
    assert parse("usage a").options.limit == 20
    assert parse("usage a limit:all").options.limit is None


def test_options_of_fields_and_figures():
    options = parse('count a by：year、地域 where:地域=沖縄 where:"a b"="" as:word').options
    assert options.keys == ("year", "地域") and options.by == "year"
    assert options.where == (("地域", "沖縄"), ("a b", ""))
    assert options.whole_words
    assert parse("keywords vs:2004..2005年度").options.versus == ("2004-01-01", "2006-03-31")
    for typed, least in (("", None), ("confidence:all", 0), ("confidence:.8", 0.8)):
        assert parse(f"ask a {typed}").options.confidence == least


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("a, b c", ["a", "b c"]),
        ("値上げ、　人手不足 by:year", ["値上げ", "人手不足"]),
        ("(a OR b), “c d”, 1,000円", ["(a OR b)", "“c d”", "1,000円"]),
        ('"a, b" a,b (a, b) c,', ['"a, b" a,b (a, b) c,']),
    ],
)
def test_a_comma_and_a_space_part_patterns(typed, names):
    patterns = parse(f"count {typed}").patterns
    assert [each.name for each in patterns] == names
    assert [shape(each.pattern) for each in patterns] == [
        shape(parse(f"search {name}").pattern) for name in names
    ]


@pytest.mark.parametrize("typed", ["負債 総額 [100億..]円", "負債 総額［100億．．］円"])
def test_a_range_may_follow_a_name(typed):
    query = parse(f"figures {typed}")
    assert (query.argument, query.bounds, query.unit) == ("負債 総額", Range(1e10, math.inf), "円")
    assert parse("figures 「あ」").bounds is None


@pytest.mark.parametrize(
    ("typed", "name", "unit"),
    [
        ("a", "a", ""),
        ('"a[1..]"', "a[1..]", ""),
        ("a [1..]", "a", ""),
        ("「a」[1..]円", "「a」", "円"),
    ],
)
def test_a_name_and_its_unit(typed, name, unit):
    query = parse(f"figures {typed}")
    assert (query.argument, query.unit) == (name, unit)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("count a vs:2005", r"it takes since:"),
        ("status limit:1", "takes no options"),
        ("search", "as in: search"),
        ("search a AND OR b", "missing before OR"),
        ("search a OR", "missing after OR"),
        ("count " + "a, " * 20 + "b", "At most 20"),
    ],
)
def test_errors_say_what_is_wrong(text, message):
    with pytest.raises(QueryError, match=message):
        parse(text)


def test_the_parts_of_a_query():
    query = parse('topic list limit:3 "a b" since:先月 today:2006-02-15')
    assert (query.command, query.today) == ("topic list", date(2006, 2, 15))
    assert argument_as_typed(query) == '"a b"'
    assert options_as_typed(query, "since", "a b") == "since:先月"
    assert options_as_typed(parse("search since"), "since") == ""
    assert shape(parse("show 7 a").pattern) == "a"
    assert parse("count since:今日").options.since == str(parse("count").today) >= "2020"
    assert read_options("count", tokenize("since:今日"), "since:今日").since >= "2020"
    assert parse("count by:ＹＥＡＲ").options.keys == ("year",)


@pytest.mark.parametrize(
    ("pattern", "number"), [("[1..]a[..2]b[..]", 2), ("[1..]a[..2]", 0), ("[1..]a[..] b", 0)]
)
def test_which_range_numbers_reports(pattern, number):
    assert reported_range(parse(f"search {pattern}").pattern) == number


def test_quote_marks_come_and_go_only_where_they_must():
    assert [unquote(word) for word in ('"', 'a"', '"a')] == ['"', 'a"', '"a']
    assert quote_if_needed("円安") == spell_literal("円安") == "円安"
    assert quote_if_needed("OR") == spell_literal("OR") == '"OR"'
    assert quote_if_needed('"a"') == '"""a"""' and spell_literal("a*") == '"a*"'


@pytest.mark.parametrize(
    ("text", "culprit", "fix"),
    [
        ("serch 景気", "serch", "search 景気"),
        ("景気", "景気", "search 景気"),
        ("topic ライブドア", "ライブドア", "topic track ライブドア"),
        ("search ｶﾞｽ[20..40歳", "[20..40", "search ｶﾞｽ[20..40]歳"),
        ("search [40..20]歳", "[40..20]", "search [20..40]歳"),
        ("search [20-40]歳", "[20-40]", "search [20..40]歳"),
        ("search [20歳..40歳]", "[20歳..40歳]", None),
        ('search "景気', '"景気', 'search "景気"'),
        ("search (a OR b in:title", "(", "search (a OR b) in:title"),
        ("search a OR", "OR", None),
        ("search NOT a", "NOT", None),
        ("search a OR NOT b", "NOT", None),
        ("search a NEAR (NOT b)", "NEAR", None),
        ("search (NOT a) NEAR b", "NEAR", None),
        ("search (逮捕 OR 起訴)された", "された", None),
        ("search [20ー40]歳", "[20ー40]", "search [20..40]歳"),
        ("show a\udcff", "\udcff", None),
        ("search a limit:1.5", "limit:1.5", None),
        ("search a sort:larges", "sort:larges", "search a sort:largest"),
        ("count a by:year,month", "by:year,month", None),
        ("count a where:地域", "where:地域", None),
        ("figures [1..]", "[1..]", None),
        ("figures a [1..]円*b", "[1..]円*b", None),
        ("count a, , b", ",", None),
        ("ask a confidence:2", "confidence:2", None),
        ("count a today:2006", "today:2006", None),
        ("search a by:month", "by:month", "search a"),
        ("search a since:2006-13", "since:2006-13", None),
        ("search a since:2007 until:2006", "until:2006", None),
        ("search a since:2007 until:2006 limit:1", "until:2006", None),
        ("search a since:あ..2006", "since:あ..2006", None),
        ("search a since:2006..あ", "since:2006..あ", None),
        ("search a source:", "source:", None),
        ("search a limit:x", "limit:x", None),
        ("search a limit:-1", "limit:-1", None),
        ("ask a confidence:x", "confidence:x", None),
        ("count a by:a,b,c", "by:a,b,c", None),
        ("count a by:a,a", "by:a,a", None),
        ("", "", None),
        ("search", "", None),
        ("topic", "topic", "topic list"),
        ("topic lst", "lst", "topic list"),
        ("地震は何件", "地震は何件", "ask 地震は何件"),
        ("[1..]歳の", "[1..]歳の", "search [1..]歳の"),
        ("synonyms a b", "a b", None),
        ("search *", "*", None),
        ("search AND a b", "AND", None),
        ("search [あ..ん]", "[あ..ん]", None),
        ("search [1歳~]", "[1歳~]", None),
        ("search [5..1]万", "[5..1]万", "search [1..5]万"),
        ("figures a [1..]円[2..]円x3", "[2..]円x3", None),
    ],
)
def test_errors_point_at_the_place_and_offer_the_fix(text, culprit, fix):
    with pytest.raises(QueryError) as caught:
        parse(text)
    assert (text[slice(*caught.value.span)], caught.value.fix) == (culprit, fix)


@pytest.mark.parametrize(
    ("pattern", "limit"),
    [
        ("あ" * 10_000, "10,000"),
        ("( " * 33 + "a" + " )" * 33, "32"),
        ("a " * 501, "500"),
        ("a*a*a " * 51, "100"),
    ],
)
def test_limits_are_named(pattern, limit):
    with pytest.raises(QueryError, match=limit) as caught:
        parse(f"search {pattern}")
    assert caught.value.code == "limit"


FRAGMENTS = [
    *'[]「」()（）"＂“”*~.。 　:-1万あｶﾞİ\0\ud800😀',
    "..",
    "OR",
    "NOT",
    "NEAR",
    "since:",
    "source:",
    "where:",
    "by:",
    ", ",
    "=",
    "2006",
]


def test_any_input_parses_or_fails_with_a_place():
    rng = random.Random(0)
    for _ in range(10_000):
        text = rng.choice(["search ", "count ", "usage ", "show ", "graph ", ""]) + "".join(
            rng.choices(FRAGMENTS, k=rng.randrange(9))
        )
        try:
            assert parse(text).text == text
        except QueryError as error:
            assert 0 <= error.span[0] <= error.span[1] <= len(text), text


def test_quoted_text_stays_text():
    rng = random.Random(1)
    for _ in range(5000):
        text = "".join(rng.choices(FRAGMENTS, k=rng.randrange(1, 6))).replace("\ud800", "?")
        assert shape(parse(f"search {spell_literal(text)}").pattern) == fold(text), text
        assert parse(f"show {quote_if_needed(text)}").argument == text, text


@pytest.mark.parametrize(
    "error", [QueryError("a", (0, 1), "b", "limit"), QueryError("a"), RequestError("cursor", "a")]
)
def test_an_error_survives_the_wire(error):
    received = decode_error(json.loads(json.dumps(encode_error(error))))
    assert (type(received), vars(received)) == (type(error), vars(error))
