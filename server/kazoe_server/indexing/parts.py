"""The registry of parts: all that is derived from the articles, and kept in step with them."""

from typing import NamedTuple

from kazoe_server.store.sources import fingerprint


class Part(NamedTuple):
    name: str
    """It owns the tables named NAME_… and the array files named NAME or NAME-…."""
    module: str
    """Has `update(update, changes, jobs)`. Imported only when there is something to do."""
    is_optional: bool = False
    """`--only search` leaves it out."""

    @property
    def fingerprint(self) -> str:
        """Of the module, all that it imports and their data. A part with another is rebuilt."""
        return fingerprint(self.module)


PARTS = (
    Part("search", "kazoe_server.search.build"),
    Part("words", "kazoe_server.search.words.build", is_optional=True),
    Part("topics", "kazoe_server.topics.build", is_optional=True),
    Part("figures", "kazoe_server.figures.build", is_optional=True),
)
"""In the order in which they are built. A part may read those before it."""
