"""Tokens to a pattern's tree, by recursive descent: OR, then AND, then NOT, then NEAR."""

from typing import Literal

from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.lexer import Token
from kazoe_query.syntax import Group, Pattern, Term, wanted_terms
from kazoe_query.terms import read_term

MAX_DEPTH = 32
MAX_TERMS = 500
MAX_GAPS = 100


def read_pattern(tokens: list[Token], query: str) -> Pattern:
    words = [token for token in tokens if token.kind == "word"]
    if len(words) > MAX_TERMS:
        message = _("A pattern may hold at most {most} terms.").format(most=MAX_TERMS)
        raise QueryError(message, words[MAX_TERMS].span, code="limit")
    pattern = _Parser(tokens, query).alternatives(depth=0)
    if not _needs_a_hit(pattern):
        negation = next(token for token in tokens if token[:2] == ("operator", "not"))
        message = _("NOT only narrows a search. Put a wanted term beside it, as in: 景気 NOT 回復.")
        raise QueryError(message, negation.span)
    return pattern


def _needs_a_hit(pattern: Pattern) -> bool:
    """Whether every article that qualifies has a hit of a wanted term."""
    if isinstance(pattern, Term):
        return True
    if pattern.operator == "NOT":
        return False
    return (all if pattern.operator == "OR" else any)(map(_needs_a_hit, pattern.operands))


def _joined(operator: Literal["AND", "OR", "NEAR"], operands: list[Pattern]) -> Pattern:
    return operands[0] if len(operands) == 1 else Group(operator, tuple(operands))


class _Parser:
    def __init__(self, tokens: list[Token], query: str) -> None:
        self.tokens, self.query, self.at = tokens, query, 0
        self.gaps = 0

    def alternatives(self, depth: int) -> Pattern:
        operands = [self.conjunction(depth)]
        while self.take("operator", "or"):
            operands.append(self.conjunction(depth))
        return _joined("OR", operands)

    def conjunction(self, depth: int) -> Pattern:
        operands = [self.negation(depth)]
        while (token := self.peek()) and token[:2] not in (("operator", "or"), ("close", ")")):
            self.take("operator", "and")
            operands.append(self.negation(depth))
        return _joined("AND", operands)

    def negation(self, depth: int) -> Pattern:
        if self.take("operator", "not"):
            return Group("NOT", (self.nearness(depth),))
        return self.nearness(depth)

    def nearness(self, depth: int) -> Pattern:
        operands = [self.operand(depth)]
        while self.take("operator", "near"):
            near = self.tokens[self.at - 1]
            operands.append(self.operand(depth))
            if not all(map(wanted_terms, operands[-2:])):
                message = _("NEAR needs a wanted term on each side. NOT leaves out whole articles.")
                raise QueryError(message, near.span)
        return _joined("NEAR", operands)

    def operand(self, depth: int) -> Pattern:
        token = self.peek()
        if token is None or token.kind not in ("word", "open"):
            if token:
                message = _(
                    'A term is missing before {word}. To search for it, quote it: "{word}".'
                )
            else:
                message = _('A term is missing after {word}. To search for it, quote it: "{word}".')
            culprit = token or self.tokens[-1]
            raise QueryError(message.format(word=culprit.text.upper()), culprit.span)
        self.at += 1
        if token.kind == "word":
            return self.term(token)
        if depth == MAX_DEPTH:
            message = _("Parentheses may be nested at most {most} deep.").format(most=MAX_DEPTH)
            raise QueryError(message, token.span, code="limit")
        inner = self.alternatives(depth + 1)
        if not self.take("close", ")"):
            end = self.tokens[-1].span[1]
            fix = f"{self.query[:end]}){self.query[end:]}"
            raise QueryError(_("This parenthesis is never closed."), token.span, fix)
        self.refuse_joined_word()
        return inner

    def term(self, token: Token) -> Term:
        term = read_term(token, self.query)
        self.gaps += len(term.phrases) - 1
        if self.gaps > MAX_GAPS:
            message = _("A pattern may hold at most {most} gaps.").format(most=MAX_GAPS)
            raise QueryError(message, token.span, code="limit")
        return term

    def refuse_joined_word(self) -> None:
        """`(逮捕 OR 起訴)された` would count every された in those articles."""
        end, word = self.tokens[self.at - 1].span[1], self.peek()
        if word and word.kind == "word" and word.span[0] == end:
            message = _(
                "A group cannot be part of a word. Write each alternative in full, "
                "or put a space here to mean AND."
            )
            raise QueryError(message, word.span)

    def peek(self) -> Token | None:
        return self.tokens[self.at] if self.at < len(self.tokens) else None

    def take(self, kind: str, text: str) -> bool:
        token = self.peek()
        taken = token is not None and token[:2] == (kind, text)
        self.at += taken
        return taken
