"""Labelled stories, and the commands that fit and score the linking of topics."""
