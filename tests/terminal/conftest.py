"""A REPL session without a terminal, and a corpus whose text tries to act."""

import io

import pytest

import kazoe
from kazoe.render.screen import Screen
from kazoe.render.waiting import Waiting
from kazoe.repl.session import Session


class Conversation:
    def __init__(self, corpus):
        self.output = io.StringIO()
        self.session = Session(corpus, Screen(self.output, links=[]), Waiting(self.output))

    def __call__(self, typed):
        """What the line printed."""
        start = self.output.tell()
        self.session.handle(typed)
        return self.output.getvalue()[start:]


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch, tmp_path):
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "COLORTERM"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}.items():
        monkeypatch.setenv(name, value)
    for kind in ("CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def converse():
    return Conversation


@pytest.fixture
def say(demo):
    return Conversation(demo)


@pytest.fixture
def unruly_folder(make_corpus):
    body = (
        "\x1b[31m赤\x1b]0;title\x07\x9b2J\u202e逆[bold]太[/写真][/]:smile:の目印です。\r\n"
        '<script>alert(1)</script>=1+1目印=HYPERLINK("x")\x00\n'
        "本社が8日に実施した<b>世論調査</b>で、内閣支持率は45%だった\x1b[2J。"
    )
    poll = "本社が10日に実施した世論調査で、内閣支持率は41%だった。"
    articles = [
        {"id": 'a "1" OR *', "title": "=SUM(A1)目印", "source": "@社 in:title", "body": body},
        {"id": "since:2006", "title": "<r>目印</r>", "source": "\x1b[1m", "body": "目印*[1..2]"},
        {"id": "0012", "title": "世論調査", "body": poll},
    ]
    days = ("2006-01-10", "2006-01-11", "2006-03-12")
    return make_corpus([each | {"date": day} for each, day in zip(articles, days, strict=True)])


@pytest.fixture
def unruly(unruly_folder):
    with kazoe.connect(unruly_folder) as corpus:
        yield corpus
