import pytest

from kazoe_server.text.compounds import KATAKANA, NO, NOUN, compound_spans, surface_and_role
from kazoe_server.text.morphology import morphology


@pytest.mark.parametrize(
    ("text", "compounds"),
    [
        ("インバウンドとライブドアの粉飾決算", "インバウンド ライブドア 粉飾決算"),
        ("今年の内閣不支持率は約45%だった", "内閣不支持率"),
        ("売上高3億円で死者5人", "売上高 死者"),
        ("台風14号が福島第1原発に迫る", "台風14号 福島第1原発"),
        ("g20にバラク・オバマ氏と日本・中国の首脳", "g20 バラク・オバマ 日本 中国 首脳"),
        ("高等学校は静かだ", "高等学校"),
        ("3月末に朝青竜が夏場所で", "朝青竜 夏場所"),
        ("政府うち企業", "政府 企業"),
        ("今後対策を練る", "対策"),
        ("ドル・ユーロ", "ドル ユーロ"),
        ("若ノ鵬", "若ノ鵬"),
        ("9条と14号", "9条 14号"),
        ("日本・アメリカ・中国", "日本 アメリカ 中国"),
        ("", ""),
    ],
)
def test_compounds(text, compounds):
    words = [surface_and_role(token) for token in morphology().tokens(text)]
    spans = compound_spans("".join(role for _, role in words))
    found = ["".join(surface for surface, _ in words[first:end]) for first, end in spans]
    assert found == compounds.split()


def test_no_joins_only_nouns_that_are_not_in_katakana():
    for roles in (KATAKANA + NO + NOUN, NOUN + NO + KATAKANA):
        assert list(compound_spans(roles)) == [(0, 1), (2, 3)]
