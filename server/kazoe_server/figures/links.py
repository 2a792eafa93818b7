"""What each figure is of: its head, and the other terms of its full name.

The paper takes the number that is nearest to a name in the parse tree. Here a ranker picks the
head (支持率) among the phrases of the sentence, those before it, the lead and the title. A second
scorer gives each term of those a probability of being in the full name (内閣, 愛知, 男性).
"""

from collections import Counter

from kazoe_server.figures.document import Candidate, Document, Figure, Phrase
from kazoe_server.figures.model import band
from kazoe_server.figures.phrases import modifiers
from kazoe_server.figures.terms import CONTRASTS, MEASURES, entities_of
from kazoe_server.figures.units import unit_kind

REACH = 4
"""How many sentences back a name is looked for."""
_MARGINS = (-1, -0.6, -0.3, 0, 0.4, 0.8)
_STEPS = (1, 2, 3, 5, 8, 13)
_CLOSE = 5  # phrases
_AHEAD = 4
_MOST = 30
_NAME_LIKE = -0.7
_ENTITIES = ("place", "proper", "foreign")


def describe_phrases(document: Document) -> None:
    """Work out what does not depend on the figure."""
    phrases = [phrase for sentence in document.sentences for phrase in sentence.phrases]
    document.counts = Counter(term for phrase in phrases for term in phrase.content)
    document.entities = entities_of(word for one in document.sentences for word in one.words)
    in_title = {term for phrase in document.sentences[0].phrases for term in phrase.terms}
    for phrase in phrases:
        content, modified = phrase.content, phrase.modifies
        titled = sum(term in in_title for term in content) / len(content) if content else -1
        phrase.traits = [
            f"named {band(phrase.margin, _MARGINS)}",
            f"word {phrase.terms[-1]}",
            f"end {phrase.text[-1]}",
            f"kind {phrase.kind} {phrase.after}",
            f"before {phrase.before if phrase.before < 'ァ' else ''}",
            f"titled {band(titled, (0, 0.01, 0.99))} {phrase.sentence.index == 0} {phrase.kind}",
            f"modifies {modified and bool(modified.name)} {phrase.after} {bool(phrase.name)}",
            f"then {phrase.after} {modified and modified.terms[-1]}",
            f"length {min(len(content), 3)} {phrase.terms[-1] in MEASURES}",
        ]


def candidates(document: Document, figure: Figure) -> list[Candidate]:
    """The phrases that are close or stand out, nearest first."""
    phrases = [p for sentence in document.context(figure.sentence, REACH) for p in sentence.phrases]
    split = sum(phrase.start < figure.quantity.start for phrase in phrases)
    before = list(enumerate(reversed(phrases[:split]), 1))
    after = [(-steps, phrase) for steps, phrase in enumerate(phrases[split : split + _AHEAD], 1)]
    ordered = [one for one in before if one[1].sentence is figure.sentence]
    ordered += after + before[len(ordered) :]
    kept = [one for one in ordered if one[0] <= _CLOSE or _stands_out(document, one[1])]
    said = figure.label.content if figure.label else ()
    opposites = {term[1:] if term[0] == "不" else f"不{term}" for term in said}.difference(said)
    kept[_MOST - 10 : -10] = []  # the last ten are the title and the start of the lead
    return [
        Candidate(phrase, steps, _place(figure, phrase, steps), _claim(figure, phrase))
        for steps, phrase in kept
        if phrase not in figure.rivals and opposites.isdisjoint(phrase.terms)
    ]


def _stands_out(document: Document, phrase: Phrase) -> bool:
    return bool(
        phrase.margin > _NAME_LIKE
        or phrase.labels
        or phrase.kind in _ENTITIES
        or phrase.sentence.index == 0
        or (phrase.modifies and phrase.modifies.name)
        or (phrase.content and document.counts[phrase.content[0]] > 1 and phrase.kind != "verb")
    )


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


def _pair_features(figure: Figure, candidate: Candidate) -> list[str]:
    phrase, steps, place, claim = candidate
    named = phrase.name is not None
    return [
        *phrase.traits,
        f"place {place} {phrase.kind} {named}",
        f"place {place} {phrase.after}",
        f"steps {band(abs(steps), _STEPS)} {place} {named}",
        f"between {band(abs(figure.rank - phrase.rank), (1, 2, 4))} {named} {steps < 0}",
        f"claim {claim}",
        f"claim {claim[:5]} {phrase.kind} {named}",
    ]


def likeness(figure: Figure, other: Figure | None) -> int:
    """A band for the ratio of two values; -1 without another."""
    if other is None:
        return -1
    low, high = sorted((abs(figure.quantity.value), abs(other.quantity.value)))
    return band(low / high if high else 1, (0.2, 0.5, 0.8, 0.93))


def head_candidates(figure: Figure) -> list[Candidate]:
    found, label, quantity = figure.candidates, figure.label, figure.quantity
    if label and label.content and label.kind not in ("place", "proper", "outlet"):
        is_scale = label.end == quantity.lead and not quantity.unit  # 震度7
        is_whole_name = label.name and label.terms[-1] in MEASURES and label.after[:1] == "は"
        if (is_scale or is_whole_name) and (own := [one for one in found if one.phrase is label]):
            return own
    likely = [one for one in found if abs(one.steps) <= _CLOSE or one.phrase.margin > _NAME_LIKE]
    return likely or found


