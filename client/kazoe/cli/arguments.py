"""argparse's own messages, in the user's language."""

import argparse

from kazoe_query.language import _, translatable

MESSAGES = (
    translatable("usage: "),
    translatable("positional arguments"),
    translatable("options"),
    translatable("show this help message and exit"),
    translatable("%(prog)s: error: %(message)s\n"),
    translatable("argument %(argument_name)s: %(message)s"),
    translatable("unrecognized arguments: %s"),
    translatable("not allowed with argument %s"),
    translatable("ignored explicit argument %r"),
    translatable("the following arguments are required: %s"),
    translatable("one of the arguments %s is required"),
    translatable("expected one argument"),
    translatable("expected at least one argument"),
    translatable("ambiguous option: %(option)s could match %(matches)s"),
    translatable("invalid %(type)s value: %(value)r"),
    translatable("invalid choice: %(value)r (choose from %(choices)s)"),
)
"""Those that a user of kazoe can meet. They stand here so that the catalogue has them."""


def translate_argparse() -> None:
    """argparse looks in gettext's global catalogue, which knows nothing of `KAZOE_LANG`."""
    vars(argparse)["_"] = _
