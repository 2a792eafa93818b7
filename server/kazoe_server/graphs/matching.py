"""Whether a report is of the statistic that was asked for.

The paper compares names as strings, which cannot tell 内閣支持率 from 内閣不支持率. Here a learned
scorer weighs which terms of the query the report lacks, and which it has that the query lacks.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kazoe_server.graphs.model import band
from kazoe_server.graphs.reports import FIRM, Report
from kazoe_server.graphs.terms import CLASSES, LIGHT, MEASURES, name_terms
from kazoe_server.graphs.units import unit_kind
from kazoe_server.text.morphology import Morphology

_LEVELS = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9)


class Wanted(NamedTuple):
    name: str
    terms: tuple[str, ...]
    content: tuple[str, ...]
    """The terms that tell it from other statistics."""
    measure: str
    """The kind of unit that its ending implies, if any."""
    entities: dict[str, str]
    """The terms that name a "place" or another "proper" thing."""

    @staticmethod
    def named(name: str, morphology: Morphology) -> "Wanted":
        terms = name_terms(name, morphology)
        content = tuple(term for term in terms if term not in LIGHT)
        ending = list(name_terms(name.partition("(")[0], morphology))
        measure = ""
        while ending and ending[-1] in MEASURES and measure in ("", "amount"):
            last = ending.pop()
            measure = next(kind for kind, members in CLASSES.items() if last in members)
        entities = {
            term: "place" if word.pos3 == "地名" else "proper"
            for word in morphology.words(name)
            if word.pos2 == "固有名詞"
            for term in name_terms(word.surface, morphology)
            if term in content
        }
        return Wanted(name, terms, content or terms, measure, entities)


def _below(label: str, value: float, levels: Sequence[float] = _LEVELS) -> Iterator[str]:
    """One feature for each level that is not reached, so that neighbouring bands share evidence."""
    return (f"{label} below {level}" for level in levels if value < level)


def match_features(wanted: Wanted, report: Report) -> list[str]:
    evidence: dict[str, float] = {}
    for part in reversed(report.parts):
        evidence |= dict.fromkeys(part.terms.split(), part.probability)
    kind = unit_kind(report.unit)
    head = [term for term in report.parts[0].terms.split() if term not in LIGHT]
    strange = [term for term in head if term not in wanted.terms]
    core = wanted.content[-1]
    role = "light" if not head else "other" if head[-1] in strange else "asked"
    features = [
        "bias",
        f"measure {wanted.measure} {kind}",
        f"ending {wanted.terms[-1]} {kind}",
        f"endings {wanted.terms[-1]} {report.parts[0].terms.rpartition(' ')[2]}"
        if wanted.terms[-1] in MEASURES
        else "no ending",
        f"head {role} {core in head}",
        f"head {role} {min(len(strange), 2)} {min(len(head) - len(strange), 2)}",
        f"head {role} {band(evidence.get(core, 0), (0.2, 0.5))} {report.parts[0].kind}",
        *_below("likelihood", report.likelihood, (0.35, 0.5, 0.65, 0.8, 0.9)),
        *_below("linked", report.linked, (0.3, 0.5, 0.8)),
        *_below("core", evidence.get(core, 0)),
        *_missing(wanted, report, evidence),
    ]
    for term, probability in evidence.items():
        if term in CLASSES["contrast"] and term not in wanted.terms and probability >= 0.25:
            firm = band(probability, (FIRM, 1))
            features += [f"contrast {firm}", f"contrast {term} {firm > 0}"]
    return features


def _missing(wanted: Wanted, report: Report, evidence: dict[str, float]) -> Iterator[str]:
    """What speaks against each term of the query."""
    firm = "".join(part.terms for part in report.parts if part.probability >= 0.25)
    weakest = min(evidence.get(term, 0) for term in wanted.content)
    yield from _below("weakest", weakest)
    found = sum(evidence.get(term, 0) >= FIRM for term in wanted.content)
    yield from _below("found", found / len(wanted.content), (0.3, 0.5, 0.6, 0.75, 1))
    for term in wanted.content:
        if (probability := evidence.get(term, 0)) >= 0.9:
            continue
        entity = "contrast" if term in CLASSES["contrast"] else wanted.entities.get(term, "common")
        yield from _below(entity, probability, (0.02, 0.1, 0.3, FIRM))
        if probability < FIRM:
            spelled = band(sum(one in firm for one in term) / len(term), (0.5, 1))
            yield f"weak {entity} {f' {term} ' in f' {report.setting} '} {probability > 0}"
            yield f"weak spelled {spelled} {term[0] >= '一'} {entity}"
            if entity == "contrast":
                yield f"weak {term}"
        rivals = [
            part
            for part in report.parts
            if part.probability > probability
            and any(one not in LIGHT and one not in wanted.terms for one in part.terms.split())
        ]
        if rivals:
            lead = band(rivals[0].probability - probability, (0.15, 0.4, 0.7))
            yield f"rival {lead} {any(part.is_label for part in rivals)}"
            yield f"rival {lead} {any(part.kind == entity for part in rivals)} {entity}"
        else:
            yield f"unrivalled {entity} {probability >= FIRM}"
