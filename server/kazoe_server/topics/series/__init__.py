"""Topics against a series of figures."""
