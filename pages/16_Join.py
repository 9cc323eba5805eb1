from pe_core import ui
from pe_core.classroom.screens import phone

ui.start_page("Join your class")
if not phone.follow():
    phone.code_box()
    ui.prose(
        "Type the code on your teacher's screen. You need no name and no account. "
        "Your teacher sees how many gave each answer, and not who."
    )
ui.end_page()
