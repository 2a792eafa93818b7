"""All of the user's data as JSON Lines, and the way back for the lines that are no articles."""

from collections.abc import Iterator, Sequence

import orjson

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_server.indexing import history
from kazoe_server.indexing.admit import Admission
from kazoe_server.indexing.contents import Contents
from kazoe_server.indexing.words import change_words
from kazoe_server.readers.records import Setting
from kazoe_server.store.corrections import Correction
from kazoe_server.store.migrations import current_value
from kazoe_server.store.update import Update

_WORD = "word"


def dump_lines(contents: Contents) -> Iterator[bytes]:
    for setting in _settings(contents):
        yield orjson.dumps(setting._asdict(), option=orjson.OPT_APPEND_NEWLINE)
    for article in contents.articles():
        yield orjson.dumps(article._asdict(), option=orjson.OPT_APPEND_NEWLINE)


def restore_settings(update: Update, admission: Admission, settings: Sequence[Setting]) -> None:
    change_words(update, [key for kind, key, _value in settings if kind == _WORD])
    admission.remember(
        {key: _history(key, value) for kind, key, value in settings if kind in history.KINDS}
    )
    corrections = [each for each in settings if each.kazoe not in (_WORD, *history.KINDS)]
    update.put_corrections(
        [Correction(kind, key, current_value(kind, value)) for kind, key, value in corrections]
    )


def _settings(contents: Contents) -> Iterator[Setting]:
    yield from (Setting(_WORD, word) for word in contents.manifest.words)
    yield from (Setting(kind, key, value or "") for kind, key, value in contents.corrections())
    yield from (Setting(kind, key, value) for _number, kind, key, value in contents.history())


def _history(article_id: str, packed: str) -> history.History:
    try:
        return history.History.unpack(packed)
    except (ValueError, TypeError):
        message = _("The dump's line on the history of {id} is damaged. Nothing was changed.")
        raise KazoeError(message.format(id=article_id)) from None
