from pe_core import ui
from pe_core.classroom.screens import reader
from pe_core.lessons.course import chapters

ui.start_page("Open your reading")
reader.show(chapters.every())
ui.end_page()
