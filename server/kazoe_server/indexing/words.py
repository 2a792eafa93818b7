"""The user's word list: names that morphology is to keep whole."""

from collections.abc import Iterable

from kazoe_query.errors import KazoeError
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_server.indexing.parts import PARTS
from kazoe_server.store.update import Update

MAX_WORD_CHARACTERS = 100


def change_words(update: Update, add: Iterable[str], remove: Iterable[str] = ()) -> int:
    """How many words came or went. Every part reads text through the list, and starts again."""
    known = {fold(word): word for word in update.words}
    new = {fold(word): word for word in map(_checked, add) if fold(word) not in known}
    gone = {known[key] for word in remove if (key := fold(word.strip())) in known}
    if new or gone:
        retire = f"UPDATE words SET died = {update.generation} WHERE word = ? AND died IS NULL"
        update.db.executemany(retire, ((word,) for word in gone))
        insert = f"INSERT INTO words VALUES (?, {update.generation}, NULL)"
        update.db.executemany(insert, ((word,) for word in new.values()))
        del update.words
        for part in PARTS:
            update.reset(part.name)
    return len(new) + len(gone)


def _checked(word: str) -> str:
    word = word.strip()
    if not 2 <= len(word) <= MAX_WORD_CHARACTERS or not fold(word).isprintable():
        message = _(
            '"{word}" cannot go into the word list: a word has 2 to {most} characters, on one '
            "line. Nothing was changed."
        )
        raise KazoeError(message.format(word=word[:20], most=MAX_WORD_CHARACTERS))
    return word
