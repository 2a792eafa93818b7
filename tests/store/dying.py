"""`dying.py STEP WORDS...` runs kazoe, and sends itself SIGKILL at that step of writing the store.

With a STEP of 0 it runs to its end, and prints the first and the last step on each line of code.
"""

import os
import signal
import sys

import kazoe.cli.manage.index

WRITERS = tuple(
    f"{name}.py"
    for name in (
        "store/update store/garbage store/files store/corrections store/migrations "
        "indexing/build indexing/check"
    ).split()
)


class Fuse:
    def __init__(self, fatal_step):
        self.fatal_step, self.step = fatal_step, 0
        self.first, self.last = {}, {}

    def on_call(self, frame, event, argument):
        return self.on_line if frame.f_code.co_filename.endswith(WRITERS) else None

    def on_line(self, frame, event, argument):
        self.step += 1
        if self.step == self.fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)
        self.first.setdefault((frame.f_code, frame.f_lineno), self.step)
        self.last[frame.f_code, frame.f_lineno] = self.step
        return self.on_line


if __name__ == "__main__":
    fuse = Fuse(int(sys.argv[1]))
    sys.settrace(fuse.on_call)
    kazoe.cli.main(sys.argv[2:])
    print(*sorted({*fuse.first.values(), *fuse.last.values()}))
