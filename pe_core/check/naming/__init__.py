"""Name what was measured: a convention, or a mistake."""
