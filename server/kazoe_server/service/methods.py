"""The methods of the protocol. Each request gets one reply, at once or when a worker is done."""

import itertools
import os
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import msgpack

from kazoe_query import messages
from kazoe_query.commands import COMMANDS
from kazoe_query.language import _, speaking, translatable
from kazoe_query.messages import Message, RequestError
from kazoe_query.parser import MAX_QUERY_CHARACTERS, parse
from kazoe_query.syntax import Query
from kazoe_query.version import __version__
from kazoe_server import commands
from kazoe_server.service import requests
from kazoe_server.service.caretaker import Caretaker
from kazoe_server.service.cursors import Cursor, Cursors
from kazoe_server.service.listener import Incoming, Peer
from kazoe_server.service.pool import Job, Pool
from kazoe_server.service.reader import Page, Reader
from kazoe_server.service.requests import Failure, Request, field
from kazoe_server.service.settings import Settings
from kazoe_server.service.snapshots import Head

MAX_FILE_BYTES_HELD = 64 << 20
"""In one connection's unanswered requests and open cursors."""
_ROWS_IN_LOOP = 200
_DEPTH_IN_LOOP = 400  # deeper into a result, rows are made in batches too large for the loop
_LEAST_PATIENCE_SECONDS = 0.02
_CANCELLED = Failure("cancelled", translatable("The request was cancelled."))
STOPPING = Failure("stopping", translatable("The server was stopped."))


class _Pending(NamedTuple):
    request: Request
    cursor: Cursor | None


