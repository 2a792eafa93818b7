"""`watch` and `unwatch`: standing queries, whose hits `brief` lists."""

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_query.lexer import tokenize
from kazoe_query.rewriting import argument_as_typed, joined, options_as_typed
from kazoe_query.syntax import Query
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.selection import select
from kazoe_server.store.corrections import correct
from kazoe_server.store.snapshot import Snapshot

MAX_WATCHES = 100
_KIND = "watch"


def watch(query: Query, context: Context) -> Result:
    snapshot, known = context.snapshot, watched(context.snapshot)
    if query.pattern is None:
        notes = [] if known else [_("Nothing is watched yet. Try: watch 値上げ")]
        return Result("watches", _rows(known), notes)
    pattern, notes = _standing_query(query), select(snapshot, query.options).notes
    if same := _same_as(pattern, known):
        return Result("watches", _rows(same), [_("This is watched already.")])
    if len(known) >= MAX_WATCHES:
        message = _("At most {most} patterns can be watched. Join some with OR, or unwatch them.")
        raise QueryError(message.format(most=MAX_WATCHES), query.argument_span, code="limit")
    correct(snapshot.store, _KIND, pattern, "")
    notes.append(_("brief will list its hits. To undo: unwatch {pattern}").format(pattern=pattern))
    return Result("watches", _rows([pattern]), notes)


def unwatch(query: Query, context: Context) -> Result:
    pattern, known = _standing_query(query), watched(context.snapshot)
    if not (same := _same_as(pattern, known)):
        # Most likely its options were left out.
        longer = [each for each in known if fold(each).startswith(fold(pattern))]
        message = _("{pattern} is not watched.").format(pattern=pattern)
        raise QueryError(
            message, query.argument_span, f"unwatch {longer[0]}" if longer else "watch"
        )
    for each in same:
        correct(context.snapshot.store, _KIND, each, None)
    return Result("watches", [], [_("{pattern} is no longer watched.").format(pattern=same[0])])


def watched(snapshot: Snapshot) -> list[str]:
    """Each is a pattern with its options, as typed."""
    return list(snapshot.corrections(_KIND))


def _standing_query(query: Query) -> str:
    options = (options_as_typed(query, name) for name in ("as", "in", "source", "where"))
    return joined(argument_as_typed(query), *options)


def _same_as(pattern: str, known: list[str]) -> list[str]:
    """Those that differ in width or case at most. The operators' case counts: `or` is a word."""
    return [each for each in known if _tokens(each) == _tokens(pattern)]


def _tokens(pattern: str) -> list[tuple[str, str]]:
    return [(token.kind, token.text) for token in tokenize(pattern)]


def _rows(patterns: list[str]) -> list[Row]:
    return [{"pattern": pattern} for pattern in patterns]
