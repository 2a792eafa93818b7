import numpy as np
import pytest

from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics.articles import Articles
from kazoe_server.topics.series import themes
from topics.wire import day, revise


def openings(folder, texts):
    revise(folder, [Article(str(n), day(n), *text, "", "") for n, text in enumerate(texts)])
    return themes.openings(Articles.load(Snapshot.open(Store(folder))), np.arange(len(texts)))


def test_themes_are_made_of_the_early_nouns_that_recur_and_can_label(tmp_path):
    text = "燃料と罪と14号", f"それはそういうことであった。{'あ' * 250}。灯油もだ。"
    words, entries = openings(tmp_path, [text] * 3 + [("原油", "")] * 2)
    assert {words[word] for word in entries.indices} == {"燃料"}


def test_a_theme_is_not_begun_by_a_compound_of_another(tmp_path):
    titles = ["燃料"] * 5 + ["燃料価格"] * 3 + ["地震"] * 3 + ["雑談"]
    found = themes.find_themes(openings(tmp_path, [(each, "") for each in titles]), np.arange(12))
    assert found.of_article.tolist() == [0] * 8 + [1] * 3 + [-1]
    assert len(found.labels) == 2


@pytest.mark.parametrize("most", [1, 2])
def test_there_are_no_more_themes_than_the_most(tmp_path, monkeypatch, most):
    monkeypatch.setattr(themes, "MOST_THEMES", most)
    bags = openings(tmp_path, [(title, "") for title in ["燃料", "地震", "選挙"] * 3])
    assert len(themes.find_themes(bags, np.arange(9)).labels) == most
