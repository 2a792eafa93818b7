"""Which figures are candidates for a name, on records that are made without reading any text."""

import pytest

from figures.drawn import MAY
from figures.records import figure, terms_in
from kazoe_server.figures.graphs.candidates import SearchableTable, find_candidates
from kazoe_server.figures.graphs.evidence import gather_evidence
from kazoe_server.figures.graphs.matching import matcher
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.figures.graphs.requirements import meets_requirements
from kazoe_server.figures.graphs.spelling import compare_spellings
from kazoe_server.figures.record import ROLES, NameTerm
from kazoe_server.figures.table import columns_of
from kazoe_server.text.morphology import morphology


def sales(roles=None, **parts):
    return figure(1, 5, MAY, terms=terms_in({"売上": "measure"} | (roles or {})), **parts)


def candidates(name, figures, wordings=None):
    """Every typed term weighs the same, and only メーカー is known to be no owner's name."""
    known = matcher().lexicon
    typed = dict.fromkeys(["", "メーカー"], known.typed[""])
    lexicon = known._replace(wordings=wordings or {}, typed=typed)
    question = parse_question(name, morphology())
    tables = [SearchableTable(columns_of(figures))] if figures else []
    return question, find_candidates(question, tables, lexicon), lexicon


def is_possible(name, *figures):
    """Of the last figure."""
    question, found, lexicon = candidates(name, figures)
    assert len(found[0].rows) == len(figures)
    evidence = gather_evidence(question, found, lexicon, matcher().vocabulary)
    return meets_requirements(question, found, evidence, lexicon)[-1]


@pytest.mark.parametrize(
    ("owner", "other", "wanted"),
    [
        ("東電", sales(owner="東京電力"), True),
        ("東京電力", sales(owner="東電"), True),
        ("米国", sales(owner="アメリカ"), True),
        ("アメリカ", sales(owner="米国"), True),
        ("トヨタ", sales(measure="トヨタ車 売上"), True),
        ("トヨタ", sales({"トヨタ車": "measure"}), True),
        ("米国", sales({"アメリカ": "measure"}), True),
        ("トヨタ", sales({"トヨタ": "typed"}), False),
        ("トヨタ", sales(setting=["トヨタ"]), False),
        ("商店街", sales(), False),
    ],
)
def test_an_owner_that_the_corpus_names_must_be_in_a_figure_s_name(owner, other, wanted):
    assert is_possible(f"{owner}の売上", sales(owner=owner), other) == wanted


def test_a_common_noun_is_an_owner_only_before_no_and_a_name_anywhere():
    assert is_possible("日本の政府売上", sales(owner="政府"), sales())
    assert not is_possible("トヨタ売上", sales(owner="トヨタ"), sales())


def test_a_class_of_owners_asks_for_any_of_them():
    assert is_possible("メーカーの売上", sales(owner="メーカー"), sales(owner="トヨタ"))


def test_any_phrase_but_the_last_may_name_an_owner():
    question = parse_question("国内の商店街の売上", morphology())
    assert [question.is_possessor(at) for at in range(4)] == [True, True, True, False]
    assert question.owner_phrases["商店街"] == range(1, 3)


@pytest.mark.parametrize(
    ("subject", "other", "wanted"),
    [
        ("トヨタ", sales(), False),
        ("トヨタ", sales(measure="トヨタ車 売上"), True),
        ("トヨタ", sales(setting=["トヨタ"]), True),
        ("トヨタ", sales({"トヨタ": "typed"}), True),
        ("トヨタ", sales({"トヨタ": "typed", "ホンダ": "owner"}), False),
        ("青森", sales({"ホンダ": "owner"}, lead=["青森"]), True),
        ("日本", sales(), True),
        ("菓子", sales(), True),
    ],
)
def test_any_other_name_may_stand_nearby_unless_the_figure_is_another_s(subject, other, wanted):
    assert is_possible(f"{subject}の売上", other) == wanted


