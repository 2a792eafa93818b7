import pytest

from kazoe_server.text.names import (
    canonical_name,
    canonical_place,
    is_abroad,
    same_name,
    spellings,
    usual_name,
)


@pytest.mark.parametrize(
    "pair",
    "東電/東京電力 東電/東京電力ホールディングス トヨタ/トヨタ自動車株式会社 三菱自/三菱自動車 "
    "住商/住友商事 米/アメリカ 都内/東京都 (株)ニトリ/ニトリhd 中国国内/中国本土".split(),
)
def test_variants_are_one_name(pair):
    one, other = pair.split("/")
    assert same_name(one, other) and same_name(other, one)


@pytest.mark.parametrize(
    "pair",
    "東電/東北電力 東京/東京電力 日本/日本銀行 三井銀行/三井住友銀行 京都/東京都 中国/中国地方 "
    "大阪/大阪市 ソニー/ソニー生命 三菱電機/三菱重工業 森/森工業 友商/住友商事 住銀/住友商事 "
    "ソク/ソフトバンク 東洋紙/東洋製紙".split(),
)
def test_other_names_stay_apart(pair):
    assert not same_name(*pair.split("/"))


@pytest.mark.parametrize(
    ("names", "place"),
    [
        ("中国 中国国内 中国本土 中国全土", "中国"),
        ("米 米国 アメリカ 米国内 全米 アメリカ国内", "アメリカ"),
        ("東京 東京都 都内 東京都内", "東京"),
        ("京都府 京都府内", "京都"),
        ("横浜市 横浜市内 神奈川県横浜市", "横浜市"),
        ("県内 売上高 関東地区 市町村 地方都市", None),
        ("京都市 京都市内", "京都市"),
    ],
)
def test_places_have_one_form(names, place):
    assert {canonical_place(name) for name in names.split()} == {place}


def test_which_places_are_abroad():
    assert list(filter(is_abroad, ("タイ", "東京", "京都市", "日本"))) == ["タイ"]


def test_terms_are_respelled_both_ways():
    assert spellings("東京五輪") == ["東京五輪", "東京オリンピック"]
    assert spellings("東京オリンピック") == ["東京オリンピック", "東京五輪"]
    assert spellings("米価") == ["米価"]
    assert spellings("sony") == ["sony"] and spellings("nylon") == ["nylon"]
    assert usual_name("米") == "アメリカ"


def test_a_name_keeps_an_ending_that_is_most_of_it():
    assert [canonical_name(name) for name in ("丸紅社", "商社")] == ["丸紅", "商社"]
