"""Lists the katakana words after which a dash is no ー: ロッテ―オリックス, but not サ―ビス.

    python -m training.katakana FILE...

Each file is gzipped JSON Lines of articles. A word is listed if it often stands alone, and hardly
any word begins with it and ー.
"""

import argparse
import gzip
import re
from collections import Counter
from pathlib import Path

from kazoe_query.respelling import SHORTEST_WHOLE_WORD, WHOLE_WORDS_FILE
from kazoe_query.scripts import KATAKANA

FEWEST_USES = 5
MOST_LENGTHENED = 0.02
"""Of a word's uses, the share that may go on with ー."""

_RUN = re.compile(f"[{KATAKANA}]{{{SHORTEST_WHOLE_WORD},}}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    uses: Counter[str] = Counter()
    for path in parser.parse_args().files:
        uses.update(_RUN.findall(gzip.decompress(path.read_bytes()).decode()))
    lengthened: Counter[str] = Counter()
    for run, times in uses.items():
        for mark in re.finditer("ー", run):
            lengthened[run[: mark.start()]] += times
    words = [
        run
        for run, times in uses.items()
        if times >= FEWEST_USES and lengthened[run] <= MOST_LENGTHENED * times
    ]
    may_be_lengthened = (word for word in words if not word.endswith(("ー", "ン", "ッ")))
    WHOLE_WORDS_FILE.write_text("\n".join(sorted(may_be_lengthened)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
