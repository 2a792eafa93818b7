"""Quantities and terms: the stages without learned weights."""

import pytest

from kazoe_query.fold import fold
from kazoe_server.figures.quantities import MAY_HOLD_QUANTITY, find_quantities
from kazoe_server.figures.terms import measure_of, name_terms
from kazoe_server.text.morphology import morphology


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("前日より81円5銭安い2万1040円12銭", [(21040.12, "円")]),
        ("5ポイント減の45%", [(45, "%")]),
        ("１ドル＝１３２円５０銭～５３銭", [(132.5, "円/ドル")]),
        ("1ドル=87円85~88銭", [(87.85, "円/ドル")]),
        ("一時150円8銭", [(150.08, "円")]),
        ("1リットル当たり187・3円", [(187.3, "円")]),
        ("積雪は4m16cm", [(4.16, "m")]),
        ("出生率は１・２６だった", [(1.26, "")]),
        ("四五・三パーセント", [(45.3, "%")]),
        ("三百五万名", [(3050000, "人")]),
        ("騒音は53dB", [(53, "db")]),
        ("午前8時50分", []),
        ("16、17の両日", []),
        ("3万円台を回復し、100人以上が集まった", []),
        ("売上は前年比105%だった", []),
    ],
)
def test_quantities(text, figures):
    found = find_quantities(fold(text), morphology())
    assert [(one.value, one.unit) for one in found] == figures
    assert MAY_HOLD_QUANTITY.search(text) or not figures


def terms(name):
    return name_terms(fold(name), morphology())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("売り上げ", "売上"),
        ("亡くなった者", "死者"),
        ("支持しない", "不支持"),
        ("米国", "アメリカ"),
    ],
)
def test_wordings_meet(one, other):
    assert terms(one) == terms(other)


def test_a_negation_is_another_term():
    assert "支持" not in terms("内閣不支持率")


def test_endings_imply_a_kind_of_figure():
    names = ["入場者数", "出荷台数", "失業率", "物価上昇率", "軽油価格", "積雪"]
    kinds = ["people", "count", "ratio", "change", "money", ""]
    assert [measure_of(terms(name)) for name in names] == kinds
