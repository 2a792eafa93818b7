"""Run the server of a corpus in the foreground."""

import argparse
import logging
import math
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from kazoe.keys import Keyring, public_key, read_secret
from kazoe.launch import STARTING
from kazoe.location import corpus_to_read, has_been_indexed, is_demo, require_corpus
from kazoe.server_lock import POLL_SECONDS, ServerLock
from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.messages import TIME_LIMIT_SECONDS
from kazoe_server.indexing.parts import needs_upgrade
from kazoe_server.service import endpoints
from kazoe_server.service.access import Access
from kazoe_server.service.server import serve
from kazoe_server.service.settings import Settings
from kazoe_server.store.database import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bind",
        action="append",
        default=[],
        metavar="ENDPOINT",
        help=_("also listen on tcp://HOST:PORT or ipc://PATH; may be repeated"),
    )
    parser.add_argument(
        "--read-only",
        action="store_true",
        help=_("take no corrections and listen on --bind alone, beside any other servers"),
    )
    parser.add_argument(
        "--time-limit",
        type=_seconds,
        default=TIME_LIMIT_SECONDS,
        metavar="SECONDS",
        help=_("the longest that one page of a query may take (default: %(default)s)"),
    )


def run(arguments: argparse.Namespace) -> int:
    folder = corpus_to_read(arguments.corpus).resolve()
    require_corpus(folder)
    access = _access(folder)
    wanted = [endpoints.checked(endpoint, access is not None) for endpoint in arguments.bind]
    settings = Settings(folder, wanted, access, arguments.time_limit, None, arguments.read_only)

    def report(bound: list[str]) -> None:
        print(_("Serving {folder}. Ctrl-C stops it.").format(folder=folder))
        for endpoint in bound:
            print(f"  {_for_clients(endpoint, access)}")
        sys.stdout.flush()

    if not arguments.read_only:
        server_lock = ServerLock.of(folder)
        lock = _take_over(server_lock, folder)
        try:
            serve_with_lock(settings, server_lock, lock, report)
        finally:
            server_lock.release(lock)
    elif wanted:
        with _prepared(folder, lambda activity: None) as prepared:
            serve(settings._replace(folder=prepared), report)
    else:
        raise KazoeError(_("--read-only needs --bind, to say where clients find this server."))
    return 0


def serve_with_lock(
    settings: Settings, server_lock: ServerLock, lock: int, on_ready: Callable[[list[str]], None]
) -> None:
    """Serve as the corpus's one server, which local clients find whatever else it listens on."""
    on_demand = settings.idle_exit is not None

    def ready(bound: list[str]) -> None:
        server_lock.announce(on_demand, None)
        on_ready(bound)

    server_lock.announce(on_demand, _(STARTING))
    with _prepared(settings.folder, partial(server_lock.announce, on_demand)) as folder:
        server_lock.announce(on_demand, _("Loading the indexes"))
        settings = settings._replace(
            folder=folder,
            endpoints=[server_lock.endpoint, *settings.endpoints],
            on_review=lambda: server_lock.renew(lock),
            read_only=folder != settings.folder,  # a correction would be lost with the copy
        )
        serve(settings, ready)


@contextmanager
def _prepared(folder: Path, tell: Callable[[str], None]) -> Iterator[Path]:
    """The folder to serve. It builds the demo on first use, and upgrades an earlier corpus."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    signal.signal(signal.SIGTERM, lambda *_signal: sys.exit(0))
    store = Store(folder)
    # The imports are late, so that a server with neither job starts to listen sooner.
    if is_demo(folder) and not has_been_indexed(folder):
        from kazoe_server.indexing.demo import build_demo

        build_demo(folder, _reporter(_("Indexing the demo corpus, once"), tell))
    if needs_upgrade(store):
        from kazoe_server.indexing.build import upgraded

        with upgraded(folder, _reporter(_("Upgrading the corpus, once"), tell)) as served:
            yield served
    else:
        yield folder


def _reporter(activity: str, tell: Callable[[str], None]) -> Callable[[str, int, int], None]:
    tell(activity)
    if sys.stderr.isatty():
        print(f"{activity}.", file=sys.stderr)
    return lambda label, done, total: tell(f"{activity}: {label} {done / max(total, 1):.0%}")


def _take_over(server_lock: ServerLock, folder: Path) -> int:
    """A server that a client started gives way to one that is run by hand."""
    while (lock := server_lock.claim()) is None:
        record = server_lock.record()
        if record is None:
            time.sleep(POLL_SECONDS)
        elif record.on_demand:
            server_lock.stop(record.pid)
        else:
            message = _(
                "Process {pid} serves {folder} already. Stop it with: kazoe stop --corpus {folder}"
            )
            raise KazoeError(message.format(pid=record.pid, folder=folder))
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
        return _("{endpoint} (no keys: open to every user of this machine)").format(
            endpoint=endpoint
        )
    return endpoint.replace("://", f"://{public_key(access.secret_key).hex()}@")


def _seconds(text: str) -> float:
    try:
        if 0 < (seconds := float(text)) < math.inf:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(_("give a positive number of seconds"))
