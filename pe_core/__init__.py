"""How transformers know word order. The maths modules need NumPy alone."""

import sys

__version__ = "0.3.0"

# This file and the pages still parse on Python 3.12, so that an older Python gets this far.
if sys.version_info < (3, 15):
    _found = sys.version.split()[0]
    _problem = f"Positional Encoding Explorer needs Python 3.15, and this is {_found}."
    if _streamlit := sys.modules.get("streamlit"):  # Community Cloud would hide an exception
        print(_problem, file=sys.stderr)
        _streamlit.error(f"{_problem} On Community Cloud, choose 3.15 under Advanced settings.")
        _streamlit.stop()
    raise SystemExit(_problem)
