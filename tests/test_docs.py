"""The manual says what the product does."""

import re
from pathlib import Path

import pytest

from kazoe_query.commands import COMMANDS, OPTIONS

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def examples():
    blocks = (re.findall(r"^```kazoe\n(.*?)^```", page.read_text(), re.M | re.S) for page in PAGES)
    lines = [line for page in blocks for block in page for line in block.splitlines()]
    lines += [example for command in COMMANDS.values() for example in command.examples]
    return sorted({line for line in lines if line and not line.startswith("#")})


@pytest.mark.parametrize("query", examples())
def test_every_example_gives_rows_on_the_demo(demo, query):
    result = demo.query(query)
    assert list(result) or result.kind == "corrections"


def test_the_reference_has_every_command_and_option():
    reference = (ROOT / "docs/queries.md").read_text()
    names = [*COMMANDS, *(f"{option}:" for option in OPTIONS), *COMMANDS["search"].sorts]
    assert [name for name in names if f"`{name}" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_exist(page):
    text = page.read_text()
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:)([^)#]+)", text)]
    folders = "query|server|client|benchmarks|training|tests"
    paths = [ROOT / path for path in re.findall(rf"`((?:{folders})/[\w/.-]*)`", text)]
    assert [str(path) for path in links + paths if not path.exists()] == []
