"""Measure a table: its rounding, its frequencies and its positions."""
