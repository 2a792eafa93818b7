"""The conversation: what is on the screen, and what each line does to it. It needs no terminal."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from kazoe import Corpus, KazoeError, QueryError
from kazoe.export import export, format_of
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.errors import error_lines, fix_lines
from kazoe.render.lines import Block, line, wrapped
from kazoe.render.remarks import remarks
from kazoe.render.screen import Link, Screen
from kazoe.render.views import view
from kazoe.render.waiting import Waiting
from kazoe.render.wording import DEMO_NOTE, counted
from kazoe.repl import help, saved
from kazoe.repl.commands import understood
from kazoe.repl.pager import Pager
from kazoe.repl.resuming import resuming
from kazoe.repl.rewriting import query_for, total_of
from kazoe_query.commands import COMMANDS
from kazoe_query.fold import fold
from kazoe_query.lexer import quote_if_needed, tokenize, unquote
from kazoe_query.parser import parse
from kazoe_query.syntax import Query

_DETAILS = ("show", "status", *(name for name, command in COMMANDS.items() if command.writes))
"""These show beside a list: its numbers still open its rows, and `more` goes on with it."""


class Session:
    def __init__(self, corpus: Corpus, screen: Screen, waiting: Waiting) -> None:
        self.screen, self._corpus, self._waiting = screen, corpus, waiting
        self.fix: str | None = None
        """What the last line was probably meant to be."""
        self._figures = corpus.info["corpus"]
        self._seconds: float | None = None
        self._trail: list[Query] = []
        """The queries that `back` returns through."""
        self._listed: Query | None = None
        """The query whose rows the numbers stand for."""
        self._list: Pager | None = None
        self._detail: Pager | None = None
        self._running = ""
        """The text that an error's span points into."""
        self._actions: dict[str, Callable[[str], None]] = {
            "query": self._query,
            "open": self._open,
            "more": self._more,
            "back": self._back,
            "export": self._export,
            "save": self._save,
            "saved": self._saved,
            "run": self._run_saved,
            "forget": self._forget,
            "help": self._help,
            "clear": lambda _: screen.console.clear(),
            "quit": _quit,
        }

    @property
    def status(self) -> str:
        folder = self._corpus.folder
        name = folder.name if folder else str(self._corpus.endpoint).rpartition("@")[2]
        parts = ["demo" if self._figures["demo"] else name]
        parts.append(counted(self._figures["articles"], "article"))
        if (seconds := self._seconds) is not None:
            parts.append(f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s")
        return " │ ".join(parts)

    @property
    def refinable_query(self) -> str | None:
        having_options = (each for each in reversed(self._trail) if COMMANDS[each.command].options)
        return next((query.text for query in having_options), None)

    def greet(self) -> None:
        self.screen.write(
            [*(each for block in help.banner(self.screen, self._figures) for each in block), line()]
        )

    def handle(self, typed: str) -> None:
        """Each line of it, up to the first that fails. Raises `EOFError` to quit."""
        self.fix = None
        try:
            for text in [each for each in typed.split("\n") if each.strip()] or [""]:
                if not text and not self._unfinished():
                    return
                self._running = text
                action, argument, guess = understood(text, self.refinable_query)
                if action == "query" and argument != text.strip():
                    self._echo(argument)
                self._actions[action](argument)
                if guess and not self.screen.links:
                    self.fix = guess
                    self.screen.write(fix_lines(self.screen, guess))
        except KeyboardInterrupt:
            self.screen.write([line(), line(("Cancelled.", styles.FAINT))])
        except (KazoeError, OSError) as error:
            self.fix = error.fix if isinstance(error, QueryError) else None
            self.screen.write(error_lines(self.screen, error, self._running))
        self.screen.write([line()])

    def _query(self, text: str) -> None:
        self._running = text
        query = parse(text)
        if query.command in ("graph reject", "graph restore"):
            query = self._with_point_id(query)
        answer = self._ask(query)
        if not COMMANDS[query.command].writes and query not in self._trail[-1:]:
            self._trail.append(query)
        if query.command in _DETAILS:
            self._show_detail(answer)
        else:
            self._show_list(lambda: view(self.screen, answer), answer)

    def _ask(self, query: Query) -> Answer:
        self._running = query.text
        with self._waiting:
            self._figures = self._corpus.info["corpus"]
            started = time.perf_counter()
            rows = self._corpus.query(query.text)
            self._seconds = time.perf_counter() - started
        lasting = resuming(self._corpus, query.text, rows, self._figures["generation"])
        return Answer.of(query, rows, self._corpus)._replace(rows=lasting)

    def _open(self, number: str) -> None:
        link = self._link(number)
        if link.kind == "query":
            self._echo(link.row["query"])
            self._query(link.row["query"])
            return
        assert self._listed is not None
        if link.kind in ("phase", "point"):
            self._show_detail(Answer(self._listed, link.kind, [link.row], corpus=self._corpus))
        elif (query := parse(query_for(link, self._listed))).command == "show":
            self._show_detail(self._ask(query))
        else:
            self._echo(query.text)
            self._query(query.text)

    def _link(self, number: str) -> Link:
        links = self.screen.links or []
        if 1 <= int(number) <= len(links):
            return links[int(number) - 1]
        there_are = f"The rows so far go up to {len(links)}" if links else "No row has a number"
        raise QueryError(f"{there_are}.", fix=f"search {number}")

    def _with_point_id(self, query: Query) -> Query:
        """`graph reject 3` means the point in row 3."""
        number = fold(query.argument)
        if number.isdecimal() and len(number) < 6 and (link := self._link(number)).kind == "point":
            query = parse(f"{query.command} {quote_if_needed(link.row['point'])}")
            self._echo(query.text)
        return query

    def _show_list(self, blocks: Callable[[], Iterator[Block]], answer: Answer | None) -> None:
        self.screen.links, self._listed = [], answer and answer.query
        self._list = self._detail = None
        self._list = Pager(self.screen, blocks())
        self._first_screen(self._list, answer)

    def _show_detail(self, answer: Answer) -> None:
        self._detail = Pager(self.screen, view(self.screen, answer))
        self._first_screen(self._detail, answer)

    def _first_screen(self, pager: Pager, answer: Answer | None) -> None:
        below = remarks(self.screen, answer, pager.is_empty) if answer else []
        pager.show(self.screen.room - len(below))
        self.screen.write(below)
        self._footer(self._total(answer) if answer and pager.has_more else "")

    def _total(self, answer: Answer) -> str:
        if answer.kind != "hits":
            return ""
        with self._waiting:
            (row,) = self._corpus.query(total_of(answer.query))
        return f"{counted(row['hits'], 'hit')} in {counted(row['articles'], 'article')} · "

    def _more(self, _: str) -> None:
        if pager := self._unfinished():
            pager.show(self.screen.room)
            self._footer()
        else:
            self.screen.say("There is no more.", styles.FAINT)

    def _unfinished(self) -> Pager | None:
        return next((each for each in (self._detail, self._list) if each and each.has_more), None)

    def _footer(self, total: str = "") -> None:
        if pager := self._unfinished():
            what = "more of the list" if self._detail and pager is self._list else "more"
            opening = " · a number opens its row" if self.screen.links and not self._detail else ""
            self.screen.say(f"{total}Enter shows {what}{opening}", styles.FAINT)

    def _back(self, _: str) -> None:
        if self._trail and (self._listed is not None or self._trail[-1].command in _DETAILS):
            if len(self._trail) == 1:
                raise KazoeError("This is the first result.")
            self._trail.pop()
        self._echo(self._last_query().text)
        self._query(self._last_query().text)

    def _export(self, name: str) -> None:
        path = Path(os.path.expanduser(unquote(name)))  # noqa: PTH111 - Path's raises for ~nobody
        format_of(path)  # refuses an unknown extension before the query runs
        query, verb = self._last_query(), "Replaced" if path.exists() else "Wrote"
        answer = self._ask(query)
        if self._figures["demo"]:
            answer = answer._replace(notes=[*answer.notes, DEMO_NOTE])
        with self._waiting:
            self._waiting.tell(f"Writing {path.name}")
            rows = export([answer], path)
        self.screen.say(f"{verb} {path}: {counted(rows, 'row')} of {query.text}")

    def _save(self, argument: str) -> None:
        name, text = _name_and_rest(argument)
        self._running = text
        request = understood(text, self.refinable_query) if text else None
        if request and request.action != "query":
            raise QueryError("Only a query can be saved.", (0, len(text)))
        query = request.argument if request else self._last_query().text
        queries = saved.saved_queries()
        was = f" It was: {queries[name]}" if queries.get(name, query) != query else ""
        saved.write_saved_queries(queries | {name: query})
        self.screen.say(f"Saved. `run {quote_if_needed(name)}` runs: {query}{was and '.'}{was}")

    def _saved(self, _: str) -> None:
        if queries := saved.saved_queries():
            self._show_list(lambda: help.saved_list(self.screen, queries), None)
        else:
            self.screen.say("No query is saved. `save NAME` keeps the last one.")

    def _run_saved(self, argument: str) -> None:
        name, options = _name_and_rest(argument)
        query = saved.saved_query(name)
        if any(token.kind != "option" for token in tokenize(options)):
            raise QueryError("Only options may follow the name, as in: run NAME since:2006")
        self._running = options
        query = understood(options, query).argument if options else query
        self._echo(query)
        self._query(query)

    def _forget(self, argument: str) -> None:
        name = unquote(argument)
        query = saved.saved_query(name)
        saved.write_saved_queries({k: v for k, v in saved.saved_queries().items() if k != name})
        self.screen.say(f"Forgot {name}, which was: {query}")

    def _help(self, subject: str) -> None:
        page = help.help_page(self.screen, subject)
        self._show_list(lambda: page, None)

    def _last_query(self) -> Query:
        if not self._trail:
            raise KazoeError("Run a query first.")
        return self._trail[-1]

    def _echo(self, query: str) -> None:
        self.screen.write(
            wrapped(line(("→ ", styles.FAINT), (query, styles.QUERY)), self.screen.width)
        )


def _name_and_rest(argument: str) -> tuple[str, str]:
    start, end = tokenize(argument)[0].span
    return unquote(argument[start:end]), argument[end:].strip()


def _quit(_: str) -> None:
    raise EOFError
