"""The Number Suffix Array: building its segments, and finding the hits of a pattern."""
