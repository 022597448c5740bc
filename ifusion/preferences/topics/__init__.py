"""Groups pages by what they are about."""
