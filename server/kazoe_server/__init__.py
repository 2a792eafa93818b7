"""The kazoe server and indexer. Imports run down the list in docs/architecture.md."""
