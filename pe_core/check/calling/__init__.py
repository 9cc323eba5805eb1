"""Call the author's own function, and keep what it returns."""
