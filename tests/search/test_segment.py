"""The job that builds a segment."""

import subprocess
import sys

import numpy as np

from kazoe_server.search.index import segment
from kazoe_server.store.blocks import CompressedArticles, blocks_of
from kazoe_server.store.sources import source_files
from kazoe_server.text import symbols
from search.engine import article

TEXTS = ["-3度", "", "拾万円の𠮷野家", "三菱", "ＡＢＣ 1,234 億円", "二十", "20~30万", "か\u3099一"]


def test_a_segment_is_the_same_in_whatever_stretches_it_is_read(monkeypatch):
    articles = [article(f"a{n}", body, title=TEXTS[n - 3]) for n, body in enumerate(TEXTS)]
    keys = np.arange(len(articles))
    work = CompressedArticles(keys, list(blocks_of(articles, first_key=0)), keys)
    at_once = segment.build_segment(work, user_words=())
    monkeypatch.setattr(segment, "_FIELDS_AT_ONCE", 1)
    monkeypatch.setattr(symbols, "_BATCH_CHARACTERS", 1)
    piecemeal = segment.build_segment(work, user_words=())
    assert {-3, 100_000, 1234e8, 20} <= set(at_once["number_values"])
    for name, array in at_once.items():
        assert piecemeal[name].tolist() == array.tolist(), name


def test_the_indexer_needs_no_numba_and_still_has_the_job_in_its_fingerprint():
    script = "import sys, kazoe_server.search.build; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
    assert segment.__file__ in map(str, source_files("kazoe_server.search.build"))
