"""The default model, which commands call `personal`."""
