"""A corpus that the first release wrote, from format-1.jsonl. Every later release must open it."""

import subprocess
from pathlib import Path

import pytest

from indexing.tools import answers, write

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def unpacked(folder):
    folder.mkdir()
    subprocess.run(["tar", "-xf", HERE / "format-1.tar.xz", "-C", folder], check=True)


def rows(folder, query):
    return answers(folder, [query])[query]


def test_it_opens_whole(cli, folder):
    assert cli("check").out == "The corpus is sound.\n"
    assert cli("dump").out.replace(',"time":"","fields":{}', "") == (
        HERE / "format-1.jsonl"
    ).read_text("utf-8")
    assert [hit["match"] for hit in rows(folder, "search [1..30]歳の")] == ["3歳の", "28歳の"]
    assert len(rows(folder, "topic articles")) == 8
    assert rows(folder, "topic track ライブドア")[0]["labels"]
    assert {point["value"] for point in rows(folder, "graph 人気")} >= {18, 35, 21}


def test_it_takes_more_articles(cli, folder, tmp_path):
    news = '{"date": "2006-01-18", "body": "29歳の社員はライブドアの捜索を見守った。"}'
    assert cli("index", write(tmp_path / "a.jsonl", news)).status == 0
    assert rows(folder, "count [1..30]歳の") == [{"hits": 3, "articles": 2}]
    assert len(rows(folder, "topic articles")) == 9