class Methods:
    def __init__(
        self, settings: Settings, reader: Reader, pool: Pool, caretaker: Caretaker
    ) -> None:
        self.stop_requested = False
        self.cursors = Cursors(self._release)
        self._settings, self._reader, self._pool = settings, reader, pool
        self._caretaker = caretaker
        self._pending: dict[Peer, dict[Job, _Pending]] = {}
        self._cursor_numbers = itertools.count(1)
        self._handlers: dict[str, Callable[[Request, Message], bytes | None]] = {
            "initialize": self._initialize,
            "query": self._query,
            "next": self._next,
            "cancel": self._cancel,
            "complete": self._complete,
            "analyze": self._analyze,
            "shutdown": self._shutdown,
        }

    def handle(self, incoming: Incoming) -> None:
        peer, envelope, body = incoming
        request_id, language = None, "en"
        try:
            message = requests.decode(body)
            request_id = requests.id_in(message, "id")
            params = field(message, "params", dict, {})
            request = Request(peer, envelope, request_id, requests.language_in(params))
            language = request.language
            with speaking(language):
                result = self._dispatch(request, field(message, "method", str), params)
            if result is None:
                return
            reply = requests.result_reply(request_id, result)
        except Exception as error:
            with speaking(language):
                reply = requests.error_reply(request_id, requests.explain(error))
        peer.listener.send(peer, envelope, reply)

    def _dispatch(self, request: Request, method: str, params: Message) -> bytes | None:
        if not request.peer.listener.admits(request.peer):
            raise RequestError("forbidden", _("Your key has been revoked."))
        if method not in self._handlers:
            message = _("The methods are {methods}.").format(methods=", ".join(self._handlers))
            raise RequestError("method", message)
        if method not in ("cancel", "shutdown") and (damage := self._caretaker.damage()):
            raise damage
        return self._handlers[method](request, params)

    def forget(self, peer: Peer) -> None:
        """Drop all that a client had running or open."""
        for job in self._pending.get(peer, {}).copy():
            self._abort(peer, job, _CANCELLED)
        for cursor in list(self.cursors.of(peer).values()):
            self.cursors.close(cursor)

    def abort_all(self, failure: Failure) -> None:
        for peer, jobs in list(self._pending.items()):
            for job in list(jobs):
                self._abort(peer, job, failure)

    def stamps_in_use(self) -> set[str]:
        """Of the snapshots that open cursors and unanswered queries read."""
        waiting = (each.cursor for jobs in self._pending.values() for each in jobs.values())
        return {cursor.head.stamp for cursor in (*self.cursors, *waiting) if cursor}

    def _initialize(self, request: Request, params: Message) -> bytes:
        return _pack(
            protocol=messages.PROTOCOL,
            version=__version__,
            corpus=commands.describe(self._reader.snapshots.latest()),
            server={
                "pid": os.getpid(),
                "read_only": self._settings.read_only,
                "time_limit": self._settings.time_limit,
                "warm": self._pool.is_warm,
                "workers": len(self._pool.workers),
                "requests": sum(map(len, self._pending.values())),
                "cursors": len(self.cursors),
            },
        )

    def _query(self, request: Request, params: Message) -> bytes | None:
        size, files = requests.page_in(params), requests.files_in(params)
        query = parse(field(params, "text", str))
        # Without an argument, such a command only lists.
        writes = COMMANDS[query.command].writes and (query.argument or query.pattern)
        if writes and self._settings.read_only:
            raise RequestError(
                "forbidden", _("This server is read-only, and takes no corrections.")
            )
        if files:
            self._require_room(request.peer, files)
        snapshot = self._reader.snapshots.latest()
        cursor = Cursor(
            name=f"c{next(self._cursor_numbers)}",
            peer=request.peer,
            text=query.text,
            files=files,
            head=Head.of(snapshot),
            today=str(query.today),
            interactive=not COMMANDS[query.command].may_be_slow,
            language=request.language,
        )
        if commands.is_cheap(query, snapshot) and _most_rows(query, size) <= _ROWS_IN_LOOP:
            return self._advance(cursor, self._reader.start(cursor.fetch(size), query, snapshot))
        self._fetch_in_worker(request, cursor, size)
        return None

    def _next(self, request: Request, params: Message) -> bytes | None:
        size = requests.page_in(params)
        cursor = self.cursors.get(request.peer, field(params, "cursor", str))
        if cursor.job:
            raise RequestError("invalid", _("Wait for a cursor's page before asking for the next."))
        is_small = size <= _ROWS_IN_LOOP and cursor.position < _DEPTH_IN_LOOP
        if is_small and self._reader.holds(cursor.name):
            with speaking(cursor.language):
                return self._advance(cursor, self._reader.fetch(cursor.fetch(size)))
        self._reader.close(cursor.name)
        self._fetch_in_worker(request, cursor, size)
        return None

    def _cancel(self, request: Request, params: Message) -> bytes:
        peer, target = request.peer, requests.id_in(params, "id")
        if target is None and params.get("cursor") is None:
            raise RequestError("invalid", _("cancel needs a cursor, or the id of a request."))
        cursor = self.cursors.of(peer).get(field(params, "cursor", str, ""))
        jobs = [
            job
            for job, pending in self._pending.get(peer, {}).items()
            if (cursor and cursor.job is job)
            or (target is not None and pending.request.id == target)
        ]
        for job in jobs:
            self._abort(peer, job, _CANCELLED)
        if cursor and not jobs:
            self.cursors.close(cursor)
        return _pack(cancelled=bool(cursor or jobs))

    def _complete(self, request: Request, params: Message) -> None:
        text = _text_in(params)
        offset = field(params, "offset", int, len(text))
        if not 0 <= offset <= len(text):
            raise RequestError("invalid", _("offset must lie within text, counted in code points."))
        self._submit(request, Job("complete", (text, offset), interactive=True), None)

    def _analyze(self, request: Request, params: Message) -> None:
        text = _text_in(params)
        self._submit(request, Job("analyze", (text,), interactive=True), None)

    def _shutdown(self, request: Request, params: Message) -> bytes:
        if not request.peer.listener.private:
            raise RequestError("forbidden", _("A server cannot be stopped over TCP."))
        self.stop_requested = True
        return _pack()

    def _require_room(self, peer: Peer, files: dict[str, bytes]) -> None:
        waiting = (pending.cursor for pending in self._pending.get(peer, {}).values())
        held = [cursor.files for cursor in {*waiting, *self.cursors.of(peer).values()} if cursor]
        size = sum(len(data) for each in (files, *held) for data in each.values())
        if size > MAX_FILE_BYTES_HELD:
            message = _("A connection's open queries may hold {most} MiB of files.")
            raise RequestError("limit", message.format(most=MAX_FILE_BYTES_HELD >> 20))

    def _fetch_in_worker(self, request: Request, cursor: Cursor, size: int) -> None:
        job = Job("fetch", cursor.fetch(size), interactive=cursor.interactive, worker=cursor.worker)
        job.patience = max(_LEAST_PATIENCE_SECONDS, cursor.seconds_spent)
        job.after = cursor.read_ahead
        self._submit(request, job, cursor)
        cursor.job = job

    def _submit(self, request: Request, job: Job, cursor: Cursor | None) -> None:
        pending = self._pending.setdefault(request.peer, {})
        if len(pending) >= messages.MAX_PENDING:
            message = _("A connection may have {most:,} unanswered requests.")
            raise RequestError("limit", message.format(most=messages.MAX_PENDING))
        pending[job] = _Pending(request, cursor)
        job.language = cursor.language if cursor else request.language
        job.owner, job.done = request.peer, partial(self._answer, request.peer)
        self._pool.submit(job)

    def _abort(self, peer: Peer, job: Job, failure: Failure) -> None:
        self._pool.cancel(job)
        self._answer(peer, job, failure.in_language(job.language), None)

    def _answer(self, peer: Peer, job: Job, error: Message | None, page: Page | None) -> None:
        request, cursor = self._pending[peer].pop(job)
        if not self._pending[peer]:
            del self._pending[peer]
        if cursor:
            cursor.job = None
            if job.started and job.worker is not cursor.worker:
                self._release(cursor)
                cursor.worker, cursor.seconds_spent = job.worker, 0.0
            if page:
                cursor.seconds_spent += time.monotonic() - job.started
                self._advance(cursor, page)
            else:
                self.cursors.close(cursor)
        if page:
            reply = requests.result_reply(request.id, page.packed)
        else:
            reply = requests.error_reply(request.id, error or {})
        peer.listener.send(peer, request.envelope, reply)
        if cursor and page and page.more and cursor.position > page.rows > _ROWS_IN_LOOP:
            self._read_ahead(cursor, page.rows)

    def _read_ahead(self, cursor: Cursor, size: int) -> None:
        """A client that takes large pages gets the next one made while it unpacks this one."""

        def done(job: Job, *_outcome: object) -> None:
            cursor.read_ahead = None
            cursor.seconds_spent += time.monotonic() - job.started

        job = Job("read ahead", (cursor.name, size), done, cursor.peer, language=cursor.language)
        if cursor.worker and self._pool.offer(cursor.worker, job):
            cursor.read_ahead = job

    def _advance(self, cursor: Cursor, page: Page) -> bytes:
        if page.more:
            cursor.position += page.rows
            self.cursors.keep(cursor)
        elif cursor.position:
            self.cursors.close(cursor)
        return page.packed

    def _release(self, cursor: Cursor) -> None:
        """Free the open result, wherever it is."""
        self._reader.close(cursor.name)
        if cursor.read_ahead:
            self._pool.cancel(cursor.read_ahead)
            cursor.read_ahead = None
        if cursor.worker:
            cursor.worker.closed_cursors.append(cursor.name)


def _text_in(params: Message) -> str:
    text = field(params, "text", str)
    if len(text) > MAX_QUERY_CHARACTERS:
        message = _("text may be at most {most:,} characters.")
        raise RequestError("limit", message.format(most=MAX_QUERY_CHARACTERS))
    return text


def _most_rows(query: Query, page: int) -> int:
    is_one_count = query.command == "count" and not query.options.by
    if is_one_count or COMMANDS[query.command].cost == "instant":
        return 1
    return page if query.options.limit is None else min(page, query.options.limit)


def _pack(**fields: object) -> bytes:
    packed: bytes = msgpack.packb(fields, unicode_errors="replace")
    return packed
