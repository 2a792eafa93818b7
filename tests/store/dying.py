"""`dying.py STEP WORDS...` runs kazoe, and sends itself SIGKILL at that step of writing the store.

With a STEP of 0 it runs to its end, and prints the first and the last step on each line of code.
"""

import os
import signal
import sys

import kazoe.cli.manage.index

WRITERS = ("store/update.py", "store/arrays.py", "indexing/build.py")

fatal_step = int(sys.argv[1])
step = 0
first, last = {}, {}


def on_call(frame, event, argument):
    return on_line if frame.f_code.co_filename.endswith(WRITERS) else None


def on_line(frame, event, argument):
    global step
    step += 1
    if step == fatal_step:
        os.kill(os.getpid(), signal.SIGKILL)
    first.setdefault((frame.f_code, frame.f_lineno), step)
    last[frame.f_code, frame.f_lineno] = step
    return on_line


if __name__ == "__main__":
    sys.settrace(on_call)
    kazoe.cli.main(sys.argv[2:])
    print(*sorted({*first.values(), *last.values()}))
