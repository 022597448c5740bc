"""The browser, on Qt WebEngine."""
