"""The editors' plugins say a few things before there is a language server to translate them."""

import json
import re

from client.editors import translations


def test_each_plugin_has_messages_for_the_catalogue():
    files = translations.translated_files(str)
    assert len(files) == 3 and all(map(json.loads, files.values()))


def test_every_text_of_the_vs_code_manifest_is_a_message():
    manifest, texts = (
        (translations.FOLDER / "vscode" / name).read_text("utf-8")
        for name in ("package.json", "package.nls.json")
    )
    assert set(re.findall(r'"%(\w+)%"', manifest)) == set(json.loads(texts))
