"""Say what a table of positional encodings is, from its numbers alone: measure, then name.

In       reader, text, pastes   a file -> an array
         arrays, intent         any library's array; what the author meant
         functions, rotations   call the author's own function
         kinds                  which kind it is: waves, grids, biases (ALiBi) or buckets (T5)
Measure  precision, sheet       rounding, padding, amplitude and offset
         spans                  the one measurement, which `columns` and `rows` both use
Name     layouts, bases         what right and wrong code can write
         naming, stretches      the readings that suit the frequencies
         readings               a reading predicts every cell
Judge    doubts, pacing         objections to the layout, the base and the positions
         repeats                rows that are all alike
         verdicts, leads        the report, with a reading or without one
         evidence, mistakes     the first wrong cell; the mistakes in words
Out      diagnosis, command     the result; `pe-explorer check`
         examples               right and wrong implementations to try it on
"""

from pe_core.check.calling.functions import function
from pe_core.check.calling.rotations import rotation
from pe_core.check.diagnosis import Diagnosis
from pe_core.check.naming.kinds import diagnose
from pe_core.check.reading.files import read

__all__ = ["Diagnosis", "diagnose", "function", "read", "rotation"]
