"""Compare a table with a reference: another table, or a model's config."""
