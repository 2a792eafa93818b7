"""Folded text as the corpus writes it, for showing to a reader."""

import unicodedata
from collections import Counter

from kazoe_query.fold import fold
from kazoe_query.syntax import Text
from kazoe_server.search.index.excerpts import spellings
from kazoe_server.search.index.index import Index

_COMPARED_HITS = 16


def as_written(index: Index, folded: str) -> str:
    """With its usual capitals and kanji (NHK, 朝青龍), but in the normal width."""
    hits, _ = index.sample((Text(folded, quoted=True),), index.everything, _COMPARED_HITS)
    for written, _ in Counter(spellings(index, hits.starts, hits.ends)).most_common():
        narrow = unicodedata.normalize("NFKC", written)
        if len(narrow) == len(folded) and fold(narrow) == folded:
            return narrow
    return folded
