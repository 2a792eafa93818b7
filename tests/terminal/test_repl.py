"""The REPL in a real pseudo-terminal, read off an emulated screen."""

import re
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pexpect
import pyte
import pytest

from kazoe.server_lock import ServerLock
from terminal.relay import Relay

CTRL_C, CTRL_D, CTRL_R, CTRL_U, RIGHT = "\x03", "\x04", "\x12", "\x15", "\x1b[C"


class Repl:
    def __init__(self, *arguments):
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.Stream(self.screen)
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "kazoe", *arguments],
            dimensions=(24, 80),
            encoding="utf-8",
            timeout=None,
            # A run in the background of a script would hand down its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.screen.write_process_input = self.process.send  # it asks where the cursor is
        self.send = self.process.send
        self.sees("kazoe>", " │ ")

    @property
    def lines(self):
        rows = (self.screen.buffer[y] for y in range(24))
        return ["".join(row[x].data for x in range(80)).rstrip() for row in rows]

    @property
    def typed(self):
        """The line that the cursor is on, up to the cursor."""
        row, cursor = self.screen.buffer[self.screen.cursor.y], self.screen.cursor
        return "".join(row[x].data for x in range(cursor.x))

    def until(self, condition):
        """Only pytest's own limit ends the wait. The screen is then printed with the failure."""
        while not condition():
            with suppress(pexpect.TIMEOUT):
                self._stream.feed(self.process.read_nonblocking(1 << 16, timeout=0.1))

    def sees(self, *parts):
        self.until(lambda: all(part in "\n".join(self.lines) for part in parts))

    def has_typed(self, text):
        self.until(lambda: self.typed == f"kazoe> {text}")

    def enter(self, text, *expected):
        self.send(text + "\r")
        self.sees(*expected)
        self.has_typed("")

    def leave(self):
        self.send(CTRL_D)
        self.process.expect(pexpect.EOF)
        return self.process.wait()


@pytest.fixture
def start(demo_folder):
    started = []
    yield lambda *arguments: started.append(Repl(*arguments)) or started[-1]
    for each in started:
        print(*each.lines, sep="\n")
        each.process.close(force=True)


def test_the_three_headline_queries(start):
    repl = start()
    repl.sees("model-written sample text")
    repl.enter("1", "二十五歳の", "Enter shows more")
    repl.sees("→ search [20..40]歳の")
    repl.until(lambda: any(re.search(r" │ [\d.]+ m?s", each) for each in repl.lines))
    hits = [y for y, text in enumerate(repl.lines) if re.match(r" +\d+ 200\d-", text)]
    matches = {min(x for x, cell in repl.screen.buffer[y].items() if cell.bold) for y in hits}
    assert len(hits) > 10 and len(matches) == 1
    repl.enter("", f" {len(hits) + 1} 200")
    repl.enter("topic track ライブドア", "● 2006-01-16")
    repl.enter("graph 内閣支持率", "points in %", "└")
    assert repl.leave() == 0


def test_completion_from_the_tables_and_from_the_corpus(start):
    repl = start()
    for typed, offered in [
        ("topic tr", "The story that is about a term"),
        ("topic track ライ", "ライブドア"),
        ("graph ガソ", "ガソリン価格"),
        ("count 円 source:そろ", "そろばん通信"),
        ("[20..40]歳の", "]歳の女性"),
    ]:
        repl.send(CTRL_U + typed)
        repl.sees(offered)
    repl.send(CTRL_U + "count 円 source:そろ")
    repl.sees("そろばん通信")
    repl.send("\t")
    repl.has_typed("count 円 source:そろばん通信")


def test_completion_follows_a_line_that_is_retyped_while_the_corpus_is_asked(start):
    repl = start()
    repl.send("topic track ライ")
    repl.has_typed("topic track ライ")
    repl.send(CTRL_U + "graph ガソ")
    repl.sees("ガソリン価格")


def test_a_mistake_is_marked_while_typing_and_tab_takes_the_fix(start):
    repl = start()
    repl.send("count [40..20]歳")
    repl.sees("This range runs backwards.")
    row = repl.screen.buffer[repl.screen.cursor.y]
    assert "".join(row[x].data for x in range(80) if row[x].underscore) == "[40..20]"
    repl.enter("", "Did you mean")
    repl.send("\t")
    repl.has_typed("count [20..40]歳")
    repl.enter("", "hits in")


@pytest.mark.parametrize(("options", "keys"), [((), "\x18\x05"), (("--vi",), "\x1bv")])
def test_the_line_is_edited_in_the_users_editor(start, monkeypatch, options, keys):
    monkeypatch.setenv("VISUAL", "perl -pi -e s/search/count/")
    repl = start(*options)
    repl.send("search ライブドア" + keys)
    repl.sees("Found", "The hits in context")


def test_the_history_lasts_and_is_private(start):
    first = start()
    first.enter("count ライブドア", "hits in")
    first.enter("1", "→ search")
    first.enter("status", "characters")
    first.leave()
    assert Path("state/kazoe/history").stat().st_mode & 0o077 == 0
    second = start()
    second.send("count ")
    second.sees("kazoe> count ライブドア")
    second.send(RIGHT)
    second.has_typed("count ライブドア")
    second.send(CTRL_C)
    second.has_typed("")
    second.send(CTRL_R + "tatu")
    second.sees("status")
    second.enter("\r", "characters")


def test_a_stuck_server_blocks_neither_typing_nor_ctrl_c(start, demo_folder):
    with Relay(demo_folder) as relay:
        repl = start("--connect", relay.endpoint)
        with relay.held():
            repl.send("count 景")
            repl.has_typed("count 景")
            repl.send("気\r")
            repl.sees("Ctrl-C cancels")
            repl.send(CTRL_C)
            repl.sees("Cancelled.")
        repl.has_typed("")
        repl.enter("count ライブドア", "hits in")
        assert repl.leave() == 0


def test_a_restart_of_the_server_goes_unnoticed(start, make_corpus):
    folder = make_corpus([{"body": "景気は回復した。"}], only_search=True)
    repl = start("--corpus", str(folder))
    ServerLock.of(folder).stop()
    repl.enter("count 回復", "1 hit in 1 article")


def test_no_color(start, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    repl = start()
    repl.enter("3", "└")
    cells = [cell for row in repl.screen.buffer.values() for cell in row.values()]
    assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
