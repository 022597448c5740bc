"""The "My preferences" screen."""
