"""An error, with the place in the query and the fix."""

from rich.text import Text

from kazoe.render import styles
from kazoe.render.lines import LineBlock, hanging, head, line, tail
from kazoe.render.screen import Screen
from kazoe_query.errors import QueryError
from kazoe_query.language import _


def error_lines(
    screen: Screen, error: Exception, query: str = "", line_number: int = 0
) -> LineBlock:
    label = _("line {number}: error:").format(number=line_number) if line_number else _("error:")
    lead = line((label, styles.ERROR), " ")
    first, *more = str(error).split("\n")
    lines = hanging(lead, line(first), screen.width)
    lines += [each for part in more for each in screen.paragraph(part)]
    if isinstance(error, QueryError):
        if error.span and query.strip():
            lines += _pointer(query, *error.span, screen.width - 2)
        if error.fix:
            lines += fix_lines(screen, error.fix)
    return lines


def fix_lines(screen: Screen, fix: str) -> LineBlock:
    return hanging(line(_("Did you mean:"), " "), line((fix, styles.QUERY)), screen.width)


def _pointer(query: str, start: int, end: int, width: int) -> list[Text]:
    culprit = head(line((query[start:end], styles.ERROR)), width // 2)
    after = line(query[end:])
    room = width - max(culprit.cell_len, 1)
    before = tail(line(query[:start]), max(room - after.cell_len, room // 2))
    carets = "^" * max(culprit.cell_len, 1)
    return [
        line("  ", before, culprit, after),
        line(" " * (2 + before.cell_len), (carets, styles.ERROR)),
    ]
