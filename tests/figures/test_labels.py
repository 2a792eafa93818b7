"""The labels, and the way from a sheet's answers to them."""

import json

import pytest
from training.figures.corpora import HERE, SAMPLES, read_corpus, whole_text
from training.figures.examples import examples_of
from training.figures.labels import LABELS, read_label_file
from training.figures.sheets import add_answers, write_sheet

from kazoe_server.figures.reading.model import reading_model


def test_an_answer_becomes_labels_and_then_an_example(tmp_path):
    article = read_corpus(HERE, SAMPLES)["polls-1"]
    sheet, answers = tmp_path / "sheet.txt", tmp_path / "answers.txt"
    write_sheet([article], sheet)
    assert "内閣支持率⟦1⟧29%" in sheet.read_text("utf-8")
    answers.write_text("@1\nM 内閣支持率|Q 内閣支持率,支持率|1=2021-08-07..d\nC 2\n", "utf-8")
    add_answers(sheet, answers, HERE, tmp_path)

    [labelled] = read_label_file(tmp_path / "samples.jsonl", HERE)
    level, change, *others = labelled.labels
    assert whole_text(article)[level.start : level.end] == "29%"
    assert (level.statistic.parts["measure"], str(level.period.end)) == (
        ["内閣支持率"],
        article.date,
    )
    assert (change.kind, {one.kind for one in others}) == ("change", {"other"})
    [example] = examples_of(labelled, reading_model().screening)
    pointed = {example.tokens.words[at].term for at in example.parts[0, :, 0].nonzero()[0]}
    assert pointed == {"内閣", "支持", "率"}

    answers.write_text("@1\nM 失業率|1=d\n", "utf-8")
    with pytest.raises(ValueError, match="失業率"):
        add_answers(sheet, answers, HERE, tmp_path)


def test_labels_hold_offsets_and_no_text():
    for path in LABELS.iterdir():
        for row in map(json.loads, path.read_text("utf-8").splitlines()):
            for statistic in row["statistics"]:
                spans = [
                    span
                    for part in ("measure", "owner", "place", "group")
                    for span in statistic.get(part, [])
                ]
                assert all(start < end for start, end in spans), row["article"]
