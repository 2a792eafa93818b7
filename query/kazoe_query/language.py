"""The language of messages. They are written in English, and translated by one gettext catalogue.

Write `_("No article {id}.").format(id=...)`: a whole sentence, with named places. A message that is
made at import is marked with `translatable`, and goes through `_` where it is shown.
"""

import gettext
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "ja")

_language: ContextVar[str | None] = ContextVar("language", default=None)


def _(message: str) -> str:
    return _catalogue(current_language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(current_language()).ngettext(singular, plural, count)


def translatable(message: str) -> str:
    return message


def language_of(environment: Mapping[str, str]) -> str:
    """The one that `KAZOE_LANG` or else the locale asks for, and English if there is no such."""
    names = ("KAZOE_LANG", "LC_ALL", "LC_MESSAGES", "LANG")
    wanted = next(filter(None, map(environment.get, names)), "")[:2].lower()
    return wanted if wanted in LANGUAGES else "en"


def current_language() -> str:
    """That of `speaking`, and outside it that of the environment."""
    return _language.get() or language_of(os.environ)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Messages that are made inside are in this language."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation(
        "kazoe", Path(__file__).with_name("locale"), [language], fallback=True
    )
