import pytest

from kazoe_query.fold import fold, fold_with_offsets
from kazoe_server.text.morphology import morphology
from kazoe_server.text.numbers import find_numbers
from kazoe_server.text.sentences import sentence_spans


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("三菱は九州で一般の客に十分な説明をした。", []),
        ("五十嵐さんは千葉県の八千代市に住む。", []),
        ("廿日市市に廿五人が来た。", [25]),
        ("数十人が世界一の座を争った。", []),
        ("一人が二十歳で、ほかに二、三人いた。", [1, 20, 2, 3]),
        ("第一原発から三キロの町で震度五を記録した。", [1, 3, 5]),
        ("2006三菱カップで5千葉県民が走った。", [2006, 5]),
        ("幾千の星のうち、人数五人が千個を見た。", [5, 1000]),
        ("四万十を下る。", []),
        ("鈴木三が来た。", []),
        ("山田五月さんが来た。", []),
        ("田中二十を数える。", [20]),
        ("山田三人と田中五段が山田第三に来た。", [3, 5, 3]),
        ("一が出て、得点一差になった。", [1, 1]),
    ],
)
def test_words_that_contain_a_numeral_are_no_numbers(text, values):
    assert [number.value for number in find_numbers(fold(text), morphology())] == values


def test_the_users_words_stay_whole():
    tagger = morphology(("百十四銀行",))
    assert [number.value for number in find_numbers("百十四銀行の3店", tagger)] == [3]
    assert not find_numbers("3丁目の夕日", morphology(("3丁目の夕日",)))
    assert tagger.words("百十四銀行の店")[0].surface == "百十四銀行"


@pytest.mark.parametrize("text", ["a b\0c\td\n 景気 ", "あ" * 30_000, "EOS 😀\ud800"])
def test_words_cover_any_text(text):
    assert morphology().words(text)[-1].end == len(text)


def test_folding_keeps_a_way_back():
    folded = fold_with_offsets("ｶﾞｽＮＨＫ〜～①²")
    assert folded.text == "ガスnhk~~①²"
    assert [folded.origin(offset) for offset in range(3)] == [0, 2, 3]


def test_a_quotation_stays_in_its_sentence():
    text = "「上がる。下がる」と話した。次の文\n 最後"
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    assert sentences == ["「上がる。下がる」と話した。", "次の文", "最後"]
