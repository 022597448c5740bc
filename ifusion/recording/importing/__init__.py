"""Bringing in the history and bookmarks of other browsers."""
