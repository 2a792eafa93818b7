"""`status`: the corpus's figures."""

from kazoe_query.syntax import Query
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.search.fields import Fields
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.layout import UNDATED, iso_day
from kazoe_server.store.database import FORMAT
from kazoe_server.store.snapshot import Snapshot


def status(query: Query, context: Context) -> Result:
    snapshot = context.snapshot
    notes = [note for part in ("topics", "figures") for note in lag_notes(snapshot, part)]
    return Result("status", [describe(snapshot)], notes)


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


def lag_notes(snapshot: Snapshot, part: str) -> list[str]:
    """A note if `--only search` has left the topics or graphs behind."""
    built = snapshot.built_at(part)
    if built is not None and not snapshot.is_behind(part):
        return []
    state = "are not built" if built is None else "leave out the latest changes"
    return [f"The {part} {state}. Run kazoe index without --only search to update them."]
