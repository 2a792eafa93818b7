"""The server that a client starts. Its arguments are the corpus and its lock's descriptor."""

import os
import sys
import traceback
from pathlib import Path

from kazoe.cli.manage.serve import serve_at_post
from kazoe.server_lock import ServerLock
from kazoe_query.errors import KazoeError
from kazoe_server.service.settings import Settings

IDLE_SECONDS = 1800


def main(folder: Path, lock: int) -> None:
    if os.fork():  # the client waits for this process, and is left with no child
        os._exit(0)
    os.set_inheritable(lock, False)
    server_lock = ServerLock.of(folder)
    os.chdir("/")  # keep no drive busy
    try:
        idle_exit = float(os.environ.get("KAZOE_IDLE_SECONDS", IDLE_SECONDS))
        serve_at_post(
            Settings(folder, [], idle_exit=idle_exit), server_lock, lock, lambda bound: None
        )
    except KazoeError as error:
        print(error, file=sys.stderr)
    except Exception:
        traceback.print_exc()
    finally:  # only now, since a waiting client reads the log as soon as the server_lock is free
        server_lock.release(lock)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
