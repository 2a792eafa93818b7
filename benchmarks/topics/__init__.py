"""Scores topics on labelled stories beside baselines, and fits the weights of linking."""
