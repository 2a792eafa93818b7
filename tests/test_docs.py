"""The manual says what the product does."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from kazoe.server_lock import ServerLock
from kazoe_query.asking import ask_query
from kazoe_query.commands import COMMANDS, VERBS
from kazoe_query.parser import parse

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks():
    """The lines of each block of examples, without its comments."""
    texts = (re.findall(r"^```kazoe\n(.*?)^```", page.read_text(), re.M | re.S) for page in PAGES)
    return [re.findall(r"^[^#\n].*", text, re.M) for page in texts for text in page]


def is_query(line):
    return line.split()[0] in VERBS


def examples():
    lines = [line for block in blocks() for line in block if is_query(line)]
    return sorted({*lines, *(each for command in COMMANDS.values() for each in command.examples)})


@pytest.mark.parametrize("block", [block for block in blocks() if not all(map(is_query, block))])
def test_every_conversation_is_understood_on_the_demo(demo, block):
    last = None
    for line in block:
        result = demo.query(line if is_query(line) else ask_query(line, last))
        last = result.meta.get("lasting", line)
        assert any(any(row.values()) for row in result), line


@pytest.mark.parametrize("query", examples())
def test_every_example_gives_rows_on_the_demo(demo, query):
    result = demo.query(query)
    rows = list(result)
    assert rows or result.kind in ("corrections", "watches")
    meant = parse(result.meta.get("query", query))
    if meant.argument and not meant.options.only:  # alone, some commands list other things
        assert all(set(COMMANDS[meant.command].fields.split()) <= set(row) for row in rows)


def test_the_reference_is_that_of_the_command_table():
    reference = (ROOT / "docs/queries.md").read_text()
    updated = runpy.run_path(ROOT / "query/update_reference.py")["updated"]
    assert reference == updated(reference), "Run: python query/update_reference.py"
    assert [sort for sort in COMMANDS["search"].sorts if f"`{sort}`" not in reference] == []


def test_the_questions_in_the_manual_mean_what_it_says(demo):
    page = (ROOT / "docs/asking.md").read_text()
    rows = re.findall(r"^\|(?: `(.*)` \|)? ([^`|]+) \| `([^`]*)` \|$", page, re.M)
    assert len(rows) > 20
    for last, question, meant in rows:
        asked = demo.query(f"{ask_query(question, last)} today:2006-02-15")
        assert asked.meta["query"] == meant


def test_the_japanese_guide_leads_from_a_csv_file_to_a_report(tmp_path):
    guide = (ROOT / "README.ja.md").read_text()
    _install, *steps = re.findall(r"^```sh\n(.*?)^```", guide, re.M | re.S)
    script = f'kazoe() {{ "{sys.executable}" -m kazoe "$@"; }}\n{"".join(steps)}'
    settings = {"KAZOE_CORPUS": str(tmp_path / "corpus"), "KAZOE_LANG": "ja"}
    try:
        subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | settings, check=True)
    finally:
        ServerLock.of(tmp_path / "corpus").stop()
    report = (tmp_path / "報告.html").read_text("utf-8")
    assert all(
        part in report
        for part in ("<h1>朝の報告", "ウォッチ「値上げ」", "観光客が増加", "<figure>")
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_exist(page):
    text = page.read_text()
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:)([^)#]+)", text)]
    folders = "query|server|client|benchmarks|training|tests"
    paths = [ROOT / path for path in re.findall(rf"`((?:{folders})/[\w/.-]*)`", text)]
    assert [str(path) for path in links + paths if not path.exists()] == []
