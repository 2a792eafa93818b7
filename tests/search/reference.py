"""A brute-force engine, one article at a time, that the index is checked against."""

from kazoe_query.fold import fold_with_offsets, written_forms
from kazoe_query.numerals import NUMERAL_CHARACTERS, SEPARATORS
from kazoe_query.syntax import Range, Term, Text, wanted_terms
from kazoe_server.text.morphology import morphology
from kazoe_server.text.numbers import find_numbers
from kazoe_server.text.sentences import SENTENCE_ENDS


class Field:
    def __init__(self, name, text):
        self.name, self.original, self.folded = name, text, fold_with_offsets(text)
        self.text, self.forms = self.folded.text, written_forms(text)
        self.numbers = {number.start: number for number in find_numbers(self.text, morphology())}

    def cuts(self, at):
        return any(number.start < at < number.end for number in self.numbers.values())

    def sentence(self, at):
        return sum(character in SENTENCE_ENDS for character in self.text[:at])

    def has_forms(self, piece, at):
        wanted = getattr(piece, "forms", "")
        return all(form in ("\0", self.forms[at + n]) for n, form in enumerate(wanted))

    def match(self, phrase, start):
        at, values = start, []
        for piece in phrase:
            number = self.numbers.get(at)
            if isinstance(piece, Range):
                if not (number and piece.low <= number.value <= piece.high):
                    return None
                at, values = number.end, [*values, number.value]
            elif not isinstance(piece, Text) and number and number.value == piece.value:
                at = number.end
            elif self.text.startswith(piece.text, at) and self.has_forms(piece, at):
                at += len(piece.text)
            else:
                return None
        for piece, edge, side in ((phrase[0], start, 0), (phrase[-1], at, -1)):
            sign = (
                isinstance(piece, Text) and piece.text[side] not in NUMERAL_CHARACTERS | SEPARATORS
            )
            if self.cuts(edge) and not sign and not getattr(piece, "quoted", False):
                return None
        return start, at, values

    def hits(self, term):
        first, *rest = (
            list(filter(None, (self.match(phrase, start) for start in range(len(self.text)))))
            for phrase in term.phrases
            if phrase
        )
        for start, end, values in first:
            for candidates in rest:
                nearest = next((hit for hit in candidates if hit[0] >= end), None)
                if nearest is None or self.sentence(nearest[0]) != self.sentence(end):
                    break
                end, values = nearest[1], values + nearest[2]
            else:
                yield start, end, values


def holds(pattern, fields):
    if isinstance(pattern, Term):
        return any(any(field.hits(pattern)) for field in fields)
    if pattern.operator == "NEAR":
        return bool(wanted_hits(pattern, fields))
    results = [holds(operand, fields) for operand in pattern.operands]
    return {"AND": all(results), "OR": any(results), "NOT": not results[0]}[pattern.operator]


def wanted_hits(pattern, fields):
    """(field, start, end, values) of each hit, whether or not the article qualifies."""
    if isinstance(pattern, Term):
        return [(field, *hit) for field in fields for hit in field.hits(pattern)]
    if pattern.operator != "NEAR":
        wanted = filter(wanted_terms, pattern.operands)
        return [hit for operand in wanted for hit in wanted_hits(operand, fields)]

    def sentence(hit):
        return hit[0].name, hit[0].sentence(hit[1])

    found = [wanted_hits(each, fields) if holds(each, fields) else [] for each in pattern.operands]
    shared = set.intersection(*(set(map(sentence, hits)) for hits in found))
    return [hit for hits in found for hit in hits if sentence(hit) in shared]


class Reference:
    def __init__(self, articles):
        by_id = sorted(articles, key=lambda article: article.id)
        self.articles = [
            (article, [Field("title", article.title), Field("body", article.body)])
            for article in sorted(by_id, key=lambda article: article.date or "", reverse=True)
        ]

    def search(self, query):
        """(article, field, offset, match, values) of each hit, in result order."""
        options, rows = query.options, []
        for article, fields in self.articles:
            fields = [field for field in fields if options.field in (None, field.name)]
            in_period = (options.since or "0") <= (article.date or "") <= (options.until or "9")
            if (options.since or options.until) and not in_period:
                continue
            if article.source not in (options.sources or [article.source]):
                continue
            if any(
                (name, article.fields.get(name)) not in options.where for name, _ in options.where
            ):
                continue
            if not holds(query.pattern, fields):
                continue
            hits = wanted_hits(query.pattern, fields)
            for field in fields:
                found = {}
                for own_field, start, end, values in hits:
                    if own_field is field:
                        found[start, end] = max(found.get((start, end), []), values, key=len)
                for span, values in sorted(found.items()):
                    start, end = field.folded.origin_span(*span)
                    rows.append((article.id, field.name, start, field.original[start:end], values))
        return rows
