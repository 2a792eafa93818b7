"""The server that a client starts. It is given the corpus, its lock's descriptor and a language."""

import os
import sys
import traceback
from pathlib import Path

from kazoe.cli.manage.serve import serve_with_lock
from kazoe.server_lock import ServerLock
from kazoe_query.errors import KazoeError
from kazoe_query.language import speaking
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
        serve_with_lock(
            Settings(folder, [], idle_exit=idle_exit), server_lock, lock, lambda bound: None
        )
    except KazoeError as error:
        print(error, file=sys.stderr)
    except Exception:
        traceback.print_exc()
    finally:  # only now, since a waiting client reads the log as soon as the lock is free
        server_lock.release(lock)


if __name__ == "__main__":
    with speaking(sys.argv[3]):
        main(Path(sys.argv[1]), int(sys.argv[2]))
