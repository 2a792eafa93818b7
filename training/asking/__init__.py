"""Fits the classifiers of `ask` to model-written questions, and scores the reader."""
