"""Regular expressions that are compiled when they are first used.

A class of kanji takes a millisecond to compile, and every `kazoe query` would pay for all of them.
"""

import re
from functools import cache


@cache
def regex(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)
