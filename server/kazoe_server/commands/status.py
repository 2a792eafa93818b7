"""`status`: the corpus's figures."""

from kazoe_query.language import _, translatable
from kazoe_query.syntax import Query
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.search.fields import Fields
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.layout import UNDATED, iso_day
from kazoe_server.store.database import FORMAT
from kazoe_server.store.progress import progress_note
from kazoe_server.store.snapshot import Snapshot

_LEFT_BEHIND = {
    "topics": translatable(
        "The topics leave out articles. Run kazoe index without --only search to update them."
    ),
    "figures": translatable(
        "The figures leave out articles. Run kazoe index without --only search to update them."
    ),
}


def status(query: Query, context: Context) -> Result:
    snapshot = context.snapshot
    notes = [_(note) for part, note in _LEFT_BEHIND.items() if snapshot.is_behind(part)]
    progress = progress_note(snapshot.store)
    return Result("status", [describe(snapshot)], [progress] if progress else notes)


def describe(snapshot: Snapshot) -> Row:
    index = snapshot.cached(Index.load)
    dated = index.newer_than(UNDATED)
    return {
        "articles": index.articles,
        "undated": index.articles - dated,
        "characters": index.characters,
        "numbers": sum(len(segment["number_values"]) for segment in index.segments),
        "first": iso_day(int(index.days[dated - 1])) if dated else None,
        "last": iso_day(int(index.days[0])) if dated else None,
        "sources": len(index.source_names),
        "fields": list(snapshot.cached(Fields.load).names),
        "segments": len(index.segments),
        "generation": snapshot.generation,
        "format": FORMAT,
        "demo": snapshot.is_demo,
    }
