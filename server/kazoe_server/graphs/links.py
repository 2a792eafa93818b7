"""What each figure is of: its head, and the other parts of its full name.

The paper takes the number that is nearest to a name in the parse tree. Here a ranker picks the
head (支持率) among the phrases of the sentence, those before it, the lead and the title. A second
scorer gives each of them a probability of being a part of the full name (内閣, 愛知県, 男性).
"""

from collections import Counter

from kazoe_server.graphs.document import Document, Figure, Phrase
from kazoe_server.graphs.model import band
from kazoe_server.graphs.terms import LIGHT, MEASURES
from kazoe_server.graphs.units import unit_kind

REACH = 4
"""How many sentences back a name is looked for."""
_MARGINS = (-1, -0.6, -0.3, 0, 0.4, 0.8)
_STEPS = (1, 2, 3, 5, 8, 13)
_NEARBY = 30  # phrases
_OPENING = 20
_AHEAD = 6


def describe_phrases(document: Document) -> None:
    """Work out the features that do not depend on the figure."""
    phrases = [phrase for sentence in document.sentences for phrase in sentence.phrases]
    counts = Counter(term for phrase in phrases for term in set(phrase.terms))
    in_title = {term for phrase in document.sentences[0].phrases for term in phrase.terms}
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
        content = [term for term in phrase.terms if term not in LIGHT]
        named = band(phrase.margin, _MARGINS)
        titled = sum(term in in_title for term in content) / len(content) if content else -1
        where = min(phrase.sentence.index, 2)
        modifies = bool(following and following.name and following.start - phrase.end <= 2)
        phrase.traits = [
            f"named {named}",
            f"word {phrase.terms[-1:]}",
            f"end {phrase.text[-1]}",
            f"kind {phrase.kind} {phrase.after}",
            f"before {phrase.before if phrase.before < 'ァ' else ''}",
            f"titled {band(titled, (0, 0.01, 0.99))} {where == 0} {phrase.kind}",
            f"count {band(max((counts[term] for term in content), default=0), (1, 2, 3, 5))}",
            f"modifies {modifies} {phrase.after} {bool(phrase.name)}",
            f"then {phrase.after} {following and following.terms[-1:]}",
            f"length {min(len(phrase.terms), 4)} {bool(MEASURES.intersection(phrase.terms[-1:]))}",
        ]


def candidates(document: Document, figure: Figure) -> list[tuple[Phrase, int]]:
    """Phrases with their distance from the figure in phrases: negative for those after it."""
    phrases = [p for sentence in document.context(figure.sentence, REACH) for p in sentence.phrases]
    split = sum(phrase.start < figure.quantity.start for phrase in phrases)
    return [
        (phrase, split - index if index < split else split - index - 1)
        for index, phrase in enumerate(phrases[: split + _AHEAD])
        if index < _OPENING or split - index <= _NEARBY or phrase.name
    ]


def _place(figure: Figure, phrase: Phrase, steps: int) -> str:
    if phrase.sentence is figure.sentence:
        return "after" if steps < 0 else "clause" if phrase.rank == figure.rank else "sentence"
    if phrase.sentence.index == 0:
        return "title"
    if phrase.sentence.index == figure.sentence.index - 1:
        return "previous"
    return "lead" if phrase.sentence.index == 1 else "earlier"


def _claim(figure: Figure, phrase: Phrase) -> str:
    """Whose label the phrase is, and whether the figure has a like one to take its place."""
    owner, own = phrase.labels, figure.label
    if phrase is own:
        return "own"
    if owner is None:
        return f"free {own is not None}"
    same_unit = owner.quantity.unit == figure.quantity.unit
    rival = own and (own.kind == phrase.kind, bool(own.name), bool(phrase.name))
    return f"taken {same_unit} {owner is figure.previous} {rival}"


