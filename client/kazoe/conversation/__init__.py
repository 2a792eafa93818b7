"""What the REPL, `kazoe query` and editors share: a typed line, and what an answer says."""
