"""Recommends a catalog's items from viewing times."""
