"""The input line: history, completion, highlighting, and the status bar under it."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import Completer
from prompt_toolkit.cursor_shapes import ModalCursorShapeConfig
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style

from kazoe.conversation.requests import REPL_COMMANDS, understood
from kazoe.render import styles
from kazoe.render.lines import head, line
from kazoe.render.text import printable
from kazoe.repl.completer import completions_for
from kazoe.repl.highlighting import STYLES, Highlighter
from kazoe.repl.session import Session
from kazoe_query.commands import COMMANDS
from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.lexer import tokenize
from kazoe_query.parser import command_name

_MOVES = ("", "more", "back", "次", "戻る")
_STYLE = Style.from_dict(
    {
        **STYLES,
        "prompt": "bold",
        "offered": styles.FAINT,
        "auto-suggestion": styles.FAINT,
        "bottom-toolbar": "noreverse bg:#3a3a3a #d0d0d0",
        "bottom-toolbar problem": "bold #ffaf87",
    }
)


class _LastingHistory(FileHistory):
    def append_string(self, string: str) -> None:
        # A row's number and `more` mean nothing later on.
        if not string.strip().isdecimal() and string.strip() not in _MOVES:
            with suppress(OSError, UnicodeError):  # neither is a reason to lose the query
                super().append_string(string)


class Prompt:
    def __init__(self, session: Session, completer: Completer, vi_keys: bool) -> None:
        self._session = session
        self._input: PromptSession[str] = PromptSession(
            [("class:prompt", "kazoe> ")],
            history=self._history(),
            auto_suggest=AutoSuggestFromHistory(),
            completer=completer,
            # Room for the menu scrolls the result up, so none is made until a word is typed.
            complete_while_typing=Condition(lambda: not f"0{_typed()}".isdecimal()),
            reserve_space_for_menu=6,
            lexer=Highlighter(self._mistake_in),
            placeholder=lambda: [("class:offered", printable(session.fix or ""))],
            bottom_toolbar=self._status_bar,
            key_bindings=self._keys(),
            style=_STYLE,
            enable_suspend=True,
            enable_open_in_editor=True,
            tempfile_suffix=".kazoe",  # so that the editor's plugin takes it for a query
            vi_mode=vi_keys,
            cursor=ModalCursorShapeConfig() if vi_keys else None,
        )

    def read(self) -> str:
        return self._input.prompt()

    def _history(self) -> History:
        try:
            return _LastingHistory(_history_file())
        except OSError as error:
            message = _("The history will not be kept: {reason}").format(reason=error)
            self._session.screen.say(message, styles.FAINT)
            return InMemoryHistory()

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        is_offered = Condition(lambda: not _typed() and self._session.fix is not None)

        @keys.add("tab", filter=is_offered)
        @keys.add("right", filter=is_offered)
        def take_the_fix(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text(self._session.fix or "", fire_event=False)

        return keys

    def _mistake_in(self, text: str) -> QueryError | None:
        """None too for what more typing may yet put right."""
        try:
            understood(text, self._session.refinable_query)
        except QueryError as error:
            start, end = error.span or (0, 0)
            is_unfinished = end >= len(text.rstrip()) and (
                start == end
                or text.endswith(("=", "＝"))
                or completions_for(text, self._session.refinable_query).candidates
            )
            return None if is_unfinished else error
        return None

    def _status_bar(self) -> StyleAndTextTuples:
        text, width = _typed(), get_app().output.get_size().columns
        status = f" {self._session.status} "
        if mistake := self._mistake_in(text):
            return [("class:problem", head(line(" ", mistake.message), width).plain)]
        hint = _usage(text) or (_("Tab takes the fix") if self._session.fix and not text else "")
        return [("", head(line(status, f"│ {hint}" if hint else ""), width).plain)]


def _history_file() -> Path:
    """What somebody looks for in the news is their own business, so only they may read it."""
    path = user_state_path("kazoe", ensure_exists=True) / "history"
    path.touch(mode=0o600)
    return path


def _typed() -> str:
    return get_app().current_buffer.text


def _usage(text: str) -> str:
    tokens = tokenize(text[:100])
    if name := command_name(tokens):
        return f"{name} {COMMANDS[name].placeholder}"
    if tokens and (word := tokens[0].text) in REPL_COMMANDS:
        return f"{word} {REPL_COMMANDS[word].placeholder}"
    return ""
