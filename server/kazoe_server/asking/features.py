"""What the classifiers see of a line. Changing it calls for `python -m training.asking`."""

import re
from collections.abc import Iterator
from itertools import combinations

from kazoe_query.quantities import SpokenRange
from kazoe_server.asking.cues import WANTS, Cue
from kazoe_server.asking.holdings import names_a_measure
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import Filter, Key, LinePiece, Mention
from kazoe_server.asking.subjects import Subject
from kazoe_server.asking.times import When

ALWAYS = "always"
SPELLING = "spelling:"
"""Begins the features that say which word a noun is. Fitting often hides them."""

_LONGEST_GRAM = 4
_CLAUSE_END = re.compile("[。、?!]|けど|ので|[でま]すが")
_SENTENCE_END = re.compile("[。?!]")


def of_role(line: Line, pieces: list[LinePiece], number: int) -> Iterator[str]:
    """Of a piece that may be a subject: what it is, what is beside it, and what rivals it has."""
    piece, earlier, later = pieces[number], pieces[:number], pieces[number + 1 :]
    text, own = line.text, _kind_of_piece(line, piece)
    first, last = line.word_at(piece.start), line.word_at(piece.end - 1)
    left, right = _outline(line, earlier, 0, piece.start), _outline(line, later, piece.end, None)
    beside = [f"left {('^' + left)[-size:]}" for size in range(1, 6)]
    beside += [f"right {(right + '$')[:size]}" for size in range(1, 8)]
    rivals = [
        f"terms {_has_term(earlier)} {_has_term(later)}",
        f"other quotation {'「' in left + right}",
        f"other name {any(_kind_of_piece(line, each) == 'name' for each in earlier + later)}",
    ]
    yield from (ALWAYS, own, *beside, *rivals)
    yield from (f"{SPELLING}{text[piece.start : piece.end]}", f"{SPELLING}…{last.surface}")
    yield from (f"first {first.pos1} {first.pos2}", f"last {last.pos1} {last.pos2} {last.pos3}")
    yield f"compound {first != last}"
    yield f"measure {names_a_measure(text[piece.start : piece.end])} {rivals[0]}"
    yield f"between {left[-1:]} {right[:1]}"

    previous = _kind_of_piece(line, earlier[-1]) if earlier else "^"
    following = _kind_of_piece(line, later[0]) if later else "$"
    before = text[earlier[-1].end if earlier else 0 : piece.start][-4:]
    after = text[piece.end : later[0].start if later else None][:4]
    context = [f"after {previous} {before}", f"before {after} {following}", f"next {following}"]
    yield from context
    group = "cue" if isinstance(piece.meaning, Cue) else own
    yield from (f"{group} {each}" for each in (*context, *rivals, beside[0], beside[5]))
    yield from (f"{rivals[0]} {each}" for each in (*context, beside[0], beside[5], beside[6]))
    yield f"{own} {rivals[0]} {beside[5]}"

    for side, others in (("earlier", earlier), ("later", later)):
        yield from (
            f"{side} {each.meaning.name}" for each in others if isinstance(each.meaning, Cue)
        )
        yield f"{side} wish {any(each.meaning in WANTS for each in others)} {rivals[0]}"
    # Whether it stands in a preamble, or in an afterthought.
    for name, boundary in (("clause", _CLAUSE_END), ("sentence", _SENTENCE_END)):
        yield f"term after its {name} {'X' in ''.join(boundary.split(right)[1:])}"
        yield f"term before its {name} {'X' in ''.join(boundary.split(left)[:-1])}"
    yield from (f"ahead {gram}" for gram in _grams(_CLAUSE_END.split(right)[0].split("X")[0], 3))
    if line.has_latin_sentence:
        typed = line.typed(piece.start, piece.end)
        yield f"in English {typed.isascii()} {typed.islower()} {text.isascii()}"


def of_link(line: Line, pieces: list[LinePiece], left: Subject, right: Subject) -> Iterator[str]:
    gap = line.text[left.end : right.start]
    later = [piece for piece in pieces if piece.start >= right.end]
    rest = _outline(line, later, right.end, None)
    yield from (ALWAYS, f"gap {gap}", f"gap ends {gap[-1:]}", f"gap {gap} then {rest[:2]}")
    yield from (f"in gap {gram}" for gram in _grams(gap, 3))
    yield from (f"later {gram}" for gram in _grams(rest, _LONGEST_GRAM))
    for cue in _cue_names(pieces):
        yield from (cue, f"{cue} {gap[-2:]}")


def of_line(line: Line, pieces: list[LinePiece], subject_kind: str) -> Iterator[str]:
    """Of a line whose roles are settled: its wording, whatever it is about."""
    outline = f"^{_outline(line, pieces, 0, None)}$"
    marks = sorted({_mark(line, piece) for piece in pieces} - {""})
    cues = _cue_names(pieces)
    yield from (ALWAYS, f"about {subject_kind}", f"has {' '.join(marks)}", *cues)
    yield f"cues {' '.join(cue for cue in cues if cue not in ('FILLER', 'REQUEST'))}"
    yield from _grams(outline, _LONGEST_GRAM)
    yield from (" ".join(pair) for pair in combinations([subject_kind, *marks, *cues], 2))
    masked = [range(piece.start, piece.end) for piece in pieces if _mark(line, piece)]
    for word in line.words:
        if not any(word.start in stretch for stretch in masked):
            yield f"word {word.lemma}"
    # Japanese says last what it wants.
    if wants := [piece.meaning for piece in pieces if piece.meaning in WANTS]:
        yield from (f"last {wants[-1]}", f"last {wants[-1]} {subject_kind}")


def _outline(line: Line, pieces: list[LinePiece], start: int, end: int | None) -> str:
    """A stretch of the line with a capital letter for each term, time and the like."""
    parts = []
    for piece in pieces:
        if mark := _mark(line, piece):
            parts += [line.text[start : piece.start], mark]
            start = piece.end
    return re.sub("[0-9]+", "0", "".join([*parts, line.text[start:end]]))


def _mark(line: Line, piece: LinePiece) -> str:
    match piece.meaning:
        case Mention(is_unwanted=True):
            return "N"
        case Mention(is_quoted=True):
            return "「X」"
        case Mention(is_noun=True):
            return "X"
        case When(is_baseline=True):
            return "B"
        case When(since=since, until=until) if since == until:
            return "D" if since == line.today else "E"
        case _:
            return {When: "T", SpokenRange: "Q", Key: "K", Filter: "F"}.get(type(piece.meaning), "")


def _kind_of_piece(line: Line, piece: LinePiece) -> str:
    match piece.meaning:
        case Cue():
            return piece.meaning.name
        case Mention(is_noun=False):
            return "verb"
        case Mention(is_quoted=True) | Mention(is_pattern=True):
            return "set apart"
        case Mention():
            return "name" if line.has_name(piece.start, piece.end) else "noun"
        case _:
            return type(piece.meaning).__name__


def _has_term(pieces: list[LinePiece]) -> bool:
    meanings = (piece.meaning for piece in pieces)
    return any(
        isinstance(m, SpokenRange) or (isinstance(m, Mention) and m.is_noun) for m in meanings
    )


def _cue_names(pieces: list[LinePiece]) -> list[str]:
    return sorted({piece.meaning.name for piece in pieces if isinstance(piece.meaning, Cue)})


def _grams(text: str, longest: int) -> Iterator[str]:
    for size in range(1, longest + 1):
        yield from (text[at : at + size] for at in range(len(text) - size + 1))
