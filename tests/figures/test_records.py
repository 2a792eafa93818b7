"""Records, from a network that says what the test tells it to."""

from types import SimpleNamespace

import numpy as np
import pytest

from figures.passages import DAY
from kazoe_server.figures.reading.model import Outputs
from kazoe_server.figures.reading.names import FEATURES
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.figures.record import BASES, KINDS, ROLES
from kazoe_server.figures.vocabulary import TermVocabulary
from kazoe_server.store.article import Article
from kazoe_server.text.morphology import morphology

VOCABULARY = TermVocabulary(["", "死者", "入場"])


def record(body, title="", negative=0.0, implied=(0.0, 0.0), **bases):
    """The last figure. Every token is faintly of its measure."""

    def run(inputs):
        tokens = len(inputs.traits)
        times = np.zeros((tokens, 2))
        times[-1] = 20  # no expression
        said = Outputs(
            parts=np.tile(0.2 * np.eye(len(ROLES))[0], (tokens, 1)),
            occurrences=np.zeros((tokens, len(ROLES))),
            times=times,
            kinds=np.eye(len(KINDS))[KINDS.index("level")],
            flags=np.array([*(bases.get(basis, 0) for basis in BASES), negative, 0]),
            implied=np.array(implied),
            implied_terms=np.array([1, 2]),
        )
        return Outputs(*(np.stack([array] * len(inputs.figures)) for array in said))

    model = SimpleNamespace(vocabulary=VOCABULARY, screening={}, svm=np.zeros(FEATURES), run=run)
    return list(read_figures(1, Article("a", DAY, title, body, "", ""), morphology(), model))[-1]


@pytest.mark.parametrize(
    ("body", "negative", "value"),
    [
        ("営業損失は70円。", 0.0, "-70.0"),
        ("70円の当期純損失。", 0.0, "-70.0"),
        ("70円の赤字。", 0.9, "-70.0"),
        ("70円の赤字。", 0.1, "70.0"),
        ("売上は70円。", 0.9, "70.0"),
        ("営業損失は0円。", 0.9, "0.0"),
    ],
)
def test_a_figure_is_negative_only_beside_a_word_that_says_so(body, negative, value):
    assert str(record(body, negative=negative).value) == value


def test_a_basis_is_likelier_than_not_and_than_its_opposite():
    assert record("価格は70円。", close=0.8, intraday=0.6, per=0.4).basis == ("close",)


def test_an_exchange_rate_names_itself():
    rate = record("1ドル=132円。")
    assert rate.measure == "円相場" and {"円", "ドル", "相場"} <= set(rate.terms)


def test_terms_are_content_words_and_those_that_are_likely_typed():
    figure = record("雨の客は70人。", implied=(0.5, 0.01))
    assert set(figure.terms) == {"雨", "客", "死者"}
    assert (figure.lead, figure.setting) == (["雨", "客"], ["客", "雨"])


def test_a_term_is_as_near_as_its_nearest_occurrence_in_the_sentence():
    terms = record("客と雨と客は70人。", title="祭").terms
    assert terms["客"].nearness > terms["雨"].nearness > terms["祭"].nearness == 0


def test_the_terms_of_a_compound_stand_next_to_each_other_and_an_implied_one_nowhere():
    terms = record("東京の健康寿命は70.5歳。", implied=(0.5, 0.01)).terms
    assert [terms[one].token - terms["寿命"].token for one in ("東京", "健康")] == [-3, -1]
    assert terms["東京"].is_proper and not terms["健康"].is_proper
    assert terms["死者"].token is None
