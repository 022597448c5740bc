"""The checks of `ifusion doctor`, which include starting Qt."""
