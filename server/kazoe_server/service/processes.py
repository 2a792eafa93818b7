"""The server's handles on the processes of `worker`."""

import os
import signal
import socket
import subprocess
import sys
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgpack

# Workers are the parallelism. Thread pools inside them would not survive the fork either.
_SINGLE_THREADED = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class WorkerProcess:
    def __init__(self, channel: socket.socket) -> None:
        self.channel = channel
        self.pid: int | None = None
        """Known once the worker is ready."""
        self._answers = msgpack.Unpacker(max_buffer_size=0, read_size=1 << 16)

    def send(self, task: object) -> None:
        with suppress(OSError):  # it has died, as `receive` will find
            self.channel.sendall(msgpack.packb(task))

    def receive(self) -> Any:
        """Read what has arrived: an answer, or None if it is not whole yet. EOFError if it died."""
        try:
            data = self.channel.recv(1 << 18)
        except ConnectionError:
            data = b""
        if not data:
            self.pid = None
            raise EOFError
        self._answers.feed(data)
        if self.pid is None:
            self.pid = next(self._answers, None)
        return next(self._answers, None)

    def kill(self) -> None:
        if self.pid is not None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
        self.channel.close()


class ForkServer:
    """The process that has loaded all the code, and forks a worker for each socket it is sent."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._in_transit: deque[socket.socket] = deque()
        """Sent, and not yet acknowledged. macOS can lose a descriptor that is closed in transit."""
        self._start()

    def fork(self) -> WorkerProcess:
        """Returns at once. The worker says when it is ready."""
        if self._process.poll() is not None:
            self.close()
            self._start()
        ours, theirs = socket.socketpair()
        self._in_transit.append(theirs)
        with suppress(ConnectionError):  # then the worker seems to have died
            socket.send_fds(self._control, [b"w"], [theirs.fileno()])
        return WorkerProcess(ours)

    def tend(self) -> None:
        """Close our copies of the sockets that have arrived, or that never will."""
        while self._in_transit:
            try:
                self._control.recv(1, socket.MSG_DONTWAIT)
            except BlockingIOError:
                return
            except ConnectionError:
                pass
            self._in_transit.popleft().close()

    def close(self) -> None:
        """Ends the workers too."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        while self._in_transit:
            self._in_transit.pop().close()
        self._control.close()

    def _start(self) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            module = "kazoe_server.service.worker"
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno()), self._folder],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | _SINGLE_THREADED | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,
            )
