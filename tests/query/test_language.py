import runpy
from pathlib import Path

import pytest

from kazoe_query.errors import QueryError
from kazoe_query.language import language_of, speaking
from kazoe_query.parser import parse

UPDATE = "Run: python query/update_catalogue.py"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(Path(__file__).parents[2] / "query/update_catalogue.py")


def test_every_message_is_translated_and_compiled(script):
    catalogue = script["updated_catalogue"]()
    assert list(script["faults"](catalogue)) == [], UPDATE
    assert script["compiled"](catalogue) == script["COMPILED"].read_bytes(), UPDATE
    for path, text in script["plugin_files"](catalogue).items():
        assert path.read_text("utf-8") == text, UPDATE


def test_a_missing_translation_and_a_changed_place_are_faults(script):
    catalogue = script["Catalog"]("ja")
    catalogue.add("Right {count:,}.", "{count:,}件。")
    catalogue.add("Missing.")
    catalogue.add("Renamed {count}.", "{number}件。")
    catalogue.add("Lost %s.", "なし。")
    assert [fault.split(": ")[1] for fault in script["faults"](catalogue)] == [
        "Missing.",
        "Renamed {count}.",
        "Lost %s.",
    ]


@pytest.mark.parametrize(
    ("environment", "language"),
    [
        ({}, "en"),
        ({"LANG": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "ja_JP.UTF-8", "KAZOE_LANG": "en"}, "en"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": "", "KAZOE_LANG": "ja"}, "ja"),
    ],
)
def test_the_environment_picks_the_language(environment, language):
    assert language_of(environment) == language


def test_only_the_message_changes_with_the_language():
    errors = {}
    for language in ("en", "ja"):
        with speaking(language), pytest.raises(QueryError) as caught:
            parse("search (a OR b")
        errors[language] = caught.value
    assert "括弧" in errors["ja"].message and "parenthesis" in errors["en"].message
    assert len({(error.code, error.span, error.fix) for error in errors.values()}) == 1
