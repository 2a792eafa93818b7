import random
from pathlib import Path

import numpy as np
import pytest

from kazoe_query.errors import KazoeError
from kazoe_server.figures.build import read_article
from kazoe_server.figures.model import save_model
from kazoe_server.figures.training.evaluation import cross_validated
from kazoe_server.figures.training.fitting import fit
from kazoe_server.figures.training.labelled import read_labelled
from kazoe_server.store.article import Article
from kazoe_server.text.morphology import morphology

TRAINING = sorted((Path(__file__).parents[2] / "training" / "graphs").glob("*.txt"))


def reports(body, day="2021-03-05", title=""):
    return read_article(1, Article("a", day, title, body, "", ""), morphology())


@pytest.mark.parametrize(
    ("body", "figures"),
    [
        (
            "2月の完全失業率は前月の3.1%から2.9%に下がった。",
            [(3.1, "2021-01-01"), (2.9, "2021-02-01")],
        ),
        (
            "2月の来場者数は5万2300人と、1月の6万9100人から急減した。",
            [(52300, "2021-02-01"), (69100, "2021-01-01")],
        ),
        ("4日の最低気温は氷点下12.4度だった。", [(-12.4, "2021-03-04")]),
        ("2020年の営業損益は218億円の赤字だった。", [(-21_800_000_000, "2020-01-01")]),
        ("ことしの輸出量は去年の820万トンを超える見込みです。", [(8_200_000, "2020-01-01")]),
        ("政府は来年、販売台数を500万台に増やす目標を掲げた。", []),
    ],
)
def test_levels_and_their_periods(body, figures):
    assert [(one.value, str(one.period.start)) for one in reports(body)] == figures


def test_scrambled_text_gives_sound_reports():
    rng = random.Random(5)
    text = "".join(article.body for article in read_labelled(TRAINING[0])) + "\0𠮷ｶﾞ\n"
    found = 0
    for _ in range(300):
        starts = [rng.randrange(len(text)) for _ in range(12)]
        body = "".join(text[at : at + rng.randint(1, 25)] for at in starts)
        for report in reports(body, rng.choice(["0001-01-01", "2020-02-29", "9999-12-31"])):
            assert report.sentence[0] <= report.offset < report.sentence[1] <= len(body) + 1
            assert report.period.start <= report.period.end
            found += 1
    assert found > 100


def test_a_wrong_label_names_its_article(tmp_path):
    path = tmp_path / "bad.txt"
    path.write_text("# 2020-01-01 題\n人口は[a 5人 2019]だった。\n", "utf-8")
    with pytest.raises(KazoeError, match="2020-01-01 題"):
        list(read_labelled(path))


def test_retraining_on_a_sample(tmp_path):
    fitted = fit([one for path in TRAINING for one in list(read_labelled(path))[:5]])
    figures = cross_validated(fitted)
    assert figures["level precision"] > 0.75 and figures["graph F1"] > 0.5
    save_model(fitted.scorers, fitted.forest, tmp_path / "weights.npz")
    with np.load(tmp_path / "weights.npz", allow_pickle=False) as arrays:
        assert len(arrays["name.weights"]) == len(fitted.scorers["name"])


def test_figures_listed_in_brackets_keep_their_pollsters():
    body = "3日の世論調査の内閣支持率が出そろった。西部新聞(31%)、東海通信(36%)となっている。"
    assert [(one.occasion, one.value) for one in reports(body)] == [
        ("西部新聞", 31),
        ("東海通信", 36),
    ]
