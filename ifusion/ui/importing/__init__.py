"""Importing from another browser: its screens, and the offer at the first start."""
