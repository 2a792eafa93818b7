"""Syntax tree to rows."""
