"""The language server's state, and how it waits for the corpus without holding up the editor."""

import asyncio
import uuid
from collections import defaultdict
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import cached_property
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from kazoe import Corpus, KazoeError, QueryError, __version__
from kazoe.background import BackgroundThread
from kazoe.lsp.corpus_access import CorpusAccess
from kazoe.lsp.documents import DocumentLine, line_at
from kazoe.lsp.lifecycle import Lifecycle
from kazoe.render.text import printable

T = TypeVar("T")

_NOTICEABLE_SECONDS = 0.2


class KazoeServer(LanguageServer):
    def __init__(self, access: CorpusAccess) -> None:
        super().__init__(
            "kazoe", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Lifecycle
        )
        self.access = access
        self.client_name = ""
        self._threads: defaultdict[str, BackgroundThread] = defaultdict(
            BackgroundThread, run=BackgroundThread(newest_only=False)
        )
        """One for each purpose, so that a slow hover holds up no completion."""
        self._tasks: set[asyncio.Task[object]] = set()
        self._complaint: str | None = None

    @property
    def was_shut_down(self) -> bool:
        return isinstance(self.protocol, Lifecycle) and self.protocol.was_shut_down

    @cached_property
    def answers(self) -> TemporaryDirectory[str]:
        """Made for the first answer, since some editors kill their servers and it would stay."""
        return TemporaryDirectory(prefix="kazoe-answers-")

    def document(self, uri: str) -> TextDocument:
        """Empty unless the editor has opened it; pygls would read the file."""
        document: TextDocument = self.workspace.get_text_document(uri)
        return TextDocument(uri, "") if document.version is None else document

    def place(self, uri: str, position: types.Position) -> tuple[DocumentLine, int]:
        line = line_at(self.document(uri), position.line)
        return line, line.offset(position)

    def client_can(self, capability: str) -> Any:
        return get_capability(self.client_capabilities, capability)

    async def if_quick(self, purpose: str, work: Callable[[Corpus], T]) -> T | None:
        """For what is asked while typing. None, and soon, if the corpus is starting or failing."""
        job = self._submit(purpose, work)
        try:
            while True:
                await asyncio.wait([job], timeout=_NOTICEABLE_SECONDS)
                if job.done():
                    return self._outcome(job, always_complain=False)
                if self.access.activity:
                    return None
        finally:
            job.cancel()

    async def wait_for(self, purpose: str, work: Callable[[Corpus], T], title: str) -> T | None:
        """For what may take long. The editor shows progress meanwhile."""
        job = self._submit(purpose, work)
        await asyncio.wait([job], timeout=_NOTICEABLE_SECONDS)
        if not job.done() and self.client_can("window.work_done_progress"):
            with suppress(JsonRpcException):
                await self._show_progress(job, title)
        await asyncio.wait([job])
        return self._outcome(job, always_complain=purpose == "run")

    def in_background(self, work: Coroutine[Any, Any, object]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    def say(self, message: str, kind: types.MessageType = types.MessageType.Warning) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"kazoe: {printable(message)}"))

    def _submit(self, purpose: str, work: Callable[[Corpus], T]) -> asyncio.Future[T]:
        return asyncio.wrap_future(self._threads[purpose].submit(lambda: self.access.use(work)))

    def _outcome(self, job: asyncio.Future[T], always_complain: bool) -> T | None:
        """A fault is told once, not at every keystroke."""
        try:
            result = job.result()
        except QueryError:
            return None  # prose that makes no pattern, such as a number of 40 digits
        except KazoeError as error:
            if always_complain or str(error) != self._complaint:
                self.say(str(error))
            self._complaint = str(error)
            return None
        self._complaint = None
        return result

    async def _show_progress(self, job: asyncio.Future[T], title: str) -> None:
        progress, token = self.work_done_progress, str(uuid.uuid4())
        await progress.create_async(token)
        progress.begin(token, types.WorkDoneProgressBegin(title=title))
        while not job.done():
            progress.report(token, types.WorkDoneProgressReport(message=self.access.activity))
            await asyncio.wait([job], timeout=1)
        progress.end(token, types.WorkDoneProgressEnd())
