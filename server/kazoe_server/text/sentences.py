"""Where sentences end."""

import re
from collections.abc import Iterator

SENTENCE_ENDS = "。!?\n"
"""In folded text. Gaps, NEAR and usage phrases never pass one of these."""

# A short quotation belongs to the sentence that reports it, whatever stops it holds.
_SENTENCE = re.compile(
    rf"(?=\S)(?:「[^「」\n]{{0,200}}」|\([^()\n]{{0,100}}\)|[^{SENTENCE_ENDS}])++[。!?]*"
)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Start and end of each sentence of folded text, with its stop and without blank lines."""
    return (sentence.span() for sentence in _SENTENCE.finditer(text))
