"""Which articles a removal means."""

from collections.abc import Iterable

from kazoe_query.errors import KazoeError
from kazoe_query.syntax import Options, Pattern
from kazoe_server.search.filters import passing_keys, scope_of
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.matching import tally
from kazoe_server.store.snapshot import Snapshot


def keys_by_id(snapshot: Snapshot, ids: Iterable[str]) -> list[int]:
    """All or none: one id that is not known suggests the wrong corpus or the wrong list."""
    keys = {each: snapshot.key_of(each) for each in ids}
    if unknown := [each for each, key in keys.items() if key is None]:
        more = f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else ""
        raise KazoeError(
            f"No article has the id {', '.join(unknown[:5])}{more}. Nothing was removed."
        )
    return [key for key in keys.values() if key is not None]


def keys_by_filter(snapshot: Snapshot, options: Options, pattern: Pattern | None) -> list[int]:
    """Just the articles that `search` would show, newest first."""
    index = snapshot.cached(Index.load)
    scope = scope_of(snapshot, options)
    if pattern is None:
        return list(passing_keys(snapshot, options).tolist())
    return list(index.keys[scope.first : scope.last][tally(index, pattern, scope) > 0].tolist())
