"""The articles that pass a query's `since:`, `until:`, `source:` and `where:`."""

from collections.abc import Iterable

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.syntax import Options
from kazoe_server.search.fields import SOURCE, FieldColumn, Fields
from kazoe_server.search.index.index import FIELDS, Index, Scope
from kazoe_server.search.index.layout import UNDATED, ordinal
from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot


def scope_of(snapshot: Snapshot, options: Options) -> Scope:
    """Those articles as a scope of the index, in the title or the body if `in:` says so."""
    index = snapshot.cached(Index.load)
    first, last = 0, index.articles
    if options.until:
        first = index.newer_than(ordinal(options.until))
    if options.since or options.until:
        last = index.newer_than(ordinal(options.since) - 1 if options.since else UNDATED)
    scope = Scope(first, max(first, last))
    if options.field:
        scope = scope._replace(field=FIELDS.index(options.field))
    for name, values in wanted_values(options).items():
        scope = scope.only(_having(snapshot.cached(Fields.load).column(name), values, scope))
    return scope


def filters_articles(options: Options) -> bool:
    return bool(options.since or options.until or options.sources or options.where)


def wanted_values(options: Options) -> dict[str, list[str]]:
    """By the folded name of a field, or "source", the values of which an article needs one."""
    wanted = {SOURCE: list(options.sources)} if options.sources else {}
    for name, value in options.where:
        wanted.setdefault(fold(name), []).append(value)
    return wanted


def articles_in(scope: Scope) -> Array:
    """Their numbers in the index, ascending."""
    if len(scope.allowed):
        return np.flatnonzero(scope.allowed) + scope.first
    return np.arange(scope.first, scope.last)


def size_of(scope: Scope) -> int:
    """How many articles it has."""
    return int(np.count_nonzero(scope.allowed)) if len(scope.allowed) else scope.last - scope.first


def passing_keys(snapshot: Snapshot, options: Options) -> Array:
    """The keys of the articles that pass, in result order."""
    return snapshot.cached(Index.load).keys_of(articles_in(scope_of(snapshot, options)))


def passes(snapshot: Snapshot, options: Options, keys: Array) -> Array:
    """Whether each of these articles passes. One that was removed or replaced does not."""
    scope, numbers = scope_of(snapshot, options), numbers_of(snapshot, keys)
    inside: Array = (numbers >= scope.first) & (numbers < scope.last)
    if len(scope.allowed):
        inside[inside] = scope.allowed[numbers[inside] - scope.first]
    return inside


def numbers_of(snapshot: Snapshot, keys: Array) -> Array:
    """Each article's number in the index, or -1 if it is not there."""
    return snapshot.cached(numbers_by_key).take(np.asarray(keys, int), mode="clip")


def numbers_by_key(snapshot: Snapshot) -> Array:
    """With one more entry, which stands for every later key."""
    keys = snapshot.cached(Index.load).keys
    numbers = np.full(keys.max(initial=0) + 2, -1, np.int32)
    numbers[keys] = np.arange(len(keys), dtype=np.int32)
    return numbers


def _having(column: FieldColumn | None, values: Iterable[str], scope: Scope) -> Array:
    flags = np.zeros(scope.last - scope.first, bool)
    if column:
        for code in set(map(column.code_of, values)) - {None}:
            flags |= column.codes[scope.first : scope.last] == code
    return flags
