"""The slips that feeds and old archives commonly make in XML, put right before it is parsed.

A parser stops at the first, and libxml2's own recovery drops text without saying where.
"""

import re
from collections.abc import Iterable, Iterator
from html.entities import name2codepoint

from kazoe_server.readers.records import MAX_RECORD_SIZE

_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_VERBATIM = {b"<![CDATA[": b"]]>", b"<!--": b"-->"}
_VERBATIM_START = re.compile(b"|".join(map(re.escape, _VERBATIM)))
_AMPERSAND = re.compile(rb"&(?:([#\w.-]+);)?")


def repaired(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """UTF-8 without control characters, bare ampersands, and entities that only HTML knows."""
    held, closer = bytearray(), b""
    for block in blocks:
        block = block.translate(None, _CONTROLS)
        # No reference, opener or closer has a blank in it, or a bracket after its first byte.
        cut = max(block.rfind(b"<"), block.rfind(b" "))
        if cut >= 0 or len(held) > MAX_RECORD_SIZE:
            done, closer = _repair(bytes(held) + block[: max(cut, 0)], closer)
            held.clear()
            yield done
        held += block[max(cut, 0) :]
    yield _repair(bytes(held), closer)[0]


def _repair(text: bytes, closer: bytes) -> tuple[bytes, bytes]:
    """`closer` ends the CDATA section or comment that the text starts in; so for the next text."""
    parts, at = [], 0
    while at < len(text):
        if closer:
            found = text.find(closer, at)
            end, closer = (len(text), closer) if found < 0 else (found + len(closer), b"")
            parts.append(text[at:end])
        else:
            start = _VERBATIM_START.search(text, at)
            end, closer = (start.end(), _VERBATIM[start[0]]) if start else (len(text), b"")
            parts.append(_AMPERSAND.sub(_reference, text[at:end]))
        at = end
    return b"".join(parts), closer


def _reference(found: re.Match[bytes]) -> bytes:
    if found[1] is None:
        return b"&amp;"
    code = name2codepoint.get(found[1].decode())
    return b"&#%d;" % code if code else found[0]
