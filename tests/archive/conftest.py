import gc
import io
from types import SimpleNamespace

import pytest

from kazoe.cli import main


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
