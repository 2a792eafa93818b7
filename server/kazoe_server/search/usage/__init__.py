"""Usage examples: the usual phrases around a pattern."""
