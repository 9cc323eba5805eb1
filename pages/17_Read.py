from pe_core import ui
from pe_core.classroom.screens import reader

ui.start_page("Open your reading")
reader.show()
ui.end_page()
