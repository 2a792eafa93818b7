"""Articles into clusters, and clusters into topics."""
