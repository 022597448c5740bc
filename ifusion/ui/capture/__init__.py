"""Measures what the person does in the browser."""
