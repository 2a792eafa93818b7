"""Quantities and terms: the stages without learned weights."""

import pytest

from kazoe_query.fold import fold
from kazoe_server.figures.reading.quantities import (
    MAY_HOLD_QUANTITY,
    find_quantities,
    in_table_unit,
)
from kazoe_server.figures.terms import words_of
from kazoe_server.figures.units import converts, unit_class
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
        ("販売は300台", [(300, "台")]),
        ("指数は105.2台", [(105.2, "")]),
        ("指数は120前後", [(120, "")]),
        ("9秒95", [(9.95, "秒")]),
        ("-4m16cm", [(-4.16, "m")]),
        ("1234円(万円)", [(1234, "円")]),
        ("120円58", [(120, "円"), (58, "")]),
        ("87度85~88度", [(87, "度"), (88, "度")]),
        ("120円5人~", [(120, "円"), (5, "人")]),
        ("120~130円", [(130, "円")]),
        ("1.5%~2円", [(1.5, "%"), (2, "円")]),
        ("(1.5)~2人", [(1.5, ""), (2, "人")]),
        ("指数は1.5/20人", [(1.5, "")]),
        ("3円、5銭", [(3, "円"), (5, "銭")]),
        ("約5度", [(5, "度")]),
        ("1リットルで20km", [(20, "km")]),
        ("1ドルで5個", [(5, "個")]),
        ("100グラム=5個", [(5, "個")]),
        ("100グラム500円", [(500, "円")]),
        ("100グラム、500円", [(100, "g"), (500, "円")]),
        ("100グラム5個", [(100, "g"), (5, "個")]),
        ("1人で2人を", [(1, "人"), (2, "人")]),
        ("1割の50人", [(1, "割"), (50, "人")]),
        ("死者1人に対し20件", [(1, "人"), (20, "件")]),
        ("5件、1カ所あたり20人", [(5, "件"), (20, "人")]),
        ("5件、第1組で20人", [(5, "件"), (20, "人")]),
        ("1ドル=100円=800ウォン", [(100, "円/ドル"), (800, "ウォン")]),
        ("平均は2.5年", [(2.5, "年")]),
        ("平均は2.5位", []),
        ("20日", []),
        ("午前10時46%", [(46, "%")]),
        ("待ち時間は30分", [(30, "分")]),
        ("指数(25)と指数15と(5人)", [(25, ""), (15, ""), (5, "人")]),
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


def test_an_expression_starts_at_its_word_of_approximation():
    [quantity] = find_quantities("客はおよそ500人", morphology())
    assert quantity.expression_start == 2


def test_a_table_s_unit_does_not_replace_a_figure_s_own():
    [people] = find_quantities("従業員 500人", morphology())
    assert in_table_unit(people, 1000, "円") == people


def test_a_rate_converts_to_its_currency_but_not_to_another_rate():
    assert converts("円/ドル", "円") and converts("円", "円/ドル")
    assert not converts("円/ユーロ", "円/ドル")


def test_units_fall_into_classes():
    units = ["km", "円", "円/ドル", "ユーロ", "頭"]
    assert list(map(unit_class, units)) == ["mm", "円", "rate", "currency", "other"]


def terms(name):
    return [word.term for word in words_of(fold(name), morphology()) if word.is_content]


def test_spellings_of_a_word_are_one_term():
    assert terms("売り上げ") == terms("売上げ") == terms("売り上げた") == ["売上"]
    assert terms("たこ焼き") == ["たこ焼き"]


def test_a_negation_is_another_term():
    assert terms("内閣不支持率") == ["内閣", "不支持", "率"]
    assert "不支持" in terms("支持しない")
    assert "支持" not in terms("支持しない")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("不、支持", ["不", "支持"]),
        ("総人口と不満", ["総", "人口", "不満"]),
        ("非認める", ["非", "認める"]),
        ('"価格"-[指数]', ["価格", "指数"]),
        ("支持した不満", ["支持", "不満"]),
        ("支持できない不満", ["支持", "出来", "ない", "不満"]),
        ("高くしない", ["高い", "ない"]),
        ("しない", ["ない"]),
        ("降らず", ["降る", "ない"]),
        ("伸びと伸びる", ["伸", "伸びる"]),
        ("価格がある", ["価格"]),
    ],
)
def test_terms_are_the_words_that_can_name_something(text, found):
    assert terms(text) == found


def test_a_verb_is_no_part_of_a_compound():
    assert [word.is_nominal for word in words_of("伸びる価格", morphology())] == [False, True]
