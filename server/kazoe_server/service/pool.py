"""Which worker runs which job, and when a worker is started or killed.

A job takes any free worker, and the pool grows rather than let it wait. Some places are kept for
interactive jobs and one connection gets only half of the rest, so slow queries cannot fill it.
"""

import os
import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice, takewhile

import zmq

from kazoe_query.language import translatable
from kazoe_query.messages import Message
from kazoe_server.service.processes import ForkServer, WorkerProcess
from kazoe_server.service.reader import Page
from kazoe_server.service.requests import Failure

GENERAL_WORKERS = max(8, os.cpu_count() or 1)
RESERVED_WORKERS = 4
_WARM_WORKERS = 2
LARGE_CORPUS = 200_000_000
"""Characters from which only one worker warms up, as its caches near a gigabyte."""
_SURPLUS_SECONDS = 60
_GRACE_SECONDS = 0.1
"""A cancelled job may run this long: most end by themselves, and their worker keeps its caches."""
_STREAMING_SECONDS = 1.0
_LULL_SECONDS = 0.5

QueueKey = tuple[object, bool]
"""A connection, and whether the jobs are interactive."""

_CRASHED = Failure(
    "crashed", translatable("The process that ran the query died. Try a narrower one.")
)
_TIMED_OUT = translatable("The query passed the time limit of {seconds:g} seconds. Narrow it.")


@dataclass(eq=False)
class Worker:
    process: WorkerProcess
    job: "Job | None" = None
    last_used: float = field(default_factory=time.monotonic)
    last_streamed: float = 0.0
    closed_cursors: list[str] = field(default_factory=list)
    outdated: bool = False
    """It may still pin an old generation."""
    is_warmed_up: bool = False

    @property
    def is_untidy(self) -> bool:
        return self.outdated or bool(self.closed_cursors)


@dataclass(eq=False)
class Job:
    method: str
    arguments: tuple[object, ...] = ()
    done: "Callable[[Job, Message | None, Page | None], None] | None" = None
    """Called once, with an error or a page. None if nobody waits for the job."""
    owner: object = None
    interactive: bool = False
    language: str = "en"
    worker: Worker | None = None
    """Before it runs, the worker that holds its cursor open."""
    patience: float = 0.0
    """How long waiting for that worker beats starting over on another."""
    after: "Job | None" = None
    """The job that is making its rows already."""
    submitted: float = field(default_factory=time.monotonic)
    started: float = 0.0
    deadline: float = 0.0

    @property
    def queue_key(self) -> QueueKey:
        return self.owner, self.interactive


