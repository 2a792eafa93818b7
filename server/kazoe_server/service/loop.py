"""The socket loop. It does only work of small, bounded cost, and hands the rest to the pool."""

import gc
import logging
import signal
import time
from itertools import islice

import zmq

from kazoe_query.language import translatable
from kazoe_server import commands
from kazoe_server.search.index.index import Index
from kazoe_server.service.caretaker import Caretaker
from kazoe_server.service.heap import release_freed_memory
from kazoe_server.service.listener import Listener
from kazoe_server.service.methods import STOPPING, Methods
from kazoe_server.service.pool import Pool
from kazoe_server.service.processes import ForkServer
from kazoe_server.service.reader import Reader
from kazoe_server.service.requests import Failure
from kazoe_server.service.settings import Settings
from kazoe_server.store.snapshot import OtherVersion

_OPEN_RESULTS = 64
_REQUESTS_A_TURN = 8
_TEND_SECONDS = 0.02
_REVIEW_SECONDS = 0.5
_ORPHAN_SECONDS = 5
_DAMAGED = Failure("corpus", translatable("The corpus is damaged. Repair it with: kazoe check"))

log = logging.getLogger(__name__)


class Loop:
    def __init__(
        self,
        settings: Settings,
        listeners: list[Listener],
        fork_server: ForkServer,
        caretaker: Caretaker,
    ) -> None:
        self._settings, self._listeners = settings, listeners
        self._poller = zmq.Poller()
        self._reader = Reader(settings.folder, _OPEN_RESULTS)
        self._reader.snapshots.on_replaced = caretaker.require_sound_files
        self._pool = Pool(fork_server, self._poller, settings.time_limit)
        self._methods = Methods(settings, self._reader, self._pool, caretaker)
        self._caretaker, self._database = caretaker, self._reader.snapshots.store.database
        self._stamp = ""
        self._is_damaged = False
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
                if not self._is_damaged:  # or workers would start only to crash on the damage
                    self._pool.tend()
                next_tend = now + _TEND_SECONDS
        self._methods.abort_all(STOPPING)

    def close(self) -> None:
        self._reader.snapshots.close()

    def _stop(self, *_signal: object) -> None:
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
        self._reader.close_old_snapshots(self._methods.stamps_in_use())
        for listener in self._listeners:
            listener.reload_keys()
            if listener.connections:
                self._last_connected = now
        idle_exit = self._settings.idle_exit
        if idle_exit is not None:
            if not self._database.exists():  # its files may still be mapped: free them
                idle_exit = min(idle_exit, _ORPHAN_SECONDS)
            if now - self._last_connected > idle_exit:
                self._stop()

    def _follow_corpus(self) -> None:
        """Load a new generation before it is asked for. A query that meets a fault reports it."""
        was_damaged, self._is_damaged = self._is_damaged, self._caretaker.has_found_damage
        if self._is_damaged:
            self._methods.abort_all(_DAMAGED)
            if not was_damaged:  # what was loaded from the damaged files must not outlast them
                self._reader.snapshots.close()
                self._pool.dismiss_workers()
            return
        try:
            snapshot = self._reader.snapshots.latest()
            if snapshot.stamp != self._stamp:
                self._stamp = snapshot.stamp
                self._pool.refresh(snapshot.cached(Index.load).characters)
                commands.warm(snapshot)
                release_freed_memory()
                commands.load_pages(snapshot)
        except OtherVersion:
            if self._settings.idle_exit is not None:  # the next client starts one that upgrades it
                self._stop()
        except Exception as error:
            log.debug("Loading the corpus failed", exc_info=error)
