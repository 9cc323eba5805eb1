"""Draw a step of a chapter, and keep the reader's progress. The header shows where they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import parse_qsl

from pe_core.teaching import progress as kept
from pe_core.teaching.steps import Bookmark, Chapter, Link, Step
from pe_core.ui import blocks, exercises, fields, links, recording, text
from pe_core.ui.page import Page, current

_UNDONE = "undone"  # the field that names the step whose task was last seen still to do


def progress() -> kept.Progress:
    """Return this reader's progress, with the tick that Next has just made."""
    page = current.get()
    just_kept = {name: value for name, (value, _) in page.orders.remembered.items()}
    held = {**page.request.fields, **just_kept} if page.recall(kept.ROOT) else {}
    found = kept.Progress(held, partial(fields.remember, lasting=True))
    found.tick(fields.pressed("tick") or "")
    return found


def forget(chapters: Sequence[Chapter]) -> None:
    """Clear these chapters' progress, and the answers that would tick their steps again."""
    progress().clear(chapters)
    for name in current.get().request.fields:
        if name.startswith("answer_"):
            fields.remember(name, "")


def tick_scene() -> None:
    """Tick the lesson's scene that has just run, if all its questions have an answer."""
    page = current.get()
    if not page.bookmark and page.questions and all(map(exercises.given, page.questions)):
        progress().tick(f"{page.name}.{page.scene}")


def show(chapter: Chapter, number: int, hrefs: Sequence[str], after: Link) -> None:
    """Draw step `number`, from 0. `hrefs` lead to each step, and the last one leads on to `after`.

    The page's address holds what the reader does to the controls.
    """
    page, step = current.get(), chapter.steps[number]
    page.step, page.bookmark = number, Bookmark(chapter, number, hrefs, after)
    page.story = bool(step.draw)
    if words := "\n\n".join(filter(None, [step.text, step.task])):
        text.prose(words)
    if step.draw:
        step.draw()
    if step.link:
        _draw_scene(page, step)
    for question in step.questions:
        exercises.ask(question, kept.key(chapter, step))
    if chapter.outcome and step is chapter.steps[-1]:
        text.caption(f"**You can now explain** {chapter.outcome}.")
    if not page.presenting:
        page.bookmark = _with_progress(page, page.bookmark)


def _with_progress(page: Page, mark: Bookmark) -> Bookmark:
    """Record what the reader has done on the step, and return their place with its ticks."""
    record, step, key = progress(), mark.step, kept.key(mark.chapter, mark.step)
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
    done = record.done(mark.chapter)
    tick = key if step.name not in done and (is_met or not (step.goal or given)) else ""
    return mark._replace(done=done, tick=tick)


def open_scene(link: str, settings: Mapping[str, str]) -> Page:
    """Run a scene without its questions, and have "Open the full scene" lead to it."""
    page, (name, _, query) = current.get(), link.partition("?")
    request = replace(page.request, query={**dict(parse_qsl(query)), **settings}, asks=False)
    scene = recording.run(recording.pages()[name], request)
    page.caching.reads |= scene.caching.reads
    page.caching.shared &= scene.caching.shared
    if page.bookmark:
        bench = links.href(scene.name, {"scene": scene.scene, **links.in_use(scene)})
        page.bookmark = page.bookmark._replace(bench=bench)
    return scene


def _draw_scene(page: Page, step: Step) -> None:
    """Draw all of the step's scene, with its controls."""
    scene = open_scene(step.link, {k: v for k, v in page.request.query.items() if k != "scene"})
    page.story, page.controls, page.table = scene.story, scene.controls, scene.table
    page.orders.download = scene.orders.download
    page.orders.remembered = {
        name: held for name, held in scene.orders.remembered.items() if name != _UNDONE
    } | page.orders.remembered
    # An amendment that drops a setting would bring back the step's first value.
    page.orders.amended |= {name: value for name, value in scene.orders.amended.items() if value}
    for block in blocks.without(scene.blocks, blocks.Links):
        if not (step.text and isinstance(block, blocks.Prose) and not block.is_caption):
            page.add(block)
