"""Articles to a committed corpus."""
