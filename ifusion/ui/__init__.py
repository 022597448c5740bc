"""Windows and screens. Only this package imports Qt."""
