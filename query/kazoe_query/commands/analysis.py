"""The commands that sum up many articles."""

from kazoe_query.commands.entry import Command

COMMANDS: dict[str, Command] = {}
