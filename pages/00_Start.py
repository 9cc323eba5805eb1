"""Chapter 1 of the course. Its steps are in pe_core/lessons/course/whole_idea.py."""

from pe_core import ui
from pe_core.lessons.course import chapters

ui.start_page("How does a transformer know word order?", story=True)
chapters.add_steps(chapters.FIRST)
ui.end_page()