def _pair_features(figure: Figure, phrase: Phrase, steps: int) -> list[str]:
    place, claim = _place(figure, phrase, steps), _claim(figure, phrase)
    kind, named = unit_kind(figure.quantity.unit), bool(phrase.name)
    return [
        *phrase.traits,
        f"place {place} {named}",
        f"place {place} {phrase.kind}",
        f"place {place} {phrase.after}",
        f"steps {band(abs(steps), _STEPS)} {place} {named}",
        f"between {band(abs(figure.rank - phrase.rank), (1, 2, 4))} {named} {steps < 0}",
        f"claim {claim}",
        f"claim {claim} {phrase.kind}",
        f"unit {kind} {phrase.text[-1]}",
        f"unit {figure.quantity.unit} {phrase.terms[-1:]}",
    ]


def head_features(figure: Figure, phrases: list[tuple[Phrase, int]]) -> list[list[str]]:
    previous = figure.previous
    likeness = _likeness(figure, previous)
    own = figure.label and (figure.label.kind, bool(figure.label.name))
    names = [phrase.name for phrase, steps in reversed(phrases) if phrase.name and steps > 0]
    order = {name: min(at, 3) for at, name in enumerate(dict.fromkeys(names))}
    units = _units_after(figure, phrases)
    rows = []
    for phrase, steps in phrases:
        features = _pair_features(figure, phrase, steps)
        if phrase.name:
            features += [
                f"order {order.get(phrase.name)} {phrase.end == phrase.name[1]}",
                f"order {order.get(phrase.name)} {units.get(phrase)}",
            ]
        if previous and phrase is previous.head:
            features += [f"kept {own}", f"kept {likeness} {own is None}"]
        if steps < 0:
            features.append(
                f"ahead {steps} {phrase.before} {phrase.rank - figure.rank} {own is None}"
            )
        rows.append(features)
    return rows


def _units_after(figure: Figure, phrases: list[tuple[Phrase, int]]) -> dict[Phrase, bool]:
    """For each name, whether the first figure after it is in this figure's unit."""
    units = {}
    for phrase, _ in phrases:
        if phrase.name:
            first = next((f for f in phrase.sentence.figures if f.rank >= phrase.rank), None)
            if first:
                units[phrase] = first.quantity.unit == figure.quantity.unit
    return units


def _likeness(figure: Figure, other: Figure | None) -> int | None:
    if other is None:
        return None
    low, high = sorted((abs(figure.quantity.value), abs(other.quantity.value)))
    return band(low / high if high else 1, (0.2, 0.5, 0.8, 0.93))


def part_features(figure: Figure, phrases: list[tuple[Phrase, int]]) -> list[list[str]]:
    head, own, previous = figure.head, figure.label, figure.previous
    assert head
    likeness = _likeness(figure, previous)
    shares_head = bool(previous and previous.head is head)
    head_steps = next(steps for phrase, steps in phrases if phrase is head)
    own_kind = "head" if own is head else own and own.kind
    head_kind = (head.kind, min(sum(term not in LIGHT for term in head.terms), 3))
    local = {term for phrase, _ in phrases if phrase.rank == figure.rank for term in phrase.terms}
    rows = []
    for phrase, steps in phrases:
        features = _pair_features(figure, phrase, steps)
        place = _place(figure, phrase, steps)
        offset = steps - head_steps
        if phrase.sentence is head.sentence and -2 <= offset <= 4:
            joined = phrase.name is not None and phrase.name == head.name
            features += [
                f"to head {offset} {phrase.after} {phrase.labels in (None, figure)}",
                f"to head {offset} {phrase.kind} {joined}",
                f"to head {offset} {phrase.rank == head.rank} {own_kind}",
            ]
        inherited = band(previous.parts.get(phrase, 0), (0.05, 0.2, 0.5, 0.8)) if previous else None
        echoed = any(term in local and term not in LIGHT for term in phrase.terms)
        features += [
            "bias",
            f"own {own_kind} {phrase.kind} {place}",
            f"head {head_kind} {place}",
            f"echoed {echoed} {place}",
            f"inherited {inherited} {shares_head} {own_kind}",
            f"inherited {inherited} {likeness} {own is None}",
            f"inherited {inherited} {_claim(figure, phrase)}",
        ]
        rows.append(features)
    return rows
