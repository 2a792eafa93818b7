"""The rules around the matcher's network, which hold whatever it would say."""

import pytest

from kazoe_server.figures.graphs.candidates import SearchableTable, find_candidates
from kazoe_server.figures.graphs.evidence import gather_evidence
from kazoe_server.figures.graphs.matching import matcher
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.figures.graphs.requirements import meets_requirements
from kazoe_server.figures.reading.model import reading_model
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.figures.table import columns_of
from kazoe_server.store.article import Article
from kazoe_server.text.morphology import morphology

HONDA = "ホンダの2月の新車の販売台数は5万2000台だった。"
NISSAN = "日産の2月の販売台数は4万1000台だった。"


def table_of(bodies):
    articles = [
        Article(str(key), "2021-03-05", "", body, "", "") for key, body in enumerate(bodies)
    ]
    figures = [
        figure
        for key, article in enumerate(articles)
        for figure in read_figures(key, article, morphology(), reading_model())
    ]
    return SearchableTable(columns_of(figures))


def possible(name, bodies, wordings):
    question, lexicon = parse_question(name, morphology()), matcher().lexicon
    lexicon = lexicon._replace(wordings=wordings)
    [found] = find_candidates(question, [table_of(bodies)], lexicon)
    evidence = gather_evidence(question, [found], lexicon, matcher().vocabulary)
    rows = found.rows[meets_requirements(question, [found], evidence, lexicon)]
    return found.table.columns["value"][rows].tolist()


@pytest.mark.parametrize(("shares", "wanted"), [([0.5, 0.5], [52000]), ([0.5, 0.04], [])])
def test_a_word_stands_for_a_name_only_if_each_goes_with_the_other(shares, wanted):
    assert possible("日産の販売台数", [HONDA], {"日産": {"新車": shares}}) == wanted


def test_no_word_stands_for_an_owner_that_the_corpus_names():
    assert possible("日産の販売台数", [HONDA, NISSAN], {"日産": {"新車": [0.5, 0.5]}}) == [41000]


def test_a_figure_of_another_country_is_no_candidate():
    bodies = ["ドイツの2月の失業率は4.5%だった。", "フランスの2月の失業率は8.1%だった。"]
    assert possible("ドイツの失業率", bodies, {}) == [4.5]


def test_a_word_that_rewords_the_name_tells_no_lines_apart():
    table = table_of(["2月の来場者は12万人だった。"])
    [match] = matcher().matches(parse_question("入場者数", morphology()), [table]).matches
    assert match.telling == ()
