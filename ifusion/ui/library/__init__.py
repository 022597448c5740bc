"""History, bookmarks and downloads."""
