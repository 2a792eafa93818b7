import random
import re

import pytest

import kazoe
from editors.editor import Editor


def inserted(items):
    return [item["textEdit"]["newText"] for item in items]


def said(editor, text):
    return editor.hover(text)["contents"]["value"]


def test_completion_continues_the_words_before_the_cursor(editor):
    first = editor.complete("# 見出し\n\nわが町でも景気の")[0]
    assert first["textEdit"]["newText"].startswith("回復")
    assert first["labelDetails"]["description"] == "4 hits"
    cursor = {"line": 2, "character": 8}
    assert first["textEdit"]["range"] == {"start": cursor, "end": cursor}


def test_the_longest_context_that_the_corpus_knows_decides(editor):
    assert inserted(editor.complete("景気の回復が"))[0].startswith("遅れ")
    assert inserted(editor.complete("体力の回復が"))[0].startswith("早い")


def test_a_half_typed_word_is_finished(editor):
    assert inserted(editor.complete("負債総"))[0].startswith("額")


def test_a_number_stands_for_those_close_to_it(editor):
    assert inserted(editor.complete("二十五歳の"))[0].startswith("男性")
    assert inserted(editor.complete("８５歳の"))[0].startswith("女性")


def test_a_range_is_never_inserted(editor):
    texts = inserted(editor.complete("負債総額は"))
    assert any("億円" in text for text in texts)
    assert not any(re.search(r'[\[\]"]|\.\.', text) for text in texts)


@pytest.mark.parametrize("text", ["", "plain English ", "景気の回復。", "ぬるぽの", "景気 ", "の"])
def test_nothing_is_offered_without_a_telling_context(editor, text):
    assert editor.complete(text) == []


def test_eglot_gets_the_clause_back_that_it_overwrites(news):
    with Editor("--corpus", news, name="Eglot") as editor:
        item = editor.until_it_completes("さて、5%の町で景気の")[0]
    assert item["label"] == item["textEdit"]["newText"]
    assert item["label"].startswith("5%の町で景気の回復")
    assert item["textEdit"]["range"]["start"]["character"] == 3


def test_resolving_adds_dated_examples(editor):
    item = editor.request("completionItem/resolve", **editor.complete("景気の回復が")[0])
    assert re.search("市は«景気の回復が遅れ.*\n  1983-04-01 朝刊", item["documentation"]["value"])
    assert [each["left"] for each in item["data"]["examples"]] == ["市は", "県は", "日銀は"]


def test_inline_completion_keeps_out_of_the_middle_of_a_phrase(editor):
    def inline(text):
        place = editor.type(text)
        items = editor.request("textDocument/inlineCompletion", **place, context={"triggerKind": 2})
        return [item["insertText"] for item in items]

    assert inline("「景気の‸」")[0].startswith("回復")
    assert inline("景気の‸悪化") == []


def test_hover_on_a_word(editor):
    text = said(editor, "きょう‸景気が悪い")
    assert text.startswith("`景気` 6 hits in 6 articles")
    assert re.search(r"4  景気の回復", text)
    assert "1990-04-01 朝刊  農家は«景気»の先行きを案じる。" in text


def test_hover_names_similar_terms(editor):
    assert "総理" in said(editor, "‸首相は語った").partition("**Similar words**")[2].split("\n")[2]


def test_hover_takes_the_longest_part_of_a_compound_that_the_corpus_has(editor):
    assert said(editor, "負債‸総額が").startswith("`負債総額` 4 hits")
    text = said(editor, "連結負債‸総額が")
    assert text.startswith("`負債総額` 4 hits")
    assert "**Not in the corpus**\n```text\n連結負債総額\n" in text
    assert said(editor, "‸量子計算が") == "`量子計算` is not in the corpus"


def test_hover_takes_a_verb_with_its_ending(editor):
    assert said(editor, "千人に上っ‸た。").startswith("`上った` 4 hits")


@pytest.mark.parametrize("text", ["景気‸の回復", "回復‸。", "an ‸English line", "‸"])
def test_no_hover_where_there_is_no_term(editor, text):
    assert editor.hover(text) is None


def test_hover_on_a_number_gives_the_ranges_of_its_place(editor):
    text = said(editor, "負債総額は95億‸円だという")
    assert text.startswith("`95億円` lies in a range of the 4 values")
    assert re.search(r"負債総額は\[\.\.\]円\n▶  90億\.\.120億  4  100%", text)
    assert said(editor, "入場料は‸95億円だ").startswith("`95億円` is above the 5 values")
    assert "\n[..]歳の女性\n" in said(editor, "‸20歳の女性")


def test_a_number_finds_its_subject_earlier_in_the_sentence(editor):
    assert "is below the 3 values" in (text := said(editor, "投票率は伸び悩み、‸4.8％に終わった"))
    assert "\n投票率*[..]％\n" in text


def test_article_text_stays_inside_its_code_block(editor):
    block = said(editor, "‸落書きを").partition("**Examples**\n")[2]
    fence, example, closing = block.split("\n")[:3]
    assert (fence, closing) == ("````text", "````")
    assert "```[x](y)«落書き»<b>\ufffd[31m" in example


def test_a_client_without_markdown_gets_plain_text(news):
    with Editor("--corpus", news, markdown=False) as editor:
        editor.until_it_completes("景気の")
        contents = editor.hover("‸景気が")["contents"]
    assert contents["kind"] == "plaintext"
    assert contents["value"].startswith("景気  6 hits in 6 articles\n\nUsual phrases\n  ")


def test_prose_is_never_read_as_a_query(editor):
    pieces = [
        *'"＂“”*[]「」()、。 　\t\0\ud800𠮷ﾞ',
        "..",
        "OR",
        "limit:1",
        "景気",
        "の",
        "25",
        "万",
        "歳",
    ]
    pieces += ["9" * 40, "-", "ｶ", "は"]
    rng = random.Random(0)
    for _ in range(150):
        text = "".join(rng.choices(pieces, k=8)) + "の"
        place = editor.type("景気")
        document = place["textDocument"] | {"version": 1}
        editor.notify(
            "textDocument/didChange", textDocument=document, contentChanges=[{"text": text}]
        )
        place["position"]["character"] = rng.randrange(len(text) + 3)
        for method in ("hover", "completion"):
            editor.request(f"textDocument/{method}", **place)
    assert [each for each in editor.received if each["method"] == "window/showMessage"] == []


def test_the_server_analyzes_prose_in_its_own_characters(news):
    text = "ｶﾞｽ代は二万五千円、三菱は4.5％上がった"
    with kazoe.connect(news) as corpus:
        words = corpus.analyze(text)
    assert "".join(text[word["start"] : word["end"]] for word in words) == text
    kinds = {text[word["start"] : word["end"]]: word["kind"] for word in words}
    assert [kinds[each] for each in ("ｶﾞｽ", "円", "、", "三菱", "％", "上がっ", "た")] == [
        *("noun", "unit", "symbol", "noun", "unit", "verb", "ending")
    ]
    assert [word["value"] for word in words if word["kind"] == "number"] == [25000, 4.5]