class Pool:
    def __init__(self, fork_server: ForkServer, poller: zmq.Poller, time_limit: float) -> None:
        self.workers: dict[int, Worker] = {}
        """By the descriptor that the poller reports."""
        self._queues: dict[QueueKey, deque[Job]] = {}
        self._fork_server, self._poller, self._time_limit = fork_server, poller, time_limit
        self._is_corpus_large = False

    @property
    def busy(self) -> bool:
        return bool(self._queues) or any(worker.job for worker in self.workers.values())

    @property
    def is_warm(self) -> bool:
        """Whether every worker has loaded all that it is going to, and no more are due."""
        workers = self.workers.values()
        are_ready = all(
            each.job.done if each.job else each.process.pid and not each.is_untidy
            for each in workers
        )
        will_warm_up = self._due_to_warm_up() and not any(each.job for each in workers)
        return self._shortfall() <= 0 and are_ready and not will_warm_up

    def submit(self, job: Job) -> None:
        job.deadline = job.submitted + self._time_limit
        self._queues.setdefault(job.queue_key, deque()).append(job)
        self._dispatch()

    def offer(self, worker: Worker, job: Job) -> bool:
        """Run a job that nobody waits for on this worker, if it has nothing better to do."""
        if worker.job or self._queues:
            return False
        job.deadline = job.submitted + self._time_limit
        self._run(worker, job)
        return True

    def cancel(self, job: Job) -> None:
        job.done = None
        job.deadline = time.monotonic() + _GRACE_SECONDS
        if not job.started:
            self._dequeue(job)

    def refresh(self, characters: int) -> None:
        """There is a new generation, which workers should load before it is asked for."""
        self._is_corpus_large = characters >= LARGE_CORPUS
        for worker in self.workers.values():
            worker.outdated, worker.is_warmed_up = True, False

    def dismiss_workers(self) -> None:
        for worker in list(self.workers.values()):
            self._remove(worker, _CRASHED)

    def read(self, descriptor: int) -> None:
        worker = self.workers[descriptor]
        was_ready = worker.process.pid is not None
        self._fork_server.tend()  # or a worker's death would go unnoticed
        try:
            answer = worker.process.receive()
        except EOFError:
            self._remove(worker, _CRASHED)
            if not was_ready:  # workers cannot start: trying again at once would spin
                self._fail_waiting(lambda job: not self.workers, _CRASHED)
                return
        else:
            if answer and (job := worker.job):
                worker.job, (error, page) = None, answer
                _finish(job, error, page and Page(*page))
        self._dispatch()

    def tend(self) -> None:
        """Enforce the time limit, and keep the right number of workers warm."""
        now = time.monotonic()
        timed_out = Failure("timeout", _TIMED_OUT, {"seconds": self._time_limit})
        self._fork_server.tend()
        self._fail_waiting(lambda job: job.deadline < now, timed_out)
        for worker in list(self.workers.values()):
            if worker.job and worker.job.deadline < now:
                self._remove(worker, timed_out)
        self._dispatch()
        for rank, worker in enumerate(self._idle()):
            if rank >= _WARM_WORKERS and now - worker.last_used > _SURPLUS_SECONDS:
                self._remove(worker, _CRASHED)
            elif worker.is_untidy and self.offer(worker, Job("tidy")):
                worker.outdated = False
        if (due := self._due_to_warm_up()) and self._is_quiet(now):
            due[0].is_warmed_up = self.offer(due[0], Job("warm up"))
        self._grow(self._shortfall())

    def _due_to_warm_up(self) -> list[Worker]:
        """Only those that will stay: the caches of a large corpus take hundreds of megabytes."""
        if self._is_corpus_large and any(each.is_warmed_up for each in self.workers.values()):
            return []
        return [each for each in self._idle()[:_WARM_WORKERS] if not each.is_warmed_up]

    def _shortfall(self) -> int:
        return _WARM_WORKERS - sum(not _is_working(each) for each in self.workers.values())

    def _dispatch(self) -> None:
        if not self._queues:
            return
        now, idle, unplaced = time.monotonic(), self._idle(), 0
        for job in self._admitted():
            home = job.worker
            if home and home.job and (home.job is job.after or now < job.submitted + job.patience):
                continue
            if not idle:
                unplaced += 1
                continue
            worker = (
                home if home and home in idle else max(idle, key=lambda w: _suitability(w, now))
            )
            idle.remove(worker)
            worker.last_used = now
            if home:
                worker.last_streamed = now
            self._dequeue(job)
            self._run(worker, job)
        self._grow(unplaced - sum(w.process.pid is None for w in self.workers.values()))

    def _admitted(self) -> list[Job]:
        """The waiting jobs that may run now, taking the connections in turn."""
        running = Counter(job.queue_key for each in self.workers.values() if (job := each.job))
        places = GENERAL_WORKERS - sum(
            count for (owner, interactive), count in running.items() if owner and not interactive
        )
        admitted: list[Job] = []
        for key in sorted(self._queues, key=running.__getitem__):
            room = GENERAL_WORKERS // 2 - running[key]
            _owner, interactive = key
            room = room if interactive else min(room, places)
            jobs = list(islice(self._queues[key], max(0, room)))
            places -= 0 if interactive else len(jobs)
            admitted += jobs
        return admitted

    def _dequeue(self, job: Job) -> None:
        queue = self._queues.pop(job.queue_key)
        queue.remove(job)
        if queue:
            self._queues[job.queue_key] = queue  # at the back

    def _run(self, worker: Worker, job: Job) -> None:
        worker.job, job.worker, job.started = job, worker, time.monotonic()
        worker.process.send((worker.closed_cursors, job.language, job.method, job.arguments))
        worker.closed_cursors.clear()

    def _is_quiet(self, now: float) -> bool:
        """Workers warm up in turn and wait for a lull, so as not to slow a first answer."""
        workers = self.workers.values()
        return all(not each.job and now - each.last_used > _LULL_SECONDS for each in workers)

    def _idle(self) -> list[Worker]:
        """The most recently used first."""
        idle = (each for each in self.workers.values() if each.process.pid and not each.job)
        return sorted(idle, key=lambda worker: worker.last_used, reverse=True)

    def _grow(self, count: int) -> None:
        for _ in range(min(count, GENERAL_WORKERS + RESERVED_WORKERS - len(self.workers))):
            try:
                process = self._fork_server.fork()
            except OSError:  # out of descriptors or memory for now: do with the present workers
                return
            self.workers[process.channel.fileno()] = Worker(process)
            self._poller.register(process.channel.fileno(), zmq.POLLIN)

    def _remove(self, worker: Worker, failure: Failure) -> None:
        descriptor = worker.process.channel.fileno()
        self._poller.unregister(descriptor)
        del self.workers[descriptor]
        worker.process.kill()
        job, worker.job = worker.job, None
        if job:
            _finish(job, failure.in_language(job.language), None)

    def _fail_waiting(self, condition: Callable[[Job], bool], failure: Failure) -> None:
        """Fail the oldest jobs of each queue, for as long as they meet the condition."""
        for job in [job for queue in self._queues.values() for job in takewhile(condition, queue)]:
            self._dequeue(job)
            _finish(job, failure.in_language(job.language), None)


def _finish(job: Job, error: Message | None, page: Page | None) -> None:
    done, job.done = job.done, None
    if done:
        done(job, error, page)


def _is_working(worker: Worker) -> bool:
    return worker.job is not None and worker.job.owner is not None


def _suitability(worker: Worker, now: float) -> tuple[bool, bool, float]:
    """Keep out of the way of a result that is being streamed; else take the warmest caches."""
    return now - worker.last_streamed > _STREAMING_SECONDS, worker.is_warmed_up, worker.last_used
