"""The way from a sheet of names to the judgements that the matcher learns from."""

from training.figures.judgements import Judgement, read_judgements, with_namesakes
from training.figures.labels import Statistic
from training.figures.name_sheets import Case, add_verdicts, write_name_sheet


def statistic(number, name):
    return Statistic(f"article:{number}", {"measure": [name], "place": []}, [], [name]), "%"


def test_verdicts_join_what_was_judged_before(tmp_path):
    sheet, answers, judgements = (tmp_path / name for name in ("s.txt", "a.txt", "j.jsonl"))
    judgements.write_text('{"name":"失業率","right":["old:1"],"optional":[],"wrong":[]}\n', "utf-8")
    offered = [statistic(1, "完全失業率"), statistic(2, "男性の失業率"), statistic(3, "求人倍率")]
    write_name_sheet([Case("失業率", offered), Case("出生率", offered[2:])], sheet)
    assert "2 男性の失業率|M 男性の失業率|%" in sheet.read_text("utf-8").splitlines()

    answers.write_text("@1 R 1|O 2\n@2\n", "utf-8")
    add_verdicts(sheet, answers, judgements)
    assert read_judgements(judgements) == [
        Judgement("失業率", ["old:1", "article:1"], ["article:2"], ["article:3"]),
        Judgement("出生率", [], [], ["article:3"]),
    ]


def test_a_verdict_holds_for_namesakes_unless_they_have_their_own():
    namesakes = {one: ["a", "b", "c"] for one in "abc"}
    judged = with_namesakes(Judgement("失業率", ["a"], [], ["c"]), namesakes)
    assert judged == Judgement("失業率", ["a", "b"], [], ["c"])
