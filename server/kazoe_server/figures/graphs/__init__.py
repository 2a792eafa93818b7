"""A name to the points and lines of its graph, at query time."""
