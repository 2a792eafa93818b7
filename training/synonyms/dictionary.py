"""The synonym dictionary, and test sets drawn from it."""

import json
from collections import defaultdict
from pathlib import Path

from kazoe_query.fold import fold
from kazoe_server.search.synonyms.words import is_part

Synonyms = dict[str, set[str]]


def read_dictionary(path: Path) -> Synonyms:
    """SudachiDict's synonyms, as the JSON of the package sudachi-synonyms-dictionary."""
    synonyms: Synonyms = defaultdict(set)
    for group in json.loads(path.read_text("utf-8")):
        nouns = {fold(item["midashi"]) for item in group["items"] if item["taigenYogen"] == "体言"}
        for noun in nouns:
            synonyms[noun] |= {other for other in nouns - {noun} if not is_part(other, noun)}
    return synonyms


def read_test_set(path: Path) -> Synonyms:
    """JSON with `tasks`, each a `term` and its `synonyms`."""
    tasks = json.loads(path.read_text("utf-8"))["tasks"]
    return {fold(task["term"]): set(map(fold, task["synonyms"])) for task in tasks}


def every_word(synonyms: Synonyms) -> set[str]:
    return set(synonyms).union(*synonyms.values())
