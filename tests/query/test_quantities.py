import pytest

from kazoe_query.quantities import quantity_at, with_ranges


@pytest.mark.parametrize(
    ("said", "pattern"),
    [
        ("100億円以上", "[100億..]円"),
        ("負債総額百億円以上の", "負債総額[100億..]円の"),
        ("5人以下", "[..5]人"),
        ("18歳未満", "[..17]歳"),
        ("20歳から40歳の", "[20..40]歳の"),
        ("20歳以上30歳未満", "[20..29]歳"),
        ("1,000万円から5,000万円の間", "[1000万..5000万]円"),
        ("3~5万円", "[3万..5万]円"),
        ("5000~1万円", "[5000..1万]円"),
        ("1000円くらい", "[~1000]円"),
        ("約2.5キロ", "[~2.5]キロ"),
        ("マイナス10度以下", "[..-10]度"),
        ("震度5以上", "震度[5..]"),
        ("3か月以内", "[..3]か月"),
        ("3円から5万円", "[3..5万]円"),
        ("1万~5億円", "[1万..5億]円"),
        ("5%未満", "[..5]%"),
        ("20歳から40の", "[20..40]歳の"),
        ("1万~50000万円", "[1万..5億]円"),
        ("2.5人未満", "[..2.5]人"),
        ("1万人未満", "[..1万]人"),
        ("0度以上", "[0..]度"),
        ("5人超の", "[5..]人の"),
    ],
)
def test_a_quantity_becomes_a_range(said, pattern):
    assert with_ranges(said) == pattern


@pytest.mark.parametrize(
    "text",
    ["100億円", "3位", "40歳から20歳", "3人から5万円", "以上", "1万2万円以上", "3人超能力者"],
)
def test_other_text_stays(text):
    assert with_ranges(text) == text


def test_an_end_that_a_range_cannot_leave_out_is_reported():
    assert quantity_at("5%未満", 0).includes_unwanted_end
    assert quantity_at("more than 100億円", 0)[2:] == ("[100億..]", "円", True)
    assert not quantity_at("18歳未満", 0).includes_unwanted_end
    assert not quantity_at("5%以下", 0).includes_unwanted_end


def test_english_scales_and_stops():
    assert quantity_at("at least 2 million yen", 0)[2:4] == ("[200万..]", "円")
    assert quantity_at("at least 5.", 0)[1:3] == (10, "[5..]")
