"""Periods, Japan's calendar, and the one grammar for a period that is written out."""
