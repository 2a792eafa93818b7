"""Runs the jobs of a build: on this machine's cores, or on a Dask cluster."""

import atexit
import gc
import math
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from itertools import chain, starmap
from multiprocessing.connection import wait
from pathlib import Path

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_server.store.arrays import Arrays, write_arrays
from kazoe_server.store.jobs import Done, Work

Progress = Callable[[str, int, int], None]
"""Called with a stage's label, its finished jobs and all its jobs."""

MAX_LOCAL_WORKERS = 16  # one process feeds them, and each may take a gigabyte


class Runner:
    """What a part knows as `Jobs`."""

    def __init__(
        self, executor: Executor, workers: int, local: bool, progress: Progress | None
    ) -> None:
        self.executor, self.workers, self.local = executor, workers, local
        self._watchers = [progress] if progress else []
        self._own_work: list[Callable[[], None]] = []

    @contextmanager
    def watched_by(self, progress: Progress) -> Iterator[None]:
        self._watchers.append(progress)
        try:
            yield
        finally:
            self._watchers.remove(progress)

    @contextmanager
    def meanwhile(self, own_work: Callable[[], None]) -> Iterator[None]:
        """Do some work in this process while the workers run the block's first jobs, or after it.

        Those jobs leave a core free for it. They must be few, as all are handed over at once.
        """
        self._own_work.append(own_work)
        yield
        self._do_own_work()

    def _do_own_work(self) -> None:
        if self._own_work:
            self._own_work.pop()()

    def progress(self, label: str, done: int, total: int) -> None:
        for watcher in self._watchers:
            watcher(label, done, total)

    def map(
        self, label: str, job: Callable[[Work], Done], work: Iterable[Work], total: int
    ) -> Iterator[Done]:
        self.progress(label, 0, total)
        results: Iterator[Done]
        if total <= 1:  # starting a worker costs more than a lone job could gain from it
            results = map(job, work)
        elif self._own_work:
            items, size = list(work), math.ceil(total / max(self.workers - 1, 1))
            shares = (items[start : start + size] for start in range(0, total, size))
            results = chain.from_iterable(self.in_parallel(partial(_run_all, job), shares))
        else:
            results = self.in_parallel(job, work)
        for done, result in enumerate(results, 1):
            self.progress(label, done, total)
            yield result

    def write(
        self, label: str, job: Callable[[Work], Arrays], work: Iterable[Work], paths: Sequence[Path]
    ) -> Iterator[int]:
        if not self.local:
            results = self.map(label, job, work, len(paths))
            return starmap(write_arrays, zip(paths, results, strict=True))
        # Sending a segment back through a pipe would take a fifth as long as building it.
        return self.map(label, partial(_write, job), zip(work, paths, strict=True), len(paths))

    def warm_up(self, module: str) -> None:
        """Have the workers import a module while their jobs are still being prepared."""
        with suppress(BrokenExecutor):  # the first job reports it
            for _worker in range(self.workers if self.local else 0):
                self.executor.submit(_import, module)

    def in_parallel(self, job: Callable[[Work], Done], work: Iterable[Work]) -> Iterator[Done]:
        running: deque[Future[Done]] = deque()
        try:
            for item in work:
                running.append(self.executor.submit(job, item))
                if len(running) > self.workers + 1:
                    yield running.popleft().result()
            self._do_own_work()
            while running:
                yield running.popleft().result()
        except BrokenExecutor as error:
            message = _(
                "An indexing process died, most likely for lack of memory. Nothing was changed."
            )
            raise KazoeError(message) from error


def _import(module: str) -> None:
    import_module(module)
    gc.freeze()  # modules are never garbage


def _run_all(job: Callable[[Work], Done], items: list[Work]) -> list[Done]:
    return list(map(job, items))


def _write(job: Callable[[Work], Arrays], order: tuple[Work, Path]) -> int:
    work, path = order
    return write_arrays(path, job(work))


@contextmanager
def jobs_for(progress: Progress | None = None, scheduler: str | None = None) -> Iterator[Runner]:
    with _cluster(scheduler) if scheduler else _local_pool() as (executor, workers):
        yield Runner(executor, workers, not scheduler, progress)


@contextmanager
def _local_pool() -> Iterator[tuple[Executor, int]]:
    usable = (
        os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)
    )
    workers = min(len(usable), MAX_LOCAL_WORKERS)
    # There is a worker a core. Set only in `_start_worker`, this would come too late for numpy.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # A forked worker would inherit the write lock and the open database.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    others = set(multiprocessing.active_children())
    try:
        yield pool, workers
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()  # or Ctrl-C would wait for the running jobs
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Leave Ctrl-C to the indexer, and exit when it is gone, even by kill -9."""
    gc.set_threshold(100_000)  # jobs make objects by the million, and few cycles
    atexit.register(gc.freeze)  # the indexer would wait for a last search for garbage
    parent = multiprocessing.parent_process()
    assert parent is not None

    def exit_with_parent() -> None:
        wait([parent.sentinel])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def _cluster(scheduler: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError as error:
        raise KazoeError(_("--scheduler needs Dask: install kazoe with its dask extra.")) from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        message = _("No Dask scheduler answers at {address}: {cause}")
        raise KazoeError(message.format(address=scheduler, cause=error)) from error
    with client:
        threads = list(client.nthreads().values())
        if not threads or max(threads) > 1:
            message = _(
                "The cluster needs workers of one thread each, since a tagger cannot be shared. "
                "Start them with: dask worker {address} --nworkers CORES --nthreads 1"
            )
            raise KazoeError(message.format(address=scheduler))
        yield client.get_executor(pure=False), len(threads)
