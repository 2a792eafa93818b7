"""What the REPL keeps between sessions: the history, and queries saved under a name."""

import json
from pathlib import Path

from platformdirs import user_config_path, user_state_path

from kazoe.export.replace import replacing
from kazoe_query.errors import KazoeError


def history_file() -> Path:
    """What somebody looks for in the news is their own business, so only they may read it."""
    path = user_state_path("kazoe", ensure_exists=True) / "history"
    path.touch(mode=0o600)
    return path


def saved_queries() -> dict[str, str]:
    """Read anew each time, since another REPL may have changed them."""
    path = _saved_file()
    try:
        saved = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise KazoeError(f"The saved queries in {path} are not JSON: {error}.") from error
    if not isinstance(saved, dict) or not all(isinstance(each, str) for each in saved.values()):
        raise KazoeError(f"{path} must hold one JSON object of names and queries.")
    return saved


def saved_query(name: str) -> str:
    saved = saved_queries()
    if name not in saved:
        raise KazoeError(f"No query is saved as {name}. `saved` lists them.")
    return saved[name]


def write_saved_queries(saved: dict[str, str]) -> None:
    path = _saved_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, mode=0o600) as file:
        file.write(json.dumps(saved, ensure_ascii=False, indent=2).encode() + b"\n")


def _saved_file() -> Path:
    return user_config_path("kazoe") / "queries.json"
