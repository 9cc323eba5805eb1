"""The pictures that one lesson alone draws. Each module is named after its page."""
