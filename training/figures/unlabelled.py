"""The text that is learned from without labels, as words."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from training.figures.corpora import SAMPLES, read_corpus, whole_text
from training.figures.labels import is_blind

from kazoe_query.fold import fold
from kazoe_server.figures.terms import Lexeme, words_of
from kazoe_server.text.morphology import morphology

_NEWS = dict.fromkeys(("nhk", "wikinews", "diet", "headlines", SAMPLES), 1)
FOR_VECTORS = _NEWS | {"filings": 1, "livedoor": 1, "economy-watchers": 8}
"""Every how many-th article of each corpus. All of the short comments would drown the news."""
FOR_PRETRAINING = _NEWS | {"filings": 2, "livedoor": 3, "economy-watchers": 60}


def unlabelled_documents(
    corpora: Path, steps: Mapping[str, int], without: Collection[str]
) -> Iterator[list[Lexeme]]:
    for name, step in steps.items():
        for article in list(read_corpus(corpora, name).values())[::step]:
            if not is_blind(article) and article.id not in without:
                yield words_of(fold(whole_text(article)), morphology())
