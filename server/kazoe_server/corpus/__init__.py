"""The article, the store, a reader per file format, and the demo."""
