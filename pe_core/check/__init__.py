"""Say what a table of positional encodings is, or what a piece of code does about position.

steps.py       the way from a table to its verdict; start here
reading/       a file or any library's array -> numbers, and what was meant
calling/       the author's function, position ids or model -> what it does
measuring/     rounding, frequencies and positions
naming/        the code that gives those numbers, checked cell by cell
comparing/     how it differs from a reference
diagnosis.py   the report; command.py is `pe-explorer check`
examples.py    right and wrong implementations to try it on
"""

from pe_core.check.calling.decoders import decoder
from pe_core.check.calling.functions import function
from pe_core.check.calling.position_ids import positions
from pe_core.check.calling.rotations import rotation
from pe_core.check.diagnosis import Diagnosis
from pe_core.check.reading.files import read
from pe_core.check.steps import diagnose

__all__ = ["Diagnosis", "decoder", "diagnose", "function", "positions", "read", "rotation"]
