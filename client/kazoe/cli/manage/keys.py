"""Manage the keys with which a team shares a server over TCP."""

import argparse

from kazoe.keys import Keyring, ensure_secret, own_key_file, parse_key, public_key, read_secret
from kazoe.location import corpus_to_read, require_corpus
from kazoe_query.errors import KazoeError
from kazoe_query.language import _, translatable

_ACTIONS = {
    "show": ((), translatable("print your public key, making a key pair if you have none")),
    "allow": (("NAME", "KEY"), translatable("let a client's public key in")),
    "revoke": (("NAME",), translatable("shut a client out, also if it is connected")),
    "list": ((), translatable("print the server's public key and the allowed ones")),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    summaries = (
        f"{_usage(action)}: {_(summary)}" for action, (_names, summary) in _ACTIONS.items()
    )
    parser.add_argument("action", choices=_ACTIONS, help="; ".join(summaries))
    parser.add_argument("name", nargs="?", metavar="NAME", help=_("whose key it is"))
    parser.add_argument(
        "public_key", nargs="?", metavar="KEY", help=_("from their `kazoe keys show`")
    )
    parser.set_defaults(usage_error=parser.error)


def run(arguments: argparse.Namespace) -> int:
    action, name = arguments.action, arguments.name
    if len(list(filter(None, (name, arguments.public_key)))) != len(_ACTIONS[action][0]):
        arguments.usage_error(_("expected: kazoe keys {usage}").format(usage=_usage(action)))
    if action == "show":
        print(public_key(ensure_secret(own_key_file())).hex())
        return 0
    folder = corpus_to_read(arguments.corpus)
    require_corpus(folder)
    keyring = Keyring(folder)
    if action == "allow":
        _allow(keyring, name, parse_key(arguments.public_key))
    elif action == "revoke":
        if not keyring.revoke(name):
            raise KazoeError(
                _("No key of {name} is allowed. See: kazoe keys list").format(name=name)
            )
        print(_("Revoked {name}.").format(name=name))
    else:
        _list(keyring)
    return 0


def _allow(keyring: Keyring, name: str, key: bytes) -> None:
    first = not keyring.server_key_file.exists()
    keyring.allow(name, key)
    message = _("Allowed {name}, who connects with: --connect tcp://{key}@HOST:PORT")
    print(message.format(name=name, key=_server_key(keyring)))
    if first:
        print(_("A server that is already running asks for keys once it is restarted."))


def _list(keyring: Keyring) -> None:
    if not keyring.server_key_file.exists():
        print(_("This corpus has no keys. Add one with: kazoe keys allow NAME KEY"))
        return
    print(_("{key}  (the server)").format(key=_server_key(keyring)))
    for key, name in keyring.names().items():
        print(f"{key}  {name}")


def _server_key(keyring: Keyring) -> str:
    return public_key(read_secret(keyring.server_key_file)).hex()


def _usage(action: str) -> str:
    return " ".join((action, *_ACTIONS[action][0]))
