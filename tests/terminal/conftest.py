"""A REPL session without a terminal, and a corpus whose text tries to act."""

import io
import random

import pytest

import kazoe
from kazoe.render.screen import Screen
from kazoe.render.waiting import Waiting
from kazoe.repl.session import Session
from kazoe.server_lock import ServerLock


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


@pytest.fixture(scope="session")
def survey_folder(private_home, tmp_path_factory):
    """Comments with fields, some of whose names and values look like syntax."""
    from kazoe_server.indexing.build import index_articles
    from kazoe_server.store.article import Article

    generator, folder = random.Random(3), tmp_path_factory.mktemp("survey")
    remarks = [
        "値上げで客が減った。",
        "人手不足が続く。",
        "値上げと人手不足が重い。",
        "天候が良い。",
    ]
    articles = [
        Article(
            id=f"s{number}",
            date=f"{generator.randint(2019, 2021)}-{generator.randint(1, 12):02}-15",
            title=f"声{number}",
            body="".join(generator.choices(remarks, k=2)),
            source=generator.choice(["朝刊", "夕刊 since:1", ""]),
            url=f"https://news.example/{number}",
            fields={
                "地域": generator.choice(["沖縄", "北海道", 'a,b="c" OR', ""]),
                "業種 =1": generator.choice(["小売", "飲食"]),
            },
        )
        for number in range(120)
    ]
    index_articles(folder, articles, only_search=True)
    yield folder
    ServerLock.of(folder).stop()


@pytest.fixture
def survey(survey_folder):
    with kazoe.connect(survey_folder) as corpus:
        yield corpus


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
