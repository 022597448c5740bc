"""What a study can ask people to do."""
