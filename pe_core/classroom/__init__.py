"""Decks and live rooms. Their rules are here, and need no screen; `screens/` draws them."""
