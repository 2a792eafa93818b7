"""Quantities and terms: the stages without learned weights."""

import pytest

from kazoe_query.fold import fold
from kazoe_server.figures.reading.quantities import MAY_HOLD_QUANTITY, find_quantities
from kazoe_server.figures.terms import words_of
from kazoe_server.text.morphology import morphology


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("前日より81円5銭安い2万1040円12銭", [(81.05, "円"), (21040.12, "円")]),
        ("１ドル＝１３２円５０銭～５３銭", [(132.5, "円/ドル")]),
        ("1ドル=87円85~88銭", [(87.85, "円/ドル")]),
        ("ドル/円は105.20/25円", [(105.2, "円")]),
        ("120円58─61銭", [(120.58, "円")]),
        ("1リットル当たり187・3円", [(187.3, "円")]),
        ("積雪は4m16cm", [(4.16, "m")]),
        ("36度9分", [(36.9, "度")]),
        ("氷点下1度8分", [(-1.8, "度")]),
        ("出生率は１・２６だった", [(1.26, "")]),
        ("四五・三パーセント", [(45.3, "%")]),
        ("三百五万名", [(3050000, "人")]),
        ("売上高1,234(百万円)", [(1_234_000_000, "円")]),
        ("56議席", [(56, "議席")]),
        ("騒音は53dB", [(53, "db")]),
        ("平均寿命は87.14歳", [(87.14, "歳")]),
        ("終値：76.41ドル", [(76.41, "ドル")]),
        ("午後10時17分の46.7%", [(46.7, "%")]),
        ("3月分の6251円", [(6251, "円")]),
        ("猛暑日は47日", [(47, "日")]),
        ("7割目前", [(7, "割")]),
        ("10:30に3分の1", []),
        ("35歳の男性", []),
        ("(1)午前8時50分", []),
        ("16、17の両日", []),
        ("第3の案を3カ月ぶりに", []),
    ],
)
def test_quantities(text, figures):
    found = find_quantities(fold(text), morphology())
    assert [(one.value, one.unit) for one in found] == figures
    assert MAY_HOLD_QUANTITY.search(text) or not figures


def terms(name):
    return [word.term for word in words_of(fold(name), morphology()) if word.is_content]


def test_spellings_of_a_word_are_one_term():
    assert terms("売り上げ") == terms("売上げ") == terms("売り上げた") == ["売上"]


def test_a_negation_is_another_term():
    assert terms("内閣不支持率") == ["内閣", "不支持", "率"]
    assert "不支持" in terms("支持しない")
    assert "支持" not in terms("支持しない")
