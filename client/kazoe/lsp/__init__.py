"""The language server. Only `server`, `features` and `documents` know LSP."""
