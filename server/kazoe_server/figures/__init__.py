"""Statistic names, values, times and series."""
