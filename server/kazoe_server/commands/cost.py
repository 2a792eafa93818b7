"""Whether a query is cheap enough for the socket loop, judged by binary searches alone.

Costs are in about a nanosecond each.
"""

from kazoe_query.commands import COMMANDS
from kazoe_query.commands.options import PERIOD_KEYS
from kazoe_query.syntax import Options, Query, Term
from kazoe_server.search.fields import SOURCE
from kazoe_server.search.grouping import most_periods
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.ordering import order_of
from kazoe_server.store.snapshot import Snapshot

AFFORDABLE = 3_000_000
_LONGEST_QUERY = 200
_HIT, _PLACED_HIT, _CHECKED_CANDIDATE = 1, 8, 30
"""A hit is placed if a filter or a group needs to know its article."""
_GROUPED_ARTICLE, _CELL = 0.5, 200


def is_cheap(query: Query, snapshot: Snapshot) -> bool:
    """Whether a small page of the answer takes a few milliseconds at most."""
    options, cost = query.options, COMMANDS[query.command].cost
    if cost != "by hits":
        return cost == "instant"
    if query.pattern is None or len(query.text) > _LONGEST_QUERY or _loads_more(options):
        return False
    if query.command == "search" and order_of(query.pattern, options.sort) != "date":
        return False
    index, total = snapshot.cached(Index.load), 0.0
    for pattern in [named.pattern for named in query.patterns] or [query.pattern]:
        if not isinstance(pattern, Term) or len(pattern.phrases) > 1:
            return False
        hits, checked = index.estimate(pattern.phrases[0], index.everything)
        total += hits * _cost_of_hit(options) + checked * _CHECKED_CANDIDATE
        total += _cost_of_groups(index, options.keys) if options.keys else 0
    return total <= AFFORDABLE


def _loads_more(options: Options) -> bool:
    """Whether it needs a field's column, the words or a series, which have no bound here."""
    by_field = any(key != SOURCE and key not in PERIOD_KEYS for key in options.keys)
    return bool(by_field or options.where or options.whole_words or options.series)


def _cost_of_hit(options: Options) -> int:
    if options.keys or options.sources or options.field or options.since or options.until:
        return _PLACED_HIT
    return 0 if options.only else _HIT


def _cost_of_groups(index: Index, keys: tuple[str, ...]) -> float:
    cells = 1
    for key in keys:
        cells *= len(index.source_names) if key == SOURCE else most_periods(index, key)
    return index.articles * _GROUPED_ARTICLE + cells * _CELL