@pytest.mark.parametrize(
    ("asked", "place", "wanted"),
    [
        ("青森の", "秋田県", False),
        ("青森の", "ドイツ", False),
        ("青森の", "弘前市", True),
        ("ドイツの", "秋田県", False),
        ("ドイツの", "フランス", False),
        ("日本の", "ドイツ", False),
        ("日本の", "秋田県", True),
        ("アジアの", "中国", True),
        ("ドイツ向け", "秋田県", True),
    ],
)
def test_a_figure_of_another_country_or_prefecture_is_never_the_answer(asked, place, wanted):
    other = sales({"向": "measure"}, place=place, setting=[asked.removesuffix("の")[:3]])
    assert is_possible(f"{asked}売上", other) == wanted


@pytest.mark.parametrize(
    ("typed", "written", "instead", "wanted"),
    [
        ("来客", "客", 0, True),
        ("来客", "来年度", 0, False),
        ("来客", "入店", 0.25, True),
        ("来客", "入店", 0.1, False),
    ],
)
def test_a_term_stands_for_a_typed_one_by_its_kanji_or_as_the_labels_had_it(
    typed, written, instead, wanted
):
    figures = [figure(1, 5, MAY, terms=terms_in({written: "measure"}))]
    _question, found, _lexicon = candidates(typed, figures, {typed: {written: [instead] * 2}})
    assert bool(found) == wanted


@pytest.mark.parametrize(("whole_matches", "count"), [(10, 30), (301, 301)])
def test_partial_matches_are_candidates_only_where_whole_ones_are_few(whole_matches, count):
    figures = [sales({"菓子": "measure"})] * whole_matches + [sales()] * 20
    _question, [found], _lexicon = candidates("菓子の売上", figures)
    assert len(found.rows) == count


def test_a_corpus_without_figures_has_no_candidates():
    assert candidates("売上", [])[1] == []


def test_a_word_is_unmet_if_text_usually_has_it_and_the_figures_do_not(monkeypatch):
    known = matcher().lexicon
    seldom_written = [0.0] * len(known.typed[""])
    typed = {"": [1.0, *seldom_written[1:]], "総額": seldom_written}
    monkeypatch.setattr(matcher(), "lexicon", known._replace(typed=typed, wordings={}))
    question = parse_question("菓子の売上総額", morphology())
    assert matcher().matches(question, [SearchableTable(columns_of([sales()]))]).unmet == ["菓子"]


def test_what_a_term_implies_falls_back_on_its_last_character():
    lexicon = matcher().lexicon._replace(implied={"": [0.1], "…率": [0.5], "倍率": [0.9]})
    assert [lexicon.implied_by(term) for term in ("倍率", "勝率", "人口")] == [[0.9], [0.5], [0.1]]


@pytest.mark.parametrize(("instead", "wanted"), [(0.18, False), (0.25, True)])
def test_a_faint_rewording_adds_nothing_to_a_partial_match(instead, wanted):
    wordings = {"来客": {"入店": [instead] * 2}}
    found = candidates("年間の平均の来客の売上", [sales({"入店": "measure"})], wordings)[1]
    assert bool(found) == wanted


def test_the_network_is_told_which_terms_are_places_and_how_much_of_a_name_is_spelled():
    def evidence_of(name):
        question, found, lexicon = candidates(name, [sales(measure="売上")])
        typed = gather_evidence(question, found, lexicon, matcher().vocabulary).typed
        return typed[0].tolist(), compare_spellings(question, found[0]).overlaps[0, 0]

    (home, share), (abroad, _share) = evidence_of("日本の売上"), evidence_of("中国の売上")
    assert home != abroad and share == 0.5


def test_a_term_s_neighbours_are_those_one_and_two_steps_away_in_the_text():
    places = {"売上": 255, "海外": 256, "高": 258, "額": None}
    terms = {term: NameTerm([1.0] * len(ROLES), token=at) for term, at in places.items()}
    question, found, lexicon = candidates("売上", [figure(1, 5, MAY, terms=terms)])
    [neighbours] = gather_evidence(question, found, lexicon, matcher().vocabulary).neighbours
    names = dict(enumerate(places))
    assert [[names.get(at) for at in row] for row in neighbours[:4].tolist()] == [
        [None, "海外", None, None],
        ["売上", None, None, "高"],
        [None, None, "海外", None],
        [None, None, None, None],
    ]
