"""The plugin in a real headless Neovim, driven over its own RPC with real keystrokes."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import msgpack
import pytest

pytestmark = pytest.mark.skipif(not shutil.which("nvim"), reason="nvim is not on PATH")

PLUGIN = Path(__file__).parents[2] / "client/editors/nvim"
VIRTUAL_TEXT = """
local mark = vim.api.nvim_buf_get_extmarks(
  0, vim.api.nvim_create_namespace("kazoe.inline"), 0, -1, { details = true })[1]
local function joined(chunks)
  return vim.iter(chunks):map(function(chunk) return chunk[1] end):join("")
end
if not mark then return {} end
return vim.tbl_map(joined, { mark[4].virt_text, unpack(mark[4].virt_lines or {}) })
"""


class Neovim:
    def __init__(self, process):
        self._process, self._replies = process, msgpack.Unpacker(process.stdout, read_size=1)

    def call(self, method, *arguments):
        self._process.stdin.write(msgpack.packb([0, 1, f"nvim_{method}", arguments]))
        _, _, error, result = next(self._replies)
        assert error is None, error
        return result

    def lua(self, code, *arguments):
        return self.call("exec_lua", code, arguments)

    def press(self, keys):
        self.call("input", keys)

    def edit(self, name):
        self.call("command", f"edit {name}")
        eventually(lambda: self.lua("return #vim.lsp.get_clients({ bufnr = 0 }) > 0"))

    def line(self):
        return self.call("get_current_line")

    def virtual_text(self):
        return self.lua(VIRTUAL_TEXT)

    def suggestion(self):
        return eventually(self.virtual_text)[0].split()[0]

    def other_window(self):
        others = self.lua("return vim.fn.filter(vim.api.nvim_list_wins(), 'v:val != win_getid()')")
        return others and "\n".join(
            self.lua("return vim.fn.getbufline(vim.fn.winbufnr(...), 1, '$')", others[0])
        )


def eventually(probe):
    while not (found := probe()):
        time.sleep(0.02)
    return found


@pytest.fixture
def nvim(news, editor, tmp_path):
    """Depends on `editor` only so that the corpus's server is warm."""
    command = ["nvim", "--clean", "-n", "--embed", "--headless", "--cmd", f"set rtp^={PLUGIN}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        nvim = Neovim(process)
        options = {"executable": str(Path(sys.executable).with_name("kazoe")), "corpus": str(news)}
        nvim.lua("require('kazoe').setup(...)", options)
        yield nvim
        assert nvim.call("get_vvar", "errmsg") == ""


def test_a_suggestion_shows_with_its_count_and_examples_and_tab_takes_it(nvim):
    nvim.edit("draft.md")
    nvim.press("i𠮷田さんによれば景気の回復が")
    suggestion = nvim.suggestion()
    ghost, first, _ = eventually(lambda: len(lines := nvim.virtual_text()) > 1 and lines)
    assert ghost.startswith("遅れ")
    assert "4 hits" in ghost
    assert first == "  1983-04-01 朝刊  市は景気の回復が遅れている。"
    assert nvim.line() == "𠮷田さんによれば景気の回復が"
    nvim.press("<Tab>。<Esc>")
    eventually(lambda: nvim.line() == f"𠮷田さんによれば景気の回復が{suggestion}。")
    assert nvim.virtual_text() == []
    nvim.press("uu")
    eventually(lambda: nvim.line() == "𠮷田さんによれば景気の回復が")


def test_another_suggestion_can_be_chosen_inside_brackets(nvim):
    nvim.edit("draft.txt")
    nvim.press("i「景気の」<Left>")
    assert nvim.suggestion().startswith("回復")
    nvim.press("<M-]>")
    second = eventually(lambda: " 2/" in nvim.virtual_text()[0] and nvim.suggestion())
    nvim.press("<Tab>")
    eventually(lambda: nvim.line() == f"「景気の{second}」")


def test_a_stale_suggestion_is_not_taken_and_tab_is_the_users_own_again(nvim):
    nvim.edit("draft.md")
    nvim.call("command", "inoremap <buffer> <Tab> MINE")
    nvim.press("i景気の")
    nvim.suggestion()
    nvim.press("。<Tab><Tab>")
    eventually(lambda: nvim.line() == "景気の。MINEMINE")


def test_ctrl_c_takes_the_suggestion_away(nvim):
    nvim.edit("draft.md")
    nvim.press("i景気の")
    nvim.suggestion()
    nvim.press("<C-c>")
    eventually(lambda: not nvim.virtual_text())
    assert nvim.lua("return vim.fn.maparg('<Tab>', 'i', false, true).buffer") != 1


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("en", "kazoe needs Neovim 0.11 or later."),
        ("ja", "kazoe には Neovim 0.11 以降が必要です。"),
    ],
)
def test_an_old_neovim_is_told_the_least_version(monkeypatch, language, message):
    monkeypatch.setenv("KAZOE_LANG", language)
    pretend = "vim.fn.has = function() return 0 end; require('kazoe').setup()"
    command = [
        "nvim",
        "--clean",
        "--headless",
        "--cmd",
        f"set rtp^={PLUGIN}",
        f"+lua {pretend}",
        "+q",
    ]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert said.strip() == message
    assert "Neovim 0.11 or later" in (PLUGIN.parents[2] / "docs/editors.md").read_text("utf-8")


def test_k_opens_the_hover(nvim):
    nvim.edit("draft.md")
    nvim.press("i負債総額は95億円<Esc>K")
    assert "90億..120億" in eventually(nvim.other_window)


def test_a_query_file_is_checked_and_enter_runs_the_line(nvim):
    nvim.edit("questions.kazoe")
    nvim.press("iserach 景気<CR>search [20..30]歳の<Esc><CR>")
    assert "«27歳の»" in eventually(nvim.other_window)
    mistake = "return vim.diagnostic.get(0)[1]"
    assert eventually(lambda: nvim.lua(mistake))["end_col"] == len("serach")
    nvim.press("ccnumbers [..]歳<Esc><CR>")
    eventually(lambda: nvim.other_window().startswith("> numbers"))
    assert len(nvim.call("list_wins")) == 2
