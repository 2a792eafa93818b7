"""The articles that labels refer to. Real ones are not in this repository: see MODEL_CARD.md."""

import gzip
import json
from functools import cache
from pathlib import Path

from kazoe_server.store.article import Article

HERE = Path(__file__).parent
SAMPLES = "samples"
"""The model-written corpus, which lies beside this file."""


@cache
def read_corpus(folder: Path, name: str) -> dict[str, Article]:
    if name == SAMPLES:
        text = (HERE / "samples.jsonl").read_text(encoding="utf-8")
    else:
        text = gzip.decompress((folder / f"{name}.jsonl.gz").read_bytes()).decode()
    rows = map(json.loads, text.rstrip("\n").split("\n"))
    return {
        row["id"]: Article(row["id"], row["date"][:10], row["title"], row["body"], name, "")
        for row in rows
    }


def whole_text(article: Article) -> str:
    """What the offsets of labels count into."""
    return f"{article.title}\n{article.body}"
