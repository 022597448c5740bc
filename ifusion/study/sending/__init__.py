"""Uploading a results file to the place that the study names. Nothing here runs until someone asks for it."""
