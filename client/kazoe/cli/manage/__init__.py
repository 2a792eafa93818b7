"""The subcommands that work on a corpus folder itself. Only they may import the server."""
