"""What a mistyped word was meant to be."""

from collections.abc import Iterable

from kazoe_query.lexer import Token


def corrected(query: str, token: Token, choices: Iterable[str]) -> str | None:
    """The query with `token` replaced by the closest choice, if one is close."""
    from difflib import get_close_matches  # only failing queries pay for the import

    closest = get_close_matches(token.text, list(choices), n=1, cutoff=0.7)
    return query[: token.span[0]] + closest[0] + query[token.span[1] :] if closest else None
