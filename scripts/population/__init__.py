"""Right position code of many kinds, and each with one slip. None of it uses pe_core."""
