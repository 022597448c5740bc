"""Designing a study, taking part in it, and merging and reporting its results."""
