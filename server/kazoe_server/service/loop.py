"""The socket loop. It does only work of small, bounded cost, and hands the rest to the pool."""

import gc
import signal
import time
from contextlib import suppress
from itertools import islice

import zmq

from kazoe_server import commands
from kazoe_server.service.listener import Listener
from kazoe_server.service.methods import Methods
from kazoe_server.service.pool import Pool
from kazoe_server.service.processes import Nursery
from kazoe_server.service.reader import Head, Reader
from kazoe_server.service.settings import Settings

_OPEN_RESULTS = 64
_REQUESTS_A_TURN = 8
_TEND_SECONDS = 0.02
_REVIEW_SECONDS = 0.5
_ORPHAN_SECONDS = 5


class Loop:
    def __init__(self, settings: Settings, listeners: list[Listener], nursery: Nursery) -> None:
        self._settings, self._listeners = settings, listeners
        self._poller = zmq.Poller()
        self._reader = Reader(settings.folder, _OPEN_RESULTS)
        self._pool = Pool(nursery, self._poller, settings.time_limit)
        self._methods = Methods(settings, self._reader, self._pool)
        self._head: Head | None = None
        self._last_connected = time.monotonic()
        for listener in listeners:
            listener.on_gone = self._methods.forget
            self._poller.register(listener.monitor, zmq.POLLIN)  # departures before arrivals
            self._poller.register(listener.socket, zmq.POLLIN)
        self._pool.tend()
        self._follow_corpus()
        gc.freeze()  # or a full collection, over all of numba, stalls the loop now and then

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._stop)
        sockets = {listener.socket: listener for listener in self._listeners}
        monitors = {listener.monitor: listener for listener in self._listeners}
        next_tend = next_review = 0.0
        while not self._methods.stop_requested:
            for source, _ in self._poller.poll(self._patience_ms()):
                if listener := sockets.get(source):
                    for incoming in islice(iter(listener.receive, None), _REQUESTS_A_TURN):
                        self._methods.handle(incoming)
                elif listener := monitors.get(source):
                    listener.watch()
                    self._last_connected = time.monotonic()
                else:
                    self._pool.read(source)
            for listener in self._listeners:
                listener.flush()
            if (now := time.monotonic()) >= next_tend:
                if now >= next_review:
                    self._review(now)
                    next_review = now + _REVIEW_SECONDS
                self._pool.tend()
                next_tend = now + _TEND_SECONDS
        self._methods.abort_all()

    def _stop(self, *_: object) -> None:
        self._methods.stop_requested = True

    def _patience_ms(self) -> int:
        for listener in self._listeners:
            if listener.lagging:  # a ROUTER cannot tell when one client's queue has room again
                return 1
        return int(1000 * (_TEND_SECONDS if self._pool.busy else _REVIEW_SECONDS / 2))

    def _review(self, now: float) -> None:
        self._settings.on_review()
        self._follow_corpus()
        self._methods.cursors.expire()
        for listener in self._listeners:
            listener.reload_keys()
            if listener.connections:
                self._last_connected = now
        idle_exit = self._settings.idle_exit
        if idle_exit is not None:
            if not self._reader.store.database.exists():  # its files are still mapped: free them
                idle_exit = min(idle_exit, _ORPHAN_SECONDS)
            if now - self._last_connected > idle_exit:
                self._stop()

    def _follow_corpus(self) -> None:
        """Load a new generation before it is asked for, and let go of the old one."""
        with suppress(Exception):  # the query that meets the fault reports it
            head, snapshot = self._reader.latest()
            if head != self._head:
                self._head = head
                self._pool.refresh()
                commands.warm(snapshot)
                commands.load_pages(snapshot)
