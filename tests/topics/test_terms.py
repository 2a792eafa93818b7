import pytest

from kazoe_server.text.morphology import morphology
from kazoe_server.topics.terms import TermWord, may_mean, wordings, words_of


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("ライブドアについて", "ライブドア"),
        ("堀江再逮捕", "堀江 再逮捕"),
        ("台風14号", "台風 14号"),
        ("郵政民営化", "郵政 民営化"),
        ("箱根山噴火", "箱根山 噴火"),
        ("タカタ破綻", "タカタ 破綻"),
        ("地球温暖化", "地球 温暖化"),
        ("北陸新幹線", "北陸 新幹線"),
        ("日本政府", "日本 政府"),
        ("熊害", "熊害"),
    ],
)
def test_the_words_of_a_term(term, words):
    assert [word.text for word in words_of(term, morphology())] == words.split()


@pytest.mark.parametrize(("surname", "given"), [("細野", "豪志"), ("籠池", "泰典")])
def test_a_given_name_knows_its_surname(surname, given):
    assert words_of(surname + given, morphology()) == [TermWord(surname), TermWord(given, surname)]


@pytest.mark.parametrize("term", ["預言者ムハンマド", "マイケルジャクソン"])
def test_a_name_after_a_title_or_a_foreign_name_is_no_given_name(term):
    assert not any(word.surname for word in words_of(term, morphology()))


@pytest.mark.parametrize(
    ("term", "others"),
    [
        ("東京オリンピック", {"東京五輪"}),
        ("鳥インフルエンザ", {"鳥インフル", "トリインフルエンザ"}),
        ("耐震強度偽装", {"耐震偽装"}),
        ("台風14号被害", set()),
        ("耐震の強度の偽装", set()),
        ("囧ゲーム", set()),
    ],
)
def test_other_wordings_of_a_term(term, others):
    assert set(wordings(term, words_of(term, morphology()), morphology())) == {term, *others}


@pytest.mark.parametrize(
    ("typed", "word", "is_meant"),
    [
        ("シャルリー", "シャルリ", True),
        ("ヴェネツィア", "ベネツイア", True),
        ("スノボ", "スノーボード", True),
        ("住商", "住友商事", True),
        ("ツアー", "ツァー", True),
        ("スノボ", "スパイダーマン", False),
        ("スノ", "スノーボード", False),
        ("スノボ", "スノーボード場", False),
    ],
)
def test_what_a_typed_word_may_mean(typed, word, is_meant):
    assert may_mean(typed, word) == is_meant
