"""Nothing that older code made is used by newer code: no part, and no compiled kernel."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numba
import pytest

from indexing.tools import answers, generation, write
from kazoe.location import demo_corpus
from kazoe.server_lock import runtime_folder
from kazoe_server.indexing import parts
from kazoe_server.indexing.build import upgrade
from kazoe_server.store import kernels
from kazoe_server.store.sources import source_files
from kazoe_server.store.update import updating

KERNEL = """
from kazoe_server.store.kernels import compiled
from kazoe_toy.constants import (
    STEP,
)

@compiled()
def step():
    return STEP
"""
REPORT = """
from kazoe_server.store.sources import fingerprint
from kazoe_toy.kernel import step
print(step(), sum(step.stats.cache_hits.values()), fingerprint("kazoe_toy.kernel"))
"""


def test_a_fingerprint_and_a_kernel_follow_what_the_module_imports(tmp_path):
    def run(**files):
        for name, text in files.items():
            write(tmp_path / "kazoe_toy" / name.replace("_", "."), text)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", REPORT]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    write(tmp_path / "kazoe_toy" / "__init__.py", "")
    first = run(kernel_py=KERNEL, constants_py="STEP = 1", weights_txt="a")
    new_weights, new_constant = run(weights_txt="b"), run(constants_py="STEP = 2")
    assert [each[:2] for each in (first, new_weights, new_constant)] == [
        ["1", "0"],
        ["1", "1"],
        ["2", "0"],
    ]
    assert len({first[2], new_weights[2], new_constant[2]}) == 3


@pytest.mark.parametrize("part", parts.PARTS, ids=lambda part: part.name)
def test_a_fingerprint_covers_all_that_a_part_uses(part):
    files = source_files(part.module)
    import_module(part.module)
    for module in (
        each
        for each in list(sys.modules.values())
        if Path(getattr(each, "__file__", None) or "") in files
    ):
        used = {getattr(value, "__module__", None) or "" for value in vars(module).values()}
        ours = [name for name in used if isinstance(name, str) and name.startswith("kazoe_")]
        exempt = ("kazoe_server.store", "kazoe_query.language", "kazoe_query.errors")
        assert {
            Path(sys.modules[name].__file__) for name in ours if not name.startswith(exempt)
        } <= files


def test_a_part_that_other_code_made_is_built_anew_and_no_other(make_corpus):
    folder = make_corpus([{"date": "2020-03-01", "body": "2月の完全失業率は2.4%だった。"}])
    right = answers(folder, ["graph 失業率"])
    with updating(folder) as update:
        update.mark_built("figures", "of another version")
        update.mark_built("unknown", "of another version")
    upgrade(folder)
    upgrade(folder)
    assert (answers(folder, right), generation(folder)) == (right, 3)
    with updating(folder) as update:
        assert [update.built_at(name) for name in ("search", "figures", "unknown")] == [1, 3, None]


def test_kernels_and_the_demo_find_a_place_with_no_writable_install_or_home(tmp_path, monkeypatch):
    no_folder = write(tmp_path / "file", "")
    monkeypatch.setattr(kernels, "_PACKAGE", no_folder)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(no_folder))
    assert demo_corpus().parent == runtime_folder()
    home = kernels._cache_home.__wrapped__()
    try:
        assert (home.parent, home.stat().st_mode & 0o777) == (Path("/tmp"), 0o700)
        home.chmod(0o777)
        assert kernels._cache_home.__wrapped__() is None
    finally:
        home.rmdir()
