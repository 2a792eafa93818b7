"""The conversation: what each typed line does. It needs no terminal."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path

from kazoe import Corpus, KazoeError, QueryError
from kazoe.conversation import saved
from kazoe.conversation.openings import opened
from kazoe.conversation.requests import in_typed_line, understood
from kazoe.conversation.rewriting import query_for
from kazoe.conversation.script import is_refinable
from kazoe.export import export, format_of
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.errors import error_lines, fix_lines
from kazoe.render.lines import line
from kazoe.render.remarks import echo, note_lines
from kazoe.render.screen import Screen
from kazoe.render.waiting import Waiting
from kazoe.render.wording import DEMO_NOTE, counted
from kazoe.repl import help
from kazoe.repl.display import Display
from kazoe.repl.resuming import resuming
from kazoe_query.commands import COMMANDS
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed, unquote
from kazoe_query.parser import parse
from kazoe_query.syntax import Query

_TITLE_OPTION = re.compile(r"\s+title[:：]")


class Session:
    def __init__(self, corpus: Corpus, screen: Screen, waiting: Waiting) -> None:
        self.screen, self._corpus, self._waiting = screen, corpus, waiting
        self.display = Display(screen)
        self.fix: str | None = None
        """What the last line was probably meant to be."""
        self._status = corpus.info["corpus"]
        self._seconds: float | None = None
        self._trail: list[Query] = []
        """The queries that `back` returns through, with their relative dates as they were said."""
        self._typed = self._running = ""
        """The line, and the query that it has led to. An error's span points into the query."""
        self._actions: dict[str, Callable[[str], object]] = {
            "query": self._query,
            "open": self._open,
            "more": lambda _argument: self.display.show_more(),
            "back": self._back,
            "export": self._export,
            "save": self._save,
            "saved": self._list_saved,
            "run": lambda argument: self._query(saved.query_to_run(argument)),
            "forget": lambda argument: screen.say(saved.forget(argument)),
            "help": self._help,
            "clear": lambda _argument: screen.console.clear(),
            "quit": _quit,
        }

    @property
    def status(self) -> str:
        folder = self._corpus.folder
        name = folder.name if folder else str(self._corpus.endpoint).rpartition("@")[2]
        parts = [_("demo") if self._status["demo"] else name]
        parts.append(counted(self._status["articles"], "article"))
        if (seconds := self._seconds) is not None:
            parts.append(f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s")
        return " │ ".join(parts)

    @property
    def refinable_query(self) -> str | None:
        return next((it.text for it in reversed(self._trail) if is_refinable(it.command)), None)

    def greet(self) -> None:
        banner = help.banner(self.screen, self._status)
        self.screen.write([*(each for block in banner for each in block), line()])

    def handle(self, typed: str) -> None:
        """Each line of it, up to the first that fails. Raises `EOFError` to quit."""
        self.fix = None
        try:
            for text in [each.strip() for each in typed.split("\n") if each.strip()] or [""]:
                if not text and not self.display.unfinished():
                    return
                self._typed = self._running = text
                action, argument, guess = understood(text, self.refinable_query)
                has_rows = self._actions[action](argument)
                if guess and not has_rows:
                    self.fix = guess
                    self.screen.write(fix_lines(self.screen, guess))
        except KeyboardInterrupt:
            self.screen.write([line(), line((_("Cancelled."), styles.FAINT))])
        except QueryError as error:
            mistake, text = in_typed_line(error, self._running, self._typed)
            self.fix = mistake.fix
            self.screen.write(error_lines(self.screen, mistake, text))
        except (KazoeError, OSError) as error:
            self.screen.write(error_lines(self.screen, error))
        self.screen.write([line()])

    def _query(self, text: str) -> bool:
        """Returns whether it found anything."""
        self._running = text
        query = self._with_point_id(parse(text))
        answer = self._ask(query)
        with self._waiting:
            sentence, answer = opened(answer)
        above = echo(self.screen, answer, self._typed)
        above += self.screen.paragraph(sentence, styles.STRONG) if sentence else []
        lasting = parse(answer.lasting_query)
        if not _changes_data(lasting) and lasting not in self._trail[-1:]:
            self._trail.append(lasting)
        return self.display.show_answer(above, answer, self._status, _is_detail(lasting))

    def _ask(self, query: Query) -> Answer:
        self._running = query.text
        with self._waiting:
            self._status = self._corpus.info["corpus"]
            started = time.perf_counter()
            rows = self._corpus.query(query.text)
            self._seconds = time.perf_counter() - started
        answer = Answer.of(query, rows, self._corpus)
        generation = self._status["generation"]
        return answer._replace(rows=resuming(self._corpus, answer.query.text, rows, generation))

    def _open(self, number: str) -> None:
        kind, row = self.display.link(int(number))
        if kind == "query":
            self._query(row["query"])
            return
        listed = self.display.listed
        assert listed is not None
        if kind in ("phase", "point"):
            self.display.show_row(Answer(listed.query, kind, [row], corpus=self._corpus))
        elif (query := parse(query_for(kind, row, listed))).command == "show":
            self.display.show_row(self._ask(query))
        else:
            self._query(query.text)

    def _with_point_id(self, query: Query) -> Query:
        """`graph reject 3` means the point in row 3."""
        number = fold(query.argument)
        is_row = number.isdecimal() and len(number) < 6
        if query.command in ("graph reject", "graph restore") and is_row:
            kind, row = self.display.link(int(number))
            if kind == "point":
                return parse(f"{query.command} {quote_if_needed(row['point'])}")
        return query

    def _back(self, _argument: str) -> None:
        shows_the_last = self.display.listed is not None or _is_detail(self._last_query())
        if shows_the_last:
            if len(self._trail) < 2:
                raise KazoeError(_("This is the first result."))
            self._trail.pop()
        self._query(self._last_query().text)

    def _export(self, argument: str) -> None:
        name, *title = _TITLE_OPTION.split(argument, maxsplit=1)
        path = Path(os.path.expanduser(unquote(name)))  # noqa: PTH111 - Path's raises for ~nobody
        format_of(path)  # refuses an unknown extension before the query runs
        if path.exists():
            message = _("Replaced {path}: {rows} of {query}")
        else:
            message = _("Wrote {path}: {rows} of {query}")
        answer = self._ask(self._last_query())
        if self._status["demo"]:
            answer = answer._replace(notes=[*answer.notes, _(DEMO_NOTE)])
        with self._waiting:
            self._waiting.tell(_("Writing {path}").format(path=path.name))
            written = export([answer], path, unquote("".join(title).strip()))
        rows = counted(written.rows, "row")
        self.screen.say(message.format(path=path, rows=rows, query=answer.query.text))
        self.screen.write(note_lines(self.screen, written.notes))

    def _save(self, argument: str) -> None:
        self.screen.say(saved.save(argument, self._trail[-1].text if self._trail else None))

    def _list_saved(self, _argument: str) -> None:
        queries = saved.saved_queries()
        self.display.show_page(lambda: help.saved_list(self.screen, queries))

    def _help(self, subject: str) -> None:
        page = help.help_page(self.screen, subject)
        self.display.show_page(lambda: page)

    def _last_query(self) -> Query:
        if not self._trail:
            raise KazoeError(_("Run a query first."))
        return self._trail[-1]


def _changes_data(query: Query) -> bool:
    return COMMANDS[query.command].writes and bool(query.argument)


def _is_detail(query: Query) -> bool:
    """These show beside a list."""
    return query.command in ("show", "status") or _changes_data(query)


def _quit(_argument: str) -> None:
    raise EOFError
