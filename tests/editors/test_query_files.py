from pathlib import Path

import pytest
from pygls.uris import to_fs_path

from editors.editor import Editor
from kazoe_query.commands import COMMANDS

FILE = "questions.kazoe"


def diagnostics(editor, text):
    editor.hover("", FILE)
    editor.received.clear()
    editor.type(text, FILE)
    return editor.take("textDocument/publishDiagnostics")["diagnostics"]


def actions(editor, text, name=FILE):
    place = editor.type(text, name)
    cursor = {"start": place["position"], "end": place["position"]}
    return editor.request(
        "textDocument/codeAction", **place, range=cursor, context={"diagnostics": []}
    )


def answer(editor, text, name=FILE):
    [action] = actions(editor, text, name)
    editor.request("workspace/executeCommand", **action["command"])
    return Path(to_fs_path(editor.take("window/showDocument")["uri"])).read_text("utf-8")


def test_mistakes_are_marked_but_comments_and_blank_lines_are_not(editor):
    [mistake] = diagnostics(editor, "# 年齢\n　\n  search [40..20]歳\n＃ 注\ncount 景気\n")
    assert mistake["message"] == "This range runs backwards."
    assert mistake["range"]["start"] == {"line": 2, "character": 9}
    assert diagnostics(editor, "search [20..40]歳") == []


def test_a_quick_fix_rewrites_the_line(editor):
    [fix] = actions(editor, "status\nserach ‸景気")
    assert fix["kind"] == "quickfix"
    [edit] = fix["edit"]["changes"][f"file:///{FILE}"]
    assert edit["newText"] == "search 景気"
    assert edit["range"] == {
        "start": {"line": 1, "character": 0},
        "end": {"line": 1, "character": 9},
    }


@pytest.mark.parametrize(
    ("typed", "start", "offered"),
    [
        ("sea", 0, "search"),
        ("count 景気 by:m", 12, "month"),
        ("search 景気 source:", 17, "朝刊"),
        ("search 負債総", 7, "負債総額"),
    ],
)
def test_completion(editor, typed, start, offered):
    edit = editor.complete(typed, FILE)[0]["textEdit"]
    assert edit["newText"].startswith(offered)
    assert edit["range"]["start"]["character"] == start


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(editor, name):
    assert COMMANDS[name].summary in editor.hover(f"‸{name} x", FILE)["contents"]["value"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("count 景気 ‸by:year", "by:month"),
        ("search 景気 ‸ＮＥＡＲ 回復", "Both in one sentence."),
        ("search ‸[~100]億円", "Any number from 80億 up to 120億"),
        ("search 景気‸*回復", "A gap"),
        ('search ‸"20"', "Exactly these characters"),
    ],
)
def test_help_on_the_parts_of_a_query(editor, text, expected):
    assert expected in editor.hover(text, FILE)["contents"]["value"]


def test_help_copes_with_every_place_of_a_half_typed_query(editor):
    line = 'topik (a OR [1..x] [3..]"b sort: 「…」[~] “c” ） since:'
    cards = [editor.hover(f"{line[:at]}‸{line[at:]}", FILE) for at in range(len(line) + 1)]
    assert any(cards)


def test_only_sound_queries_get_a_lens(editor):
    place = editor.type("# note\nstatus\nserach x\n\ncount 景気", FILE)
    lenses = editor.request("textDocument/codeLens", **place)
    assert [lens["command"]["arguments"][1] for lens in lenses] == [1, 4]
    assert editor.request("textDocument/codeLens", **editor.type("status")) == []


def test_running_a_line_shows_its_answer(editor):
    text = answer(editor, "status\nsearch [20..30]歳の‸\nstatus")
    assert text.startswith("> search [20..30]歳の\n")
    assert [f"«{age}歳の»" in text for age in (23, 27, 28, 81)] == [True, True, True, False]


def test_a_question_is_no_mistake_and_may_refine_the_line_above(editor):
    assert diagnostics(editor, "景気の記事は何件？\n年別に\nsince:1982\nrun 朝") == []
    text = answer(editor, "count 株価\n景気の記事は何件？\nstatus\n# 推移\n年別に‸\n回復は？")
    assert text.startswith("> 年別に\n\n→ count 景気 by:year\nFound 6 hits")


def test_an_answer_holds_no_control_characters(editor):
    text = answer(editor, "search 落書き")
    assert "«落書き»" in text
    assert "\x1b" not in text


def test_the_servers_refusal_is_the_answer(editor):
    assert "needs a number range" in answer(editor, "numbers 円")


def test_a_series_file_is_looked_for_beside_the_query_file(demo_folder, tmp_path):
    (folder := tmp_path / "株 価").mkdir()
    (folder / "a.csv").write_text("date,value\n2006-01-17,たくさん\n", "utf-8")
    name = (folder / FILE).as_uri().removeprefix("file:///")
    with Editor("--corpus", demo_folder) as editor:
        assert "a.csv: no row has both" in answer(editor, "topic relate a.csv", name)


def test_half_a_surrogate_pair_is_a_mistake(editor):
    [mistake] = diagnostics(editor, "search ‸\ud842")
    assert "not valid Unicode" in mistake["message"]


def test_answers_are_deleted_at_exit(news):
    with Editor("--corpus", news) as editor:
        editor.request("workspace/executeCommand", **actions(editor, "status")[0]["command"])
        path = Path(to_fs_path(editor.take("window/showDocument")["uri"]))
        assert path.exists()
        editor.quit()
    assert not path.parent.exists()
