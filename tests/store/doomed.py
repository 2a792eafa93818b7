"""Runs many kazoe commands that are each killed at a given step, without loading kazoe for each.

A helper process with one thread loads kazoe once, and forks for each command. The tests' own
process must not fork: its child would inherit other threads' locks and other tests' pipes.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import kazoe.cli
from kazoe_server.indexing import runners

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@contextmanager
def doomed_commands(index_options):
    """Gives a function from a fatal step and a command's words to its exit status."""
    with subprocess.Popen(
        [sys.executable, __file__, *index_options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD,
        text=True,
    ) as helper:

        def run(fatal_step, words):
            print(json.dumps([fatal_step, list(map(str, words))]), file=helper.stdin, flush=True)
            return int(helper.stdout.readline())

        yield run


def _load_kazoe(index_options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.jsonl")
        path.write_text('{"date": "2020-01-01", "body": "失業率は3%だった。"}', "utf-8")
        kazoe.cli.main(["index", str(path), "--corpus", folder, *index_options])
        kazoe.cli.main(["remove", "--matching", "失業率", "--yes", "--corpus", folder])


def _serve(index_options):
    from dying import Fuse

    runners.Runner.in_parallel = staticmethod(map)  # as in the test
    statuses = sys.stdout
    with redirect_stdout(sys.stderr):
        _load_kazoe(index_options)
        for fatal_step, words in map(json.loads, sys.stdin):
            if (child := os.fork()) == 0:
                try:
                    sys.settrace(Fuse(fatal_step).on_call)
                    os._exit(kazoe.cli.main(words))
                finally:
                    os._exit(99)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            print(status, file=statuses, flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1:])
