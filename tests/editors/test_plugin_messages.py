"""The editors' plugins say a few things before there is a language server to translate them."""

import json
import re
from pathlib import Path

EDITORS = Path(__file__).parents[2] / "client/editors"


def test_neovim_has_each_message_in_japanese():
    code = "".join(path.read_text("utf-8") for path in EDITORS.glob("nvim/**/*.lua"))
    used = set(re.findall(r'translated\("(.+?)"\)', code))
    assert used and used == set(re.findall(r'^  \["(.+?)"\] = ', code, re.MULTILINE))


def test_vs_code_has_each_message_in_japanese():
    def text(name):
        return (EDITORS / "vscode" / name).read_text("utf-8")

    keys = set(re.findall(r'"%(\w+)%"', text("package.json")))
    assert keys == set(json.loads(text("package.nls.json")))
    assert keys == set(json.loads(text("package.nls.ja.json")))
    used = set(re.findall(r'l10n\.t\(\s*"(.+?)"', text("extension.js")))
    assert used and used == set(json.loads(text("l10n/bundle.l10n.ja.json")))
