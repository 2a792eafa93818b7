"""CURVE keys. They are written in hexadecimal, which unlike Z85 needs no quoting anywhere."""

import os
import re
from pathlib import Path

import zmq
from zmq.utils import z85

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.layout import DATA_FOLDER

_KEY = re.compile("[0-9a-fA-F]{64}")


def parse_key(text: str) -> bytes:
    if not _KEY.fullmatch(text):
        raise KazoeError(_("A key is 64 hexadecimal digits, as `kazoe keys show` prints it."))
    return bytes.fromhex(text)


def public_key(secret: bytes) -> bytes:
    return bytes(z85.decode(zmq.curve_public(z85.encode(secret))))


def own_key_file() -> Path:
    from platformdirs import user_config_path

    return Path(os.environ.get("KAZOE_KEY") or user_config_path("kazoe") / "client.key")


def read_secret(path: Path) -> bytes:
    try:
        return parse_key(path.read_text("utf-8", "replace").strip())
    except OSError as error:
        message = _("Cannot read the key in {file}: {cause}. Make your key with: kazoe keys show")
        raise KazoeError(message.format(file=path, cause=error.strerror)) from error
    except KazoeError:
        raise KazoeError(_("{file} does not hold a kazoe key.").format(file=path)) from None


def ensure_secret(path: Path) -> bytes:
    """The key in the file, which is made if there is none."""
    if not path.exists():
        _write_privately(path, z85.decode(zmq.curve_keypair()[1]).hex() + "\n")
    return read_secret(path)


class Keyring:
    """A corpus's server key, and a file for each client key that is allowed in."""

    def __init__(self, corpus: Path) -> None:
        self.server_key_file = corpus / DATA_FOLDER / "keys" / "server.key"
        self._allowed = self.server_key_file.with_name("allowed")

    def allowed(self) -> set[str]:
        try:
            return {path.name for path in self._allowed.iterdir()}
        except OSError:
            return set()

    def names(self) -> dict[str, str]:
        """Whose each allowed key is."""
        return {key: (self._allowed / key).read_text("utf-8") for key in sorted(self.allowed())}

    def allow(self, name: str, key: bytes) -> None:
        ensure_secret(self.server_key_file)
        _write_privately(self._allowed / key.hex(), name)

    def revoke(self, name_or_key: str) -> int:
        """Returns how many keys it was."""
        keys = [key for key, name in self.names().items() if name_or_key in (key, name)]
        for key in keys:
            (self._allowed / key).unlink()
        return len(keys)


def _write_privately(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_text(text, "utf-8")
