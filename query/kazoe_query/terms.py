"""One word of a pattern to its pieces, and pieces back to a word."""

import math
import re
from decimal import Decimal

from kazoe_query.errors import QueryError, Span
from kazoe_query.fold import fold, fold_query, written_forms
from kazoe_query.language import _
from kazoe_query.lexer import QUOTED, Token, is_one_word, quote, unquote
from kazoe_query.numerals import read_number, scan_numbers, spell_number
from kazoe_query.syntax import Numeral, Phrase, Piece, Range, Term, Text

CLOSENESS = Decimal("0.2")
_EXACT_DIGITS = 15  # longer figures are codes, and a float cannot tell them apart

_BOUND = r"[^\[\]「」\"]{0,40}?"
_SPECIAL = re.compile(
    rf"""(?P<quoted>{QUOTED}) | (?P<gap>\*+)
      | (?P<open>[\[「]) (?P<low>{_BOUND}) (?P<dots>\.\.+|。。+|[~‥…]) (?P<high>{_BOUND})
        (?P<close>[\]」]) (?P<unit>[十百千]?[万億兆] | 千(?=[円人件台戸社]|ドル|トン|$))?
      | \[ (?P<hyphenated>[0-9]+[-ー][0-9]+) \]
      | (?P<unclosed>\[-?[0-9.,万億兆]*(?:\.\.|~)-?[0-9.,万億兆]*)""",
    re.VERBOSE,
)
_AS_TYPED = str.maketrans("。、ー", ".,-", " +")  # what a kana input method gives for . , -


def read_term(token: Token, query: str) -> Term:
    """The pieces of a word token of `query`."""
    word = token.text
    if word[0] in "“”" and unquote(word) != word:
        return Term(((_quoted_text(query[slice(*token.span)]),),), token.span)
    phrases: list[Phrase] = []
    pieces: list[Piece] = []
    at = 0
    for special in _SPECIAL.finditer(word):
        read = _read_special(special, token, query)
        if read is None and not special["gap"]:
            continue
        pieces += literal_pieces(fold(word[at : special.start()]))
        at = special.end()
        if read is None:
            phrases.append(tuple(pieces))
            pieces = []
        elif read != Text("", quoted=True):
            pieces.append(read)
    phrases.append((*pieces, *literal_pieces(fold(word[at:]))))
    if not any(phrases):
        message = _('This word has nothing to match. To search for the sign itself, quote it: "*".')
        raise QueryError(message, token.span)
    return Term(tuple(phrases), token.span)


def literal_pieces(text: str) -> Phrase:
    """Folded text as it is read when typed without quotes: its numerals match by value too."""
    pieces: list[Piece] = []
    at = 0
    for start, end, value in scan_numbers(text):
        if end - start > _EXACT_DIGITS and sum(map(str.isdigit, text[start:end])) > _EXACT_DIGITS:
            continue
        if start > at:
            pieces.append(Text(text[at:start]))
        pieces.append(Numeral(text[start:end], value))
        at = end
    return (*pieces, Text(text[at:])) if at < len(text) else tuple(pieces)


def spell_range(low: float, high: float) -> str:
    low_text, high_text = ("" if math.isinf(end) else spell_number(end) for end in (low, high))
    return f"[{low_text}..{high_text}]"


def spell_literal(text: str) -> str:
    """Text as part of a pattern, quoted only if it would otherwise be read as syntax."""
    plain = is_one_word(text) and not re.search(r'["*\[“”]|「.*(?:\.\.|。。|[~‥…])', fold(text))
    return text if plain else quote(text)


def _read_special(special: re.Match[str], token: Token, query: str) -> Piece | None:
    """None for a gap, and for brackets that turn out to be ordinary text."""

    def refusal(message: str, replacement: str | None = None) -> QueryError:
        start, end = _span_in_query(special.span(), token, query)
        fix = None if replacement is None else query[:start] + replacement + query[end:]
        return QueryError(message, (start, end), fix)

    if quoted := special["quoted"]:
        if quoted.count('"') % 2:
            message = _('This quote is never closed. Inside quotes, "" is one mark.')
            raise refusal(message, quoted + '"')
        return _quoted_text(query[slice(*_span_in_query(special.span(), token, query))])
    if special["hyphenated"]:
        raise refusal(_("A range is written with two dots."), re.sub("[-ー]", "..", special[0]))
    if special["unclosed"]:
        raise refusal(_("This range is never closed."), special[0] + "]")
    if special["gap"]:
        return None

    ends = [special[end].translate(_AS_TYPED) for end in ("low", "high")]
    low, high = (read_number(end) if end else None for end in ends)
    if unreadable := [
        end for end, value in zip(ends, (low, high), strict=True) if end and value is None
    ]:
        if special["open"] == "[" and (special["dots"] == ".." or re.search("[0-9]", special[0])):
            message = _(
                "{end} is not a number. Units go outside the range, as in [20..40]歳; "
                "to search for the brackets themselves, quote them."
            )
            raise refusal(message.format(end=unreadable[0]))
        return None
    if not any(ends) and special["dots"] not in ("..", "。。"):
        return None  # 「…」 and [...] are omissions in prose
    scale = int(read_number(f"1{special['unit'] or ''}") or 1)
    if special["dots"] == "~" and low is None and high is not None:
        target = Decimal(repr(high)) * scale
        margin = abs(target) * CLOSENESS
        return Range(float(target - margin), float(target + margin), float(target))
    if low is not None and high is not None and low > high:
        raise refusal(
            _("This range runs backwards."), f"[{ends[1]}..{ends[0]}]{special['unit'] or ''}"
        )
    # [..]億円 speaks of sums that are written with 億, not of every sum.
    no_low = float(scale) if scale > 1 and (high is None or high >= 1) else -math.inf
    return Range(
        no_low if low is None else float(Decimal(repr(low)) * scale),
        math.inf if high is None else float(Decimal(repr(high)) * scale),
    )


def _quoted_text(typed: str) -> Text:
    inner = unquote(typed)
    return Text(fold(inner), quoted=True, forms=written_forms(inner))


def _span_in_query(span: Span, token: Token, query: str) -> Span:
    word = fold_query(query[slice(*token.span)])
    start, end = word.origin_span(*span)
    return token.span[0] + start, token.span[0] + end
