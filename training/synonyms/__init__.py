"""Fits the ranker of `synonyms` to a synonym dictionary."""
