"""Other people's text, made unable to act on whatever shows it."""

import re

ACTING = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Controls, line separators, marks that reorder text, and lone surrogates."""

_BLANKS = "\t\n\r\v\f\x85\u2028\u2029"


def printable(text: str, keep_lines: bool = False) -> str:
    """`text` with a stand-in for each character that a terminal would act on. Offsets are kept."""

    def stand_in(found: re.Match[str]) -> str:
        if keep_lines and text.startswith(("\n", "\r\n", "\t"), found.start()):
            return found[0]
        return " " if found[0] in _BLANKS else "\ufffd"

    return ACTING.sub(stand_in, text)
