"""Completion: what the command tables offer comes at once, and what the corpus offers follows."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from prompt_toolkit.application import get_app
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from kazoe import Corpus
from kazoe.background import BackgroundThread
from kazoe.conversation.requests import REPL_COMMANDS
from kazoe.conversation.saved import saved_queries
from kazoe.export import FORMATS
from kazoe.render.text import printable
from kazoe.repl.help import SUBJECTS
from kazoe_query.commands import VERBS
from kazoe_query.completion import Suggestion, what_fits
from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed, tokenize
from kazoe_query.parser import MAX_QUERY_CHARACTERS, command_name

_PAUSE_SECONDS = 0.03  # typing faster than this asks the server nothing


class Completions(NamedTuple):
    candidates: list[Suggestion]
    question: str | None = None
    """The query, ending as the typed text does, for which the corpus has candidates too."""


def completions_for(text: str, last_query: str | None) -> Completions:
    """For the text before the cursor."""
    tokens = tokenize(text)
    if not tokens or (len(tokens) == 1 and tokens[0].span[1] == len(text)):
        word = tokens[0].text if tokens else ""
        commands = what_fits(text, len(text)).candidates + [
            Suggestion(name, len(text) - len(word), "command", command.explained())
            for name, command in REPL_COMMANDS.items()
            if name.startswith(word)
        ]
        if commands:
            return Completions(commands + _refining(text, last_query).candidates)
    first = tokens[0]
    if first.text in REPL_COMMANDS:
        start = len(text) - len(text[first.span[1] :].lstrip())
        return Completions(list(_own_arguments(first.text, text[start:], start)))
    if first.text in VERBS:
        return _of_query(text, "")
    refining = _refining(text, last_query)
    if first.kind == "option" or (len(tokens) == 1 and refining.candidates):
        return refining
    return _of_query(text, "search ")


def _refining(text: str, last_query: str | None) -> Completions:
    """Options for the last query, in which one that it has already may be given anew."""
    command = command_name(tokenize(last_query or ""))
    if command is None:
        return Completions([])
    if command in ("search", "articles") and text.rpartition(" ")[2].startswith("b"):
        command = "count"  # by: turns a search into its count
    found = _of_query(text, f'{command} "" ')
    return found._replace(
        candidates=[each for each in found.candidates if each.kind in ("option", "value")]
    )


def _of_query(text: str, prefix: str) -> Completions:
    """As if `text` were typed after the words that it implies."""
    fit = what_fits(prefix + text, len(prefix + text))
    candidates = _shifted(fit.candidates, -len(prefix))
    if fit.lookup == "series":
        candidates += _files(text[fit.start - len(prefix) :], fit.start - len(prefix), (".csv",))
    return Completions(candidates, prefix + text if fit.lookup else None)


def _own_arguments(command: str, typed: str, start: int) -> Iterator[Suggestion]:
    choices: dict[str, str] = {}
    if command == "export":
        yield from _files(typed, start, tuple(FORMATS))
        if "." in typed:
            stem = typed.rpartition(".")[0]
            choices = {stem + ending: _(each.summary) for ending, each in FORMATS.items() if stem}
    elif command == "help":
        choices = dict.fromkeys(SUBJECTS, "")
    elif command in ("run", "forget"):
        with suppress(KazoeError, OSError):
            choices = {quote_if_needed(name): query for name, query in saved_queries().items()}
    for choice, detail in choices.items():
        if choice.startswith(typed):
            yield Suggestion(choice, start, "value", detail)


def _files(typed: str, start: int, endings: tuple[str, ...]) -> Iterator[Suggestion]:
    for found in PathCompleter(expanduser=True).get_completions(Document(typed), CompleteEvent()):
        name = found.display_text
        if name.lower().endswith((*endings, "/")) and not name.startswith("."):
            path = typed + found.text + ("/" if name.endswith("/") else "")
            yield Suggestion(quote_if_needed(path), start, "file", "")


class QueryCompleter(Completer):
    def __init__(self, connect: Callable[[], Corpus], last_query: Callable[[], str | None]) -> None:
        self._connect, self._last_query = connect, last_query
        # With a connection of its own, so that no query waits behind a look-up.
        self._thread = BackgroundThread()
        self._corpus: Corpus | None = None

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        text = document.text_before_cursor
        return _completions(completions_for(text, self._last_query()).candidates, text, set())

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        text, seen = document.text_before_cursor, set[tuple[str, int]]()
        if len(text) > MAX_QUERY_CHARACTERS:
            return
        candidates, question = completions_for(text, self._last_query())
        for completion in _completions(candidates, text, seen):
            yield completion
        if question is None:
            return
        await asyncio.sleep(_PAUSE_SECONDS)
        buffer, found = get_app().current_buffer, []
        if buffer.document == document:
            job = asyncio.wrap_future(self._thread.submit(lambda: self._look_up(question)))
            # No other completion starts during this wait, so it ends when the line changes.
            while not job.done() and buffer.document == document:
                await asyncio.wait([job], timeout=_PAUSE_SECONDS)
            found = job.result() if job.done() else []
        now = buffer.document.text_before_cursor
        if not now.startswith(text) and not text.startswith(now) and buffer.complete_while_typing():
            # prompt-toolkit starts over only if the text grew meanwhile, not if it was retyped.
            asyncio.get_running_loop().call_soon(buffer.start_completion)
            return
        for completion in _completions(_shifted(found, len(text) - len(question)), text, seen):
            yield completion

    def _look_up(self, question: str) -> list[Suggestion]:
        try:
            self._corpus = self._corpus or self._connect()
            found = self._corpus.complete(question)
        except KazoeError:
            return []  # the next query will say what is wrong
        return [
            Suggestion(each["text"], each["start"], each["kind"], each["detail"]) for each in found
        ]


def _shifted(candidates: list[Suggestion], by: int) -> list[Suggestion]:
    return [each._replace(start=each.start + by) for each in candidates]


def _completions(
    candidates: Iterable[Suggestion], text: str, seen: set[tuple[str, int]]
) -> Iterator[Completion]:
    for new, start, _kind, detail in candidates:
        if (
            start >= 0
            and (new, start) not in seen
            and new != text[start:]
            and new == printable(new)
        ):
            seen.add((new, start))
            yield Completion(new, start - len(text), display_meta=printable(detail))
