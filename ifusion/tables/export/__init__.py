"""Writes tables and data sets."""
