"""The user's word list: names that morphology is to keep whole."""

from collections.abc import Collection

from kazoe_server.corpus.update import Update


def change_words(update: Update, add: Collection[str], remove: Collection[str] = ()) -> None:
    """Every part reads text through the list, so a change has them all start again."""
    old = set(update.words)
    new = old.union(add).difference(remove)
    if new == old:
        return
    retire = f"UPDATE words SET died = {update.generation} WHERE word = ? AND died IS NULL"
    update.db.executemany(retire, ((word,) for word in old - new))
    insert = f"INSERT INTO words VALUES (?, {update.generation}, NULL)"
    update.db.executemany(insert, ((word,) for word in sorted(new - old)))
    del update.words
    for (part,) in update.db.execute("SELECT name FROM parts WHERE died IS NULL").fetchall():
        update.reset(part)
