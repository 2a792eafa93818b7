"""Fixtures for real corpora and real servers, in folders that are no user's."""

import gc
import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import kazoe
from kazoe.cli import main
from kazoe.location import demo_corpus
from kazoe.server_lock import ServerLock


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    runtime = Path(tempfile.mkdtemp(prefix="kazoe-", dir="/tmp"))  # a socket's path must be short
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("KAZOE_")]:
            patch.delenv(name)
        for kind in ("DATA", "CACHE", "CONFIG", "STATE"):
            patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
        patch.setenv("KAZOE_LANG", "en")
        patch.setenv("HOME", str(home))
        patch.setenv("KAZOE_RUNTIME_DIR", str(runtime))
        patch.setenv("KAZOE_IDLE_SECONDS", "120")  # in case this run is killed
        yield home
        for lock in runtime.glob("*.lock"):
            ServerLock(lock.with_suffix("")).stop()
    shutil.rmtree(runtime)


@pytest.fixture(scope="session")
def demo_folder(private_home):
    """The demo corpus, indexed. A client that names no corpus gets this one."""
    from kazoe_server.indexing.demo import build_demo

    build_demo(demo_corpus())
    return demo_corpus()


@pytest.fixture
def demo(demo_folder):
    with kazoe.connect(demo_folder) as corpus:
        yield corpus


@pytest.fixture
def make_corpus(tmp_path_factory):
    """Index articles, each an `Article` or a dict of some of its fields, into a new folder."""
    from kazoe_server.indexing.build import index_articles
    from kazoe_server.store.article import COLUMNS, Article

    folders = []

    def complete(number, article):
        blank = dict.fromkeys(COLUMNS, "") | {"id": str(number), "date": None}
        return article if isinstance(article, Article) else Article(**blank | article)

    def make(articles, only_search=False):
        folders.append(tmp_path_factory.mktemp("corpus"))
        articles = [complete(*numbered) for numbered in enumerate(articles, 1)]
        index_articles(folders[-1], articles, only_search=only_search)
        return folders[-1]

    yield make
    for folder in folders:
        ServerLock.of(folder).stop()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "corpus"


@pytest.fixture
def cli(folder, capsys, monkeypatch):
    """Run a subcommand on `folder` in this process, which saves importing the server each time."""
    monkeypatch.setattr("sys.stdin", io.StringIO())
    thresholds = gc.get_threshold()

    def run(command, *words):
        status = main([command, "--corpus", str(folder), *map(str, words)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    yield run
    gc.set_threshold(*thresholds)


@pytest.fixture
def read_only():
    """Make a corpus read-only, and get a way to run subcommands on it that even root must obey."""
    folders = []
    bound = ["setpriv", "--bounding-set", "-dac_override", "--inh-caps", "-all"]
    if os.geteuid() == 0 and not shutil.which(bound[0]):
        pytest.skip("root can write anywhere")

    def protect(folder):
        folders.append(folder)
        subprocess.run(["chmod", "-R", "a-w", folder], check=True)
        command = [*bound * (os.geteuid() == 0), sys.executable, "-m", "kazoe"]
        return lambda name, *words: subprocess.run(
            [*command, name, "--corpus", folder, *words], capture_output=True, text=True
        )

    yield protect
    for folder in folders:
        ServerLock.of(folder).stop()
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)
