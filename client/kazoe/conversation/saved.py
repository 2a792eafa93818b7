"""Queries that are saved under a name. They are kept as typed, so 先月 stays relative."""

import json
from pathlib import Path

from platformdirs import user_config_path

from kazoe.conversation.requests import understood
from kazoe.export.replace import replacing
from kazoe_query.errors import KazoeError, QueryError
from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed, tokenize, unquote
from kazoe_query.parser import parse


def saved_queries() -> dict[str, str]:
    """Read anew each time, since another REPL may have changed them."""
    path = _saved_file()
    try:
        saved = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError as error:
        message = _("The saved queries in {path} are not JSON: {reason}.")
        raise KazoeError(message.format(path=path, reason=error)) from error
    if not isinstance(saved, dict) or not all(isinstance(each, str) for each in saved.values()):
        message = _("{path} must hold one JSON object of names and queries.")
        raise KazoeError(message.format(path=path))
    return saved


def query_to_run(argument: str) -> str:
    """For `run NAME [OPTIONS]`."""
    name, options = _name_and_rest(argument)
    query = _saved_query(name)
    if any(token.kind != "option" for token in tokenize(options)):
        raise QueryError(_("Only options may follow the name, as in: run NAME since:2006"))
    return _query_of(options, query) if options else query


def save(argument: str, last_query: str | None) -> str:
    """For `save NAME [QUERY]`. Returns what to tell the user."""
    name, text = _name_and_rest(argument)
    is_refinement = all(token.kind == "option" for token in tokenize(text))
    query = _query_of(text, last_query if is_refinement else None) if text else last_query
    if query is None:
        raise KazoeError(_("Run a query first."))
    queries = saved_queries()
    _write(queries | {name: query})
    if queries.get(name, query) == query:
        message = _("Saved. `run {name}` runs: {query}")
    else:
        message = _("Saved in place of `{old}`. `run {name}` runs: {query}")
    return message.format(name=quote_if_needed(name), query=query, old=queries.get(name))


def forget(argument: str) -> str:
    name = unquote(argument)
    query, queries = _saved_query(name), saved_queries()
    del queries[name]
    _write(queries)
    return _("Forgot {name}, which was: {query}").format(name=name, query=query)


def _query_of(text: str, last_query: str | None) -> str:
    """An error has no place, since `text` is only a part of the typed line."""
    try:
        action, query, _guess = understood(text, last_query)
    except QueryError as error:
        raise QueryError(error.message, code=error.code) from None
    if action != "query":
        raise QueryError(_("Only a query can be saved."))
    return parse(query).text


def _saved_query(name: str) -> str:
    saved = saved_queries()
    if name not in saved:
        raise QueryError(_("No query is saved as {name}. `saved` lists them.").format(name=name))
    return saved[name]


def _name_and_rest(argument: str) -> tuple[str, str]:
    start, end = next((token.span for token in tokenize(argument)), (0, len(argument)))
    return unquote(argument[start:end]), argument[end:].strip()


def _write(saved: dict[str, str]) -> None:
    path = _saved_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, mode=0o600) as file:
        file.write(json.dumps(saved, ensure_ascii=False, indent=2).encode() + b"\n")


def _saved_file() -> Path:
    return user_config_path("kazoe") / "queries.json"
