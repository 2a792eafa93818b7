"""A number of people that a line describes, under the name that articles give it."""

import re

from kazoe_query.scripts import KANJI

_IRREGULAR = {"死": "亡くな[っり]|死[んに]|死亡し|命を落とし", "負傷": "(?:けが|ケガ|怪我)を?し"}
_DID = (
    "(?:"
    + "".join(f"(?P<{name}>{verbs})|" for name, verbs in _IRREGULAR.items())
    + f"(?P<deed>[{KANJI}]{{2}})(?:し|され))(?:まし)?[ただ]"
)
_CAUSE = "(?P<cause>(?:によって|により|では|で|に|を)、?)?"
_DESCRIBED = re.compile(f"{_CAUSE}(?<![{KANJI}]){_DID}(?:人|方)(?:の?人?数|(?=は何人|は[?？]?$))")
_ASKED = re.compile(f"{_CAUSE}何人(?:くらい|ぐらい)?が?{_DID}(?=(?:の|ん)?(?:です)?か?[?？。]?$)")
_IS_VERBATIM = re.compile('["「『]')


def with_named_headcounts(typed: str) -> str:
    """事故で亡くなった人の数 is 事故の死者数, and 何人が避難した asks for 避難者数."""
    if _IS_VERBATIM.search(typed):
        return typed
    return _ASKED.sub(_name, _DESCRIBED.sub(_name, typed))


def _name(match: re.Match[str]) -> str:
    deed = match["deed"] or next(name for name in _IRREGULAR if match[name])
    name = f"{'の' if match['cause'] else ''}{deed}者数"
    is_last = match.re is _ASKED or match.end() == len(match.string)
    return f"{name}は何人" if is_last else name  # or it would be a phrase to search for
