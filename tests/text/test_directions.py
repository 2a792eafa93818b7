from kazoe_server.text.directions import DOWN, UP, direction_at, direction_of


def test_direction_after_a_figure():
    assert [direction_at(f"3%{rest}", 2) for rest in ("増の", "下がった", "安", "だった")] == [
        UP,
        DOWN,
        DOWN,
        0,
    ]


def test_direction_of_a_whole_word():
    assert {direction_of(word) for word in "上昇 値上げ 増える 改善 急騰".split()} == {UP}
    assert {direction_of(word) for word in "下落 値下がり 減る 悪化 落ち込み".split()} == {DOWN}
    assert {direction_of(word) for word in "高校 安全 減価償却".split()} == {0}
