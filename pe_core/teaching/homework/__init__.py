"""Homework that a course site marks: each question in variants, of which a student draws one."""

from pe_core.teaching.homework import moodle, qti
from pe_core.teaching.homework.problems import MOST_VARIANTS, QUESTIONS, variants

# Each format's writer, and the name that its file goes by.
FORMATS = {
    "moodle": (moodle.write, "positional-encoding-moodle.xml"),
    "qti": (qti.write, "positional-encoding-qti.zip"),
}

__all__ = ["FORMATS", "MOST_VARIANTS", "QUESTIONS", "variants"]
