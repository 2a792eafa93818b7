"""The corpus on disk: articles, snapshots, updates and migrations."""
