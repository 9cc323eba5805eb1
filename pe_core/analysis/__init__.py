"""Measurements of any table of positions."""
