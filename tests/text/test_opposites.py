import pytest

from kazoe_server.text.opposites import are_opposites


@pytest.mark.parametrize(
    "pair", "上昇/下落 増える/減る 改善/悪化 輸入/輸出 円高/円安 成功/失敗 支持/不支持".split()
)
def test_opposites(pair):
    one, other = pair.split("/")
    assert are_opposites(one, other) and are_opposites(other, one)


@pytest.mark.parametrize(
    "pair", "上昇/高騰 下落/低下 倒産/出産 安/不安 発言/再発言 支持/不人気 輸出/輸出".split()
)
def test_others(pair):
    assert not are_opposites(*pair.split("/"))
