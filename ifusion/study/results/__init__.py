"""Bundles, and merging them into a data set."""
