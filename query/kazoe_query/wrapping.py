"""Hard-wrapped lines: which line breaks cut a sentence, and which end a heading, item or paragraph.

A break is a wrap only if the text goes on to a full stop, and one of these holds: the words at the
break cannot stand apart, the lines are as even as a column of print, or the line is a clause that
is left unfinished.
"""

from kazoe_query.regex import regex
from kazoe_query.scripts import HIRAGANA

_ITEM = rf"""(?x)[・•■□●○◎◆◇▼▽★☆※*#>→【〔<①-⑳] | [-—▲△](?![0-9]) | \(?注[0-9)]
      | \(? (?:[0-9]{{1,2}}|[a-zア-ンⅰ-ⅹ]|[ivx]+) (?: \) | \.(?![0-9]) | [ ](?![円年月日人万億]) )
      | [^{HIRAGANA}、。:]{{1,8}}:(?![0-9])  # a label, as in 価格:無料
      | \([^()]*\)\Z | \[[^\[\]]*\]\Z | 《[^《》]*》\Z"""
_TABLE_ROW = r"\t|  "
_CANNOT_BEGIN = (
    "[、。)」』ーぁぃぅぇぉっゃゅょァィゥェォッャュョんをン々%]"
    f"|[がのはにとで](?:[^{HIRAGANA}]|な[りっ])"
)
_CANNOT_END = ("、", "「", "『", "(")
_MAY_END = r"(?:[)」』】\]>…]|ま(?:す|した|せん)|です|でした)\Z"
_CLAUSE = f"。|[{HIRAGANA}]、|[^{HIRAGANA}][でにと]?は"
_ARGUMENT = f"[^{HIRAGANA}][がを]|、"
_HIRAGANA = f"[{HIRAGANA}]"

_NARROWEST = 10
"""Newspapers set 11 to 15 characters a line. Shorter lines are alike in length by chance."""
_WIDE = range(30, 65)
"""The widths at which mail and word processors wrap."""


def cuts_sentence(before: str, line: str, following: str, following_is_cut: bool) -> bool:
    """Whether the break after a folded line is a wrap, given the lines before and after it."""
    is_indented = _indent(following) > _indent(line)
    line, following = line.strip(), following.strip()
    if not (following_is_cut or "。" in following) or line[-1:] in ("", "。", "!", "?"):
        return False
    if regex(_TABLE_ROW).search(line) or regex(_TABLE_ROW).search(following):
        return False
    if regex(_CANNOT_BEGIN).match(following):
        return True
    is_item = bool(regex(_ITEM).match(line))
    is_prose = not is_item and bool(regex(_HIRAGANA).search(before + line + following))
    may_be_column = is_prose and len(line) >= _NARROWEST
    if may_be_column and len(before.strip()) == len(line) == len(following):
        return True
    if regex(_ITEM).match(following) or (is_indented and not is_item):
        return False
    if line.endswith(_CANNOT_END):
        return True
    # Half-width letters make a wrapped line hold more characters than its neighbours.
    is_full = len(following) <= len(line) * 1.25 + 2
    neighbours = (before.strip(), following) if following_is_cut else (before.strip(),)
    is_even = any(abs(len(other) - len(line)) <= 1 for other in neighbours)
    if may_be_column and is_full and is_even:
        return True
    return not regex(_MAY_END).search(line) and _is_unfinished(line, following, is_item, is_full)


def _is_unfinished(line: str, following: str, is_item: bool, is_full: bool) -> bool:
    """Headings have が and を too, but seldom a clause, and the text under them is longer."""
    if not regex(_CLAUSE).search(line):
        return (
            not is_item and len(following) <= len(line) + 1 and bool(regex(_ARGUMENT).search(line))
        )
    if len(line) in _WIDE:
        return is_full or "。" in line or ("は、" in line and not is_item)
    return not is_item and (is_full or len(following) < _WIDE.start)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
