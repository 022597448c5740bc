"""The one reader for the tables that users bring."""
