"""Decks and live rooms on screen: /Teach's editor, the projector and /Join. No Streamlit."""
