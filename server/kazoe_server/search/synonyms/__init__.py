"""Synonyms on demand: terms that stand in the same contexts."""
