"""Run the server of a corpus in the foreground."""

import argparse
import logging
import math
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

from kazoe.keys import Keyring, public_key, read_secret
from kazoe.launch import STARTING
from kazoe.location import corpus_to_read, is_demo, require_corpus
from kazoe.server_lock import POLL_SECONDS, ServerLock
from kazoe_query.errors import KazoeError
from kazoe_query.messages import TIME_LIMIT_SECONDS
from kazoe_server.service import endpoints
from kazoe_server.service.gate import Access
from kazoe_server.service.server import serve
from kazoe_server.service.settings import Settings
from kazoe_server.store.database import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bind",
        action="append",
        default=[],
        metavar="ENDPOINT",
        help="also listen on tcp://HOST:PORT or ipc://PATH; may be repeated",
    )
    parser.add_argument(
        "--read-only",
        action="store_true",
        help="take no corrections and listen on --bind alone, beside any other servers",
    )
    parser.add_argument(
        "--time-limit",
        type=_seconds,
        default=TIME_LIMIT_SECONDS,
        metavar="SECONDS",
        help="the longest that one page of a query may take (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    folder = corpus_to_read(arguments.corpus).resolve()
    require_corpus(folder)
    access = _access(folder)
    wanted = [endpoints.checked(endpoint, access is not None) for endpoint in arguments.bind]
    settings = Settings(folder, wanted, access, arguments.time_limit, None, arguments.read_only)

    def report(bound: list[str]) -> None:
        print(f"Serving {folder}. Ctrl-C stops it.")
        for endpoint in bound:
            print(f"  {_for_clients(endpoint, access)}")
        sys.stdout.flush()

    if not arguments.read_only:
        server_lock = ServerLock.of(folder)
        lock = _take_over(server_lock, folder)
        try:
            serve_at_post(settings, server_lock, lock, report)
        finally:
            server_lock.release(lock)
    elif wanted:
        _prepare(folder, lambda activity: None)
        serve(settings, report)
    else:
        raise KazoeError("--read-only needs --bind, to say where clients find this server.")
    return 0


def serve_at_post(
    settings: Settings, server_lock: ServerLock, lock: int, on_ready: Callable[[list[str]], None]
) -> None:
    """Serve as the corpus's one server, which local clients find whatever else it listens on."""
    on_demand = settings.idle_exit is not None

    def ready(bound: list[str]) -> None:
        server_lock.announce(on_demand, None)
        on_ready(bound)

    server_lock.announce(on_demand, STARTING)
    _prepare(settings.folder, lambda activity: server_lock.announce(on_demand, activity))
    server_lock.announce(on_demand, "Loading the indexes")
    wanted = [server_lock.endpoint, *settings.endpoints]
    serve(settings._replace(endpoints=wanted, on_review=lambda: server_lock.renew(lock)), ready)


def _prepare(folder: Path, tell: Callable[[str], None]) -> None:
    """Build the demo on first use, and refuse a corpus that cannot be opened."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    store = Store(folder)
    if is_demo(folder) and not (store.database.exists() and store.head()[1]):
        activity = "Indexing the demo corpus, once"
        tell(activity)
        if sys.stderr.isatty():
            print(f"{activity}.", file=sys.stderr)
        from kazoe_server.indexing.demo import build_demo

        build_demo(folder, lambda label, done, total: tell(f"{activity}: {label}"))
    store.head()
    from kazoe_server.indexing.build import upgrade

    upgrade(folder, lambda label, done, total: tell(f"Upgrading the corpus: {label}"))


def _take_over(server_lock: ServerLock, folder: Path) -> int:
    """A server that a client started gives way to one that is run by hand."""
    while (lock := server_lock.claim()) is None:
        record = server_lock.record()
        if record is None:
            time.sleep(POLL_SECONDS)
        elif record.on_demand:
            server_lock.stop(record.pid)
        else:
            raise KazoeError(
                f"Process {record.pid} serves {folder} already. "
                f"Stop it with: kazoe stop --corpus {folder}"
            )
    return lock


def _access(folder: Path) -> Access | None:
    """Once a corpus has had keys it keeps asking for one, even after the last is revoked."""
    keyring = Keyring(folder)
    if not keyring.server_key_file.exists():
        return None
    return Access(read_secret(keyring.server_key_file), keyring.allowed)


def _for_clients(endpoint: str, access: Access | None) -> str:
    if not endpoint.startswith("tcp://"):
        return endpoint
    if access is None:
        return f"{endpoint} (no keys: open to every user of this machine)"
    return endpoint.replace("://", f"://{public_key(access.secret_key).hex()}@")


def _seconds(text: str) -> float:
    try:
        if 0 < (seconds := float(text)) < math.inf:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("give a positive number of seconds")
