"""The Number Suffix Array: matching, number ranges, usage examples and synonyms."""
