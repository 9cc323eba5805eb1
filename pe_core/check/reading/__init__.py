"""A file, a paste or any library's array, as a plain array of numbers."""
