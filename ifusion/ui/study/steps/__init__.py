"""The widget of each type of step."""
