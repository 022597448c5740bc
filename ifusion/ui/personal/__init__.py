"""Personal browsing."""
