"""The route through everything. The steps of chapters 2 to 4 are in pe_core/lessons/course/."""

from pe_core import ui
from pe_core.lessons.course import chapters, index, overview

ui.start_page("Word order in transformers: a course in four chapters")


@ui.scene("The course")
def contents() -> None:
    if words := ui.sentence("find", "Search", "", shown=False).strip():
        index.results(words)
        return
    if ui.presenting():
        rows = [(chapter.title, chapter.outcome) for chapter in chapters.every()]
        ui.table(["Chapter", "You will learn"], rows, label="The chapters")
        return
    overview.take_actions()
    overview.invitation()
    ui.prose(
        "Each chapter takes about 12 minutes, and needs no more than one calculus course. A step "
        "gets its tick when you do its task."
    )
    overview.contents()
    ui.fold("Move your progress to another device, or clear it")(overview.moving)
    overview.lessons()


chapters.add_steps(*chapters.LATER)
ui.end_page()
