"""Where the reader is in the course: the list on /Course, and the home page's invitation."""

from functools import cache

from pe_core import ui
from pe_core.figures.canvas import Canvas
from pe_core.figures.style import INK
from pe_core.lessons.course import chapters, outlines
from pe_core.lessons.start.pictures import cast
from pe_core.teaching import progress
from pe_core.teaching.steps import Chapter
from pe_core.ui import steps
from pe_core.ui.markup import Html, Markup, html, sharing
from pe_core.ui.markup.elements import anchor
from pe_core.ui.page import current


@cache
def _dog_and_man() -> Markup:
    """Return the story's first picture as SVG, which costs a page no chart."""
    sheet, shapes = Canvas(), []
    cast.draw(sheet, "dog", 80 + 90j, facing=1, mood="biting")
    cast.draw(sheet, "man", 240 + 90j, facing=-1, mood="bitten")
    for trace in sheet.figure()["data"]:
        points = " ".join(f"{x:.0f},{y:.0f}" for x, y in zip(trace["x"], trace["y"], strict=True))
        path = "M" + points.removesuffix(" nan,nan").replace(" nan,nan ", "M")
        if colour := trace.get("fillcolor"):
            shapes.append(
                t'<path d="{path}" fill="{"currentColor" if colour == INK else colour}"/>'
            )
        else:
            width = 8 if trace["mode"] == "markers" else 3
            shapes.append(t'<path d="{path}h0" stroke="{cast.DARK}" stroke-width="{width}"/>')
    return html(
        t'<svg viewBox="0 0 320 180" stroke-linecap="round" aria-hidden="true">{shapes}</svg>'
    )


def invitation() -> None:
    """Invite a newcomer to the course, or offer a reader their next step."""
    if ui.presenting():
        return
    record, course = steps.progress(), chapters.every()
    n_done = sum(len(record.done(chapter)) for chapter in course)
    tally = f"{n_done} of {sum(len(chapter.steps) for chapter in course)} steps done."
    if not n_done:
        words = "Dog bites man. Man bites dog. How can a chatbot tell them apart?"
        body = t"{_dog_and_man()}<span>{words}</span><b>Start the course →</b>"
        href = ui.here("Start")
    elif place := record.next_step(course):
        body = t"<span>{tally}</span><b>Continue: {place[1].title} →</b>"
        href = chapters.href(*place)
    else:
        body, href = t"<span>{tally}</span><b>You have finished the course ✓</b>", "./Course"
    ui.html(anchor(body, href, t'class="pe-invitation"'))


def _chapter(chapter: Chapter, done: list[str], *, is_open: bool) -> Html:
    items = [
        t"<li>{anchor(step.title, chapters.href(chapter, step))}"
        t"{t' <b role="img" aria-label="done">✓</b>' if step.name in done else ''}</li>"
        for step in chapter.steps
    ]
    n_done, n_steps = len(done), len(chapter.steps)
    return (
        t'<details class="pe-fold" id="chapter_{chapter.name}" {t"open" if is_open else ""}>'
        t"<summary><b>{chapter.title}</b><small>{n_done} of {n_steps} steps</small>"
        t'<progress value="{n_done}" max="{n_steps}" aria-hidden="true"></progress></summary>'
        t"<div><p>Learn {chapter.outcome}.</p><ol>{items}</ol></div></details>"
    )


def contents() -> None:
    """List the chapters with their ticks. The one that the reader is in is open."""
    record, course = steps.progress(), chapters.every()
    now, _ = record.next_step(course) or (None, None)
    folds = [_chapter(each, record.done(each), is_open=each is now) for each in course]
    ui.html(t'<div class="pe-contents">{folds}</div>')


def lessons() -> None:
    """Offer each lesson, with its tick or with how far the reader is from one."""
    record, lines = steps.progress(), {}
    for lesson in outlines.chapters():
        n_done, n_tabs = len(record.done(lesson)), len(lesson.steps)
        tally = "✓ Done" if n_done == n_tabs else f"({n_done} of {n_tabs} tabs done)"
        lines[lesson.name] = f"{lesson.title} {tally}" if n_done else lesson.title
    ui.html(t'<h2 class="pe-lessons">Lessons and tools, with every setting in your hands</h2>')
    ui.prose("A lesson gets its tick when you answer the questions in its main tabs.")
    ui.route(lines)


def take_actions() -> None:
    """Clear the progress, or add the ticks that a link brings, once the reader says so."""
    course = [*chapters.every(), *outlines.chapters()]
    if ui.pressed("clear_progress") is not None:
        steps.forget(course)
        ui.note("Your progress is cleared.", "success")
    if not (packed := current.get().query.get("progress")):
        return
    try:
        keys = progress.unpack(packed, course)
    except ValueError as error:
        ui.note(str(error), "error")
        return
    if ui.pressed("add_progress") is None:
        ui.note(f"Ticked steps in this link: {len(keys)}. Your own ticks will stay.")
        ui.button("add_progress", "Add them to my progress")
        return
    record = steps.progress()
    for key in keys:
        record.tick(key)
    ui.amend(progress="")
    ui.note("The link's ticks are now in this browser.", "success")


def moving() -> None:
    """Offer the link that takes the ticks to another device, and a way to clear them."""
    packed = steps.progress().pack([*chapters.every(), *outlines.chapters()])
    url = f"{ui.address()}Course?progress={packed}"
    ui.prose(
        "Your progress is kept in this browser, and not on the server. To take your ticks to "
        "another device, open this link there."
    )
    code, link = ui.columns([1, 3])
    with code:
        ui.html(sharing.qr_code(url))
    with link:
        ui.html(sharing.copyable("Link to your progress", url))
        ui.prose("To start again, clear your ticks and answers. Copy the link first.")
        ui.button("clear_progress", "Clear my progress")
