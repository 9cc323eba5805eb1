"""Marking, the glossary, decks, rooms and homework. No Streamlit."""
