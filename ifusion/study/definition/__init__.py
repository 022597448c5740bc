"""The study file: its schema, loading, checking, editing and packing."""
