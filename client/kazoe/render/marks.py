"""A row's text, cut at its hits."""

import re
from collections.abc import Iterator

from kazoe import Row

SENTENCE_ENDS = "。！？!?\n"
_SENTENCE_END = re.compile(f"(?<=[{SENTENCE_ENDS}])")


def marked_pieces(row: Row, field: str) -> Iterator[tuple[str, bool]]:
    """Plain text and hits by turns, beginning and ending with plain text, which may be empty."""
    marks = (mark for mark in row.get("marks", ()) if mark["field"] == field)
    spans: list[tuple[int, int]] = []
    for start, end in sorted((mark["offset"], mark["offset"] + mark["length"]) for mark in marks):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    text, at = row[field], 0
    for start, end in spans:
        yield text[at:start], False
        yield text[start:end], True
        at = end
    yield text[at:], False


def within_sentence(hit: Row) -> tuple[str, str]:
    """The text on either side of a match, up to its sentence's ends or else to an ellipsis."""
    *earlier, left = _SENTENCE_END.split(hit["left"])
    right, *later = _SENTENCE_END.split(hit["right"])
    begins = earlier or len(left) >= hit["offset"]
    ends = later or not right or hit["field"] == "title"
    return ("" if begins else "…") + left.lstrip(), right.rstrip() + ("" if ends else "…")