def head_features(document: Document, figure: Figure, found: list[Candidate]) -> list[list[str]]:
    previous, quantity = figure.previous, figure.quantity
    kind, closeness = unit_kind(quantity.unit), likeness(figure, previous)
    own = figure.label and (figure.label.kind, bool(figure.label.name))
    names = dict.fromkeys(one.phrase.name for one in found if one.phrase.name and one.steps > 0)
    order = {name: min(at, 3) for at, name in enumerate(names)}
    users = {
        other.head: other for other in document.figures[max(figure.rank - 12, 0) : figure.rank]
    }
    rows = []
    for candidate in found:
        phrase, steps = candidate[:2]
        features = _pair_features(figure, candidate)
        count = band(document.counts[phrase.content[-1]], (2, 3, 5)) if phrase.content else ""
        features += [
            f"unit {kind} {phrase.text[-1]}",
            f"unit {quantity.unit} {phrase.terms[-1]}",
            f"count {count}",
        ]
        if phrase.name:
            features.append(f"order {order.get(phrase.name)} {phrase.end == phrase.name[1]}")
        if (label := figure.label) and label is not phrase:
            features.append(f"own {label.terms[-1] == phrase.terms[-1]} {_kinship(phrase, label)}")
        if phrase is label:
            features.append(
                f"label {phrase.terms[-1] in MEASURES} {bool(phrase.content)} {phrase.after}"
            )
        if user := users.get(phrase):
            alike = likeness(figure, user) if user.quantity.unit == quantity.unit else "other unit"
            features += [f"used {alike} {own is None}", f"used {user is previous} {own}"]
        elif previous and own is None:
            features.append(f"unused {closeness}")
        if abs(steps) == 1:
            gap = max(quantity.lead - phrase.end, phrase.start - quantity.end)
            link = phrase.after if steps > 0 else phrase.before
            features.append(f"touches {steps} {gap == 0} {quantity.unit == ''} {phrase.kind}")
            features.append(f"touches {steps} {min(gap, 4)} {link} {phrase.margin > _NAME_LIKE}")
        rows.append(features)
    return rows


def _kinship(phrase: Phrase, head: Phrase) -> str:
    """内閣支持率 is "fuller" than 支持率, and a "sibling" of 政党支持率."""
    own, other = set(head.content), set(phrase.content)
    if own.isdisjoint(other):
        return f"apart {bool(own)} {phrase.name is not None}"
    return "fuller" if own <= other else "sibling"


def term_features(document: Document, figure: Figure) -> dict[str, list[str]]:
    """For each term but the head's own: what its nearest phrase says, and where else it stands."""
    head, own, previous = figure.head, figure.label, figure.previous
    assert head
    found = figure.candidates
    chain = {*modifiers(head), *(modifiers(own) if own else ())}
    # 民主党の支持率 has its own qualifier, so it needs none from another mention of 支持率.
    qualified = own is head and any(phrase.content for phrase in chain)
    closeness = likeness(figure, previous)
    shares_head = bool(previous and previous.head is head)
    head_steps = next(one.steps for one in found if one.phrase is head)
    own_kind = "head" if own is head else own and own.kind if own and own.content else None
    head_kind = f"{min(len(head.content), 3)} {head.name is not None}"
    rows: dict[str, list[str]] = {}
    seen: set[str] = set()
    for candidate in found:
        phrase, steps, place, claim = candidate
        terms = [term for term in phrase.content if term not in head.terms]
        if not terms:
            continue
        kinship = _kinship(phrase, head)
        marks = [f"also {place}", f"also {kinship} {head_kind}", f"also {claim[:10]}"]
        if phrase.sentence is head.sentence and -2 <= (offset := steps - head_steps) <= 4:
            joined = phrase.name is not None and phrase.name == head.name
            marks += [
                f"to head {offset} {phrase.after} {phrase.labels in (None, figure)}",
                f"to head {offset} {phrase.kind} {joined}",
                f"to head {offset} {phrase.rank == head.rank} {own_kind}",
            ]
        if phrase.modifies and phrase.modifies.content:
            target = "own" if phrase.modifies is own else _kinship(phrase.modifies, head)
            marks.append(f"of {target} {phrase.modifies.terms == head.terms} {own_kind is None}")
        if phrase in chain:
            marks += [
                f"chain {phrase.after} {phrase.kind}",
                f"chain {phrase.labels in (None, figure)}",
            ]
        elif phrase is not own:
            marks.append(f"outside {qualified} {kinship} {place == 'title'}")
        if place == "title":
            marks.append(f"headline {figure.is_headline} {kinship}")
        shared: list[str] = []
        for term in terms:
            if term not in rows:
                shared = shared or [
                    "bias",
                    *_pair_features(figure, candidate),
                    f"own {own_kind} {phrase.kind} {place}",
                    f"head {head_kind} {kinship} {place}",
                ]
                entity = "contrast" if term in CONTRASTS else document.entities.get(term)
                inherited = previous and band(previous.terms.get(term, 0), (0.05, 0.2, 0.5, 0.8))
                rows[term] = [
                    *shared,
                    f"term {term}",
                    f"term {entity} {term[0] < '一'} {term == phrase.content[-1]} {place}",
                    f"term {entity} {kinship} {claim[:5]} {own_kind is None}",
                    f"count {band(document.counts[term], (2, 3, 5))} {entity}",
                    f"inherited {inherited} {shares_head} {own_kind}",
                    f"inherited {inherited} {closeness} {own_kind is None}",
                    f"inherited {inherited} {claim}",
                    f"inherited {inherited} {qualified} {phrase in chain}",
                    f"opening {figure.rank == 0} {entity} {place}",
                ]
            if (key := f"{term} {place} {kinship}") not in seen or phrase.sentence is head.sentence:
                seen.add(key)
                rows[term] += marks
    return rows
