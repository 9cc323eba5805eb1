"""Draw a step of a chapter, and keep the reader's progress. The header shows where they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from pe_core.figures import Figure, marks
from pe_core.figures.canvas import HEIGHT, WIDTH
from pe_core.teaching import progress as kept
from pe_core.teaching.steps import Bookmark, Chapter, Control, Link, Question, Step
from pe_core.ui import blocks, charts, exercises, fields, links, recording, text
from pe_core.ui.page import Page, current

TICK = "tick"  # the press that Next makes; its value is a step's key
_UNDONE = "undone"  # the field that names the step whose task was last seen still to do


def progress() -> kept.Progress:
    """Return this reader's progress, with the tick that Next has just made."""
    page = current.get()
    just_kept = {name: value for name, (value, _) in page.orders.remembered.items()}
    held = {**page.request.fields, **just_kept} if page.recall(kept.ROOT) else {}
    found = kept.Progress(held, partial(fields.remember, lasting=True))
    found.tick(fields.pressed(TICK) or "")
    return found


def show(chapter: Chapter, number: int, hrefs: Sequence[str], after: Link) -> None:
    """Draw step `number`, from 0. `hrefs` lead to each step, and the last one leads on to `after`.

    The page's address holds what the reader does to the scene's controls.
    """
    page, step = current.get(), chapter.steps[number]
    page.story = bool(step.controls)
    if words := "\n\n".join(filter(None, [step.text, step.task])):
        text.prose(words)
    bench = _draw_scene(page, step) if step.link else ""
    for question in step.questions:
        if isinstance(question, Question):
            exercises.ask(question, kept.key(chapter, step))
    follow(chapter, number, hrefs, after, bench)


def follow(
    chapter: Chapter, number: int, hrefs: Sequence[str], after: Link, bench: str = ""
) -> None:
    """Record what the reader has done on a step that is already drawn, and mark their place."""
    page, step = current.get(), chapter.steps[number]
    page.step, page.bookmark = number, Bookmark(chapter, number, hrefs, after)
    if chapter.outcome and step is chapter.steps[-1]:
        text.caption(f"**You can now explain** {chapter.outcome}.")
    if page.presenting:
        return
    record, key = progress(), kept.key(chapter, step)
    given = [exercises.given(question) for question in page.questions]
    for nth, answer in enumerate(given, 1):
        if answer:
            record.answer(key, nth, answer)
    is_met = bool(step.goal and step.goal(page.values))
    # A link can open a step with its goal already met. That is not the reader's doing.
    if step.goal and not is_met and page.recall(_UNDONE) != key:
        fields.remember(_UNDONE, key)
    if (is_met and page.recall(_UNDONE) == key) or (given and all(given)):
        record.tick(key)
    done = record.done(chapter)
    tick = key if step.name not in done and (is_met or not (step.goal or given)) else ""
    page.bookmark = page.bookmark._replace(done=done, tick=tick, bench=bench)


def _draw_scene(page: Page, step: Step) -> str:
    """Draw what the step shows of its scene, and return the link to all of that scene."""
    moved = {name: value for name, value in page.request.query.items() if step.takes(name, value)}
    asks = any(isinstance(question, int) for question in step.questions)
    request = replace(page.request, query=step.settings | moved, asks=asks)
    scene = recording.run(recording.pages()[step.page], request)
    page.caching.reads |= scene.caching.reads
    page.caching.shared &= scene.caching.shared
    (_draw_picture if step.controls else _draw_whole)(page, step, scene)
    settings = {"scene": scene.scene, **links.in_use(scene)}
    return "" if scene.name == page.name else links.href(scene.name, settings)


def _draw_whole(page: Page, step: Step, scene: Page) -> None:
    page.story, page.controls, page.table = scene.story, scene.controls, scene.table
    page.orders.download = scene.orders.download
    page.orders.remembered = {
        name: held for name, held in scene.orders.remembered.items() if name != _UNDONE
    } | page.orders.remembered
    # An amendment that drops a setting would bring back the step's first value.
    page.orders.amended |= {name: value for name, value in scene.orders.amended.items() if value}
    for block in blocks.without(scene.blocks, blocks.Links, blocks.Question):
        if not (step.text and isinstance(block, blocks.Prose) and not block.is_caption):
            page.add(block)
    for nth, question in enumerate(scene.questions, 1):
        if nth in step.questions:
            page.add(question)


def _draw_picture(page: Page, step: Step, scene: Page) -> None:
    chart = scene.of_kind(blocks.Chart)[step.picture]
    page.controls = {name: _offered(scene.controls[name], step) for name in step.controls}
    caption = step.caption(page.values) if step.caption else ""
    figure = _with_handles(chart.figure, step.controls)
    if step.trim:
        step.trim(figure["layout"])
    width, height = figure["layout"]["meta"].get("drawn_at", (WIDTH, HEIGHT))
    share = min(height / width * WIDTH / HEIGHT, 1)
    charts.chart(figure, alt=chart.alt, caption=caption, height=share)


def _offered(control: blocks.Control, step: Step) -> blocks.Control:
    """Return a scene's control as a step offers it. Its default is the step's first value."""
    how = step.controls[control.name]
    control = replace(control, label=how.label, shown=True, inline=False)
    match control:
        case blocks.Slider(setting=setting):
            first = float(step.settings.get(control.name, setting.default))
            stops = tuple(sorted({*(how.stops or control.stops), control.value}))
            return replace(control, stops=stops, setting=replace(setting, default=first))
        case blocks.Choice() if how.options:
            return replace(control, options=how.options)
    return control


def _with_handles(figure: Figure, names: Mapping[str, Control]) -> Figure:
    """Return a copy in which only the handles of these controls move. The rest become labels."""
    meta = figure["layout"].get("meta", {})
    handles = meta.get("handles", [])
    free = [handle for handle in handles if handle["name"] in names]
    copy = figure | {"layout": figure["layout"] | {"meta": meta | {"handles": free}}}
    for handle in handles:
        if handle["name"] not in names:
            marks.add(copy, {"annotations": handle["marks"]["annotations"]})
    return copy
