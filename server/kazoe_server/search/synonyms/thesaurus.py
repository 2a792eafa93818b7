"""Common words that mean the same, from the groups of `thesaurus.txt`."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from kazoe_server.search.synonyms.words import Analysis

THESAURUS_FILE = Path(__file__).with_name("thesaurus.txt")

Closeness = dict[str, float]
"""Synonyms, the closest first, each with a figure above 0."""


class Thesaurus:
    def __init__(self, groups: list[list[str]]) -> None:
        self._groups_of: dict[str, list[list[str]]] = {}
        for group in groups:
            for word in group:
                self._groups_of.setdefault(word, []).append(group)

    def synonyms(self, word: str) -> Closeness:
        """Words are closer if they stand early in a group, and if they share several groups."""
        closeness: Closeness = defaultdict(float)
        for group in self._groups_of.get(word, ()):
            for place, other in enumerate(group):
                if other != word:
                    closeness[other] += 1 / (group.index(word) + place)
        return _closest_first(closeness)

    def rewordings(self, term: Analysis) -> Closeness:
        """Its synonyms, or else the term with a word replaced: 発表した to 公表した."""
        if listed := self.synonyms(term.text):
            return listed
        replaced = {
            term.text[: word.start] + synonym + term.text[word.end :]: closeness
            for word in term.words
            for synonym, closeness in self.synonyms(word.surface).items()
        }
        return _closest_first(replaced)


@cache
def shipped_thesaurus() -> Thesaurus:
    lines = THESAURUS_FILE.read_text(encoding="utf-8").splitlines()
    return Thesaurus([line.split() for line in lines if not line.startswith("#")])


def _closest_first(closeness: Closeness) -> Closeness:
    return dict(sorted(closeness.items(), key=lambda each: -each[1]))
