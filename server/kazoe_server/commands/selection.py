"""What a query's options make of the corpus: which articles, and what counts as a hit."""

from dataclasses import dataclass

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.syntax import Options
from kazoe_server.commands.hints import filter_notes
from kazoe_server.search.filters import scope_of
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.words.index import WordIndex
from kazoe_server.store.progress import progress_note
from kazoe_server.store.snapshot import Snapshot


@dataclass(slots=True)
class Selection:
    snapshot: Snapshot
    index: Index
    """A `WordIndex` under `as:word`."""
    scope: Scope
    notes: list[str]
    """Why the options may leave less than was meant."""


def select(snapshot: Snapshot, options: Options) -> Selection:
    index, notes = snapshot.cached(Index.load), filter_notes(snapshot, options)
    if options.whole_words:
        if snapshot.built_at("words") is None:
            never_built = _(
                "This corpus has not been read into words, which as:word, keywords and "
                "related need. Run kazoe index without --only search."
            )
            raise KazoeError(progress_note(snapshot.store) or never_built)
        index = snapshot.cached(WordIndex.load)
        if not snapshot.cached(has_all_words):
            notes.append(_("The latest articles are left out: their words are not read yet."))
            notes += filter(None, [progress_note(snapshot.store)])
    return Selection(snapshot, index, scope_of(snapshot, options), notes)


def has_all_words(snapshot: Snapshot) -> bool:
    return snapshot.built_at("words") is not None and not snapshot.is_behind("words")
