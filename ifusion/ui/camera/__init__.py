"""The camera check."""
