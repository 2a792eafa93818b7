"""Which earlier figure is of the same statistic.

A name is often given once: in 軽油は152円で、前週の140円から上がった the second figure has none. It
takes the whole name of its antecedent, which is surer than linking it to the words again.
"""

from kazoe_server.figures.document import Document, Figure
from kazoe_server.figures.links import likeness
from kazoe_server.figures.model import band

_MOST = 6


def antecedent_candidates(figure: Figure) -> list[Figure]:
    """The latest figures in its unit, nearest first."""
    found: list[Figure] = []
    other = figure.previous
    while other and figure.rank - other.rank <= 2 * _MOST and len(found) < _MOST:
        if not _is_named_otherwise(figure, other):
            found.append(other)
        other = other.previous
    return found


def _is_named_otherwise(figure: Figure, other: Figure) -> bool:
    """Its own clause gives it a name or a subject with a term that the other's words lack."""
    label, head = figure.label, figure.head
    own: set[str] = set()
    if label and (label.name or label.after == "" or label.kind in ("place", "foreign")):
        own.update(label.content)
    if head and head.name and head.sentence is figure.sentence and head.rank == figure.rank:
        own.update(head.content)
    theirs = [one.phrase for one in other.candidates if one.place in ("clause", "title")]
    theirs += filter(None, [other.head, other.label])
    return not own <= {term for phrase in theirs for term in phrase.content}


def antecedent_features(document: Document, figure: Figure, found: list[Figure]) -> list[list[str]]:
    """A row for "none of them", and then one for each."""
    sentence, lead, label = figure.sentence, figure.quantity.lead, figure.label
    opening = max((f.quantity.end for f in sentence.figures if f.rank < figure.rank), default=0)
    clause = [p for p in sentence.phrases if opening <= p.start < lead and p.content]
    said = {term for phrase in clause for term in phrase.content}
    own = label and (label.kind, bool(label.name), bool(label.content))
    timed = any(0 <= lead - time.end <= 4 for time in sentence.times)
    left = document.text[max(lead - 2, 0) : lead]
    right = document.text[figure.quantity.end : figure.quantity.end + 1]
    rows = [
        [
            "none",
            f"none {own}",
            f"none label {label and label.terms[-1]}",
            f"none after {label and label.after} {timed}",
            f"none left {left}",
            f"none clause {min(len(clause), 3)} {any(phrase.name for phrase in clause)}",
            f"none entity {any(term in document.entities for term in said)}",
            f"none right {right} {not label}",
            f"none timed {timed} {not label}",
        ]
    ]
    alike = [likeness(figure, other) for other in found]
    for steps, other in enumerate(found):
        gap = min(sentence.index - other.sentence.index, 3)
        theirs = {
            *(other.label.content if other.label else ()),
            *(other.head.content if other.head else ()),
        }
        ours = set(label.content) if label else said
        shared = "none" if not ours else "all" if ours <= theirs else bool(ours & theirs)
        between = document.text[other.quantity.end : lead]
        rows.append(
            [
                f"steps {min(steps, 3)} {gap} {not label}",
                f"alike {alike[steps]} {not label}",
                f"alike {alike[steps]} {timed} {alike[steps] == max(alike)}",
                f"shared {shared} {not label}",
                f"shared {shared} {label and (label.kind, label.after[:1])}",
                f"shared {shared} {len(theirs - ours) > 0} {other.label is other.head}",
                f"head {figure.head is other.head} {not label} {other.label in (None, other.head)}",
                f"first {other.previous is None} {gap > 0} {not label}",
                f"other {other.label and other.label.kind} {gap > 0} {other.likelihood > 0.5}",
                f"between {between if len(between) <= 4 else band(len(between), (8, 16, 32))}",
            ]
        )
    return rows
