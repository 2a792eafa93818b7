import pytest

from editors.editor import Editor


@pytest.mark.parametrize(
    ("encoding", "wide", "kanji"), [("utf-8", 4, 3), ("utf-16", 2, 1), ("utf-32", 1, 1)]
)
def test_columns_are_in_the_negotiated_encoding(news, encoding, wide, kanji):
    def columns(span):
        return span["start"]["character"], span["end"]["character"]

    with Editor("--corpus", news, encoding=encoding) as editor:
        assert editor.capabilities["positionEncoding"] == encoding
        editor.until_it_completes("景気の")

        edit = editor.complete("😀𠮷田さんが‸。")[0]["textEdit"]
        assert edit["newText"].startswith("来日")
        assert columns(edit["range"]) == (2 * wide + 4 * kanji,) * 2

        hover = editor.hover("😀😀、景‸気が")
        assert columns(hover["range"]) == (2 * wide + kanji, 2 * wide + 3 * kanji)

        place = editor.type("count 𠮷 in:titl", "q.kazoe")
        [diagnostic] = editor.take("textDocument/publishDiagnostics")["diagnostics"]
        assert columns(diagnostic["range"]) == (7 + wide, 14 + wide)
        tokens = editor.request("textDocument/semanticTokens/full", **place)["data"]
        assert tokens[5:8] == [0, 7 + wide, 3]


def test_lines_end_where_editors_end_them(editor):
    hover = editor.hover("一\f二\u2028三\r\n四\x85、‸景気が\r\n")
    assert hover["range"]["start"] == {"line": 1, "character": 3}
    assert hover["contents"]["value"].startswith("`景気`")


def test_a_place_outside_the_text_is_no_error(editor):
    place = editor.type("景気の")
    place["position"]["character"] = 99
    assert editor.request("textDocument/completion", **place)["items"]
    place["position"]["line"] = 7
    assert editor.request("textDocument/hover", **place) is None
    place["textDocument"]["uri"] = "file:///never/opened.md"
    assert editor.request("textDocument/hover", **place) is None


def test_a_very_long_line_is_answered(editor):
    assert editor.complete("あ" * 200_000 + "。景気の")
