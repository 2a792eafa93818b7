from kazoe_server.text.directions import DOWN, UP, direction_of


def test_direction_of_a_whole_word():
    assert {direction_of(word) for word in "上昇 値上げ 増える 改善 急騰".split()} == {UP}
    assert {direction_of(word) for word in "下落 値下がり 減る 悪化 落ち込み".split()} == {DOWN}
    assert {direction_of(word) for word in "高校 安全 減価償却".split()} == {0}
