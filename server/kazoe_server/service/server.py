"""Starts a server: its sockets, its workers and its loop, in the order that answers soonest."""

import os
import resource
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

import zmq

from kazoe_server.service import endpoints
from kazoe_server.service.caretaker import Caretaker
from kazoe_server.service.listener import Listener
from kazoe_server.service.processes import ForkServer
from kazoe_server.service.settings import Settings

_OPEN_FILES = 8192


def serve(settings: Settings, on_ready: Callable[[list[str]], None]) -> None:
    """Run until asked to stop. `on_ready` is given the endpoints as they were bound."""
    wanted = [endpoints.checked(each, settings.access is not None) for each in settings.endpoints]
    os.umask(0o077)  # a socket file takes its permissions from it
    _allow_many_connections()
    with ExitStack() as stack:
        for endpoint in wanted:
            stack.callback(endpoints.clear, endpoint)
        context = zmq.Context()
        stack.callback(context.term)
        listeners = []
        for private in (True, False):
            if own := [each for each in wanted if each.startswith("ipc://") == private]:
                listener = Listener(context, private, None if private else settings.access)
                listeners.append(stack.enter_context(closing(listener)))
                for endpoint in own:
                    listener.bind(endpoint)
        caretaker = stack.enter_context(closing(Caretaker(settings.folder)))
        fork_server = stack.enter_context(closing(ForkServer(settings.folder)))

        # Imported only now, since it takes a second or, the first time, several. Meanwhile the
        # fork server loads too, and ZeroMQ's own thread accepts clients and answers heartbeats.
        from kazoe_server.service.loop import Loop

        caretaker.wait_until_verified()
        loop = stack.enter_context(closing(Loop(settings, listeners, fork_server, caretaker)))
        on_ready([endpoint for listener in listeners for endpoint in listener.endpoints])
        loop.run()


def _allow_many_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
