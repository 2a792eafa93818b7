"""Passages, their tokens, and the traits that the network is given of them."""

from datetime import date

import numpy as np
import pytest

from figures.passages import DAY, passages_of, terms_of, tokens_of
from kazoe_server.figures.reading.inputs import TRAITS, network_inputs
from kazoe_server.figures.reading.names import FEATURES
from kazoe_server.figures.reading.screening import magnitude
from kazoe_server.figures.reading.structure import COUNTS, count_places, phrase_tails
from kazoe_server.figures.vocabulary import TermVocabulary

LEAD = "一つ目の文。二つ目の文。"
VOCABULARY = TermVocabulary(["", "円", "0"])


@pytest.mark.parametrize(
    ("line", "is_heading"),
    [("菓子事業", True), ("菓子は好調だ。", False), ("菓子事業の概況" * 6, False)],
)
def test_a_heading_reaches_the_figures_below_it(line, is_heading):
    [passage] = passages_of(f"{LEAD}\n{line}\n前置きだ。前置きだ。売上は70億円。")
    assert (line in [sentence.text for sentence in passage.sentences]) == is_heading


def test_a_long_sentence_of_context_is_cut_with_its_quantities():
    def screen(_sentence, quantity):
        return float(quantity.value == 70)

    tokens = tokens_of(f"初日は30人で{'長い話、' * 50}翌日は50人。結局70人。", screen=screen)
    assert [one.value for one in tokens.sentences[0].quantities] == [30]


def test_only_likely_quantities_outside_the_context_are_read():
    chances = {30: 0.1, 50: 0.01, 70: 0.9}
    tokens = tokens_of(
        "初日は30人。翌日は50人、結局70人。", screen=lambda _, one: chances[one.value]
    )
    assert [tokens.quantities[token].value for token in tokens.candidates] == [70]


@pytest.mark.parametrize(
    ("text", "terms"),
    [("売り上げは300人前後", ["売上", "は", "300人", "前後"]), ("300人間", ["300人", "間"])],
)
def test_a_quantity_is_one_token_and_cuts_the_word_that_it_ends_in(text, terms):
    assert terms_of(tokens_of(text)) == terms


def test_a_paragraph_opens_the_body_or_follows_a_line_break():
    [passage] = passages_of("初日は30人。翌日は50人。\n結局70人。")
    assert [one.opens_paragraph for one in passage.sentences[1:]] == [True, False, True]


def counted(text, name):
    tokens = tokens_of(text)
    return dict(zip(terms_of(tokens), count_places(tokens)[:, COUNTS.index(name)], strict=False))


def test_a_phrase_starts_at_a_noun_that_follows_neither_noun_nor_quantity():
    phrases = counted("平均価格は3%増の高値。", "phrases")
    assert [phrases[term] for term in ("平均", "価格", "は", "増", "高値")] == [1, 1, 1, 1, 2]


def test_items_are_counted_from_the_end_of_each_list_beside_sorezore():
    items = counted("青森、秋田はそれぞれ30人、50人。山形、福島で70人。", "item")
    assert [items[term] for term in ("青森", "秋田", "30人", "50人", "山形")] == [2, 1, 2, 1, 0]


def test_a_tail_is_what_follows_a_phrase_up_to_the_next_noun():
    tokens = tokens_of("青森の平均価格は30円。")
    tails = dict(zip(terms_of(tokens), phrase_tails(tokens), strict=True))
    assert [tails[term] for term in ("青森", "平均", "価格")] == ["の", "は 0", "は 0"]


def trait(text, name, title=""):
    tokens = tokens_of(text, title=title)
    inputs = network_inputs(tokens, date.fromisoformat(DAY), VOCABULARY, np.zeros(FEATURES))
    return dict(zip(terms_of(tokens), inputs.traits[:, list(TRAITS).index(name)], strict=False))


def test_a_level_of_the_next_sentence_is_not_near():
    nearness = trait("雨が降った。来場者は30人。", "next level")
    assert nearness["雨"] == 0 < nearness["来場"]


def test_a_quantity_s_term_is_its_unit():
    terms = trait("価格は30円、指数は101.5。", "term")
    assert [VOCABULARY.terms[terms[one]] for one in ("30円", "101.5")] == ["円", "0"]


def test_lengths_shifts_and_times_past_and_to_come_have_different_ages():
    ages = trait("1週間で前日も今年も来年も去年も30人。", "time age")
    assert len({ages[term] for term in ("週間", "前日", "今年", "来年", "去年")}) == 5


def test_an_amount_that_the_title_has_is_told_from_one_that_the_body_repeats():
    restated = trait("300人と9000円。301人と9001円。", "restatement", title="約300人")
    assert restated["301人"] != restated["9001円"]


def test_magnitude_counts_the_digits_before_the_point():
    assert [magnitude(value) for value in (0.5, -7, 120.5)] == [0, 1, 3]
