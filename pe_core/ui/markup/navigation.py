"""The menu, the scene tabs and the way on."""

from urllib.parse import urlencode

from pe_core.classroom import decks
from pe_core.ui.links import carried, kept, title
from pe_core.ui.markup import Html
from pe_core.ui.markup.elements import action, anchor, button
from pe_core.ui.page import Page

SHARE = action("share", "Share")
ADD = button(
    "add_to_deck", t"<span>Add to </span>deck", "", t'aria-label="Add to deck" class="pe-add"'
)
# Each stage of the route begins at one of these pages, and runs on to the next.
STAGES = {
    "Start": "Start here",
    "Why_order": "The 2017 sinusoid",
    "RoPE": "What came after",
    "Playground": "Your own",
    "Teach": "In class",
}


class Navigation:
    """The links out of one page at its current settings."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.shared, self.own = urlencode(carried(page)), urlencode(kept(page))
        self.alone = bool(page.scene) and not page.scenes[page.scene].listed
        self.main, self.deeper = page.listed(deeper=False), page.listed(deeper=True)
        # The Explorer comes after the story that leads up to it.
        self.lessons = sorted(page.lessons, key=lambda name: name != "Start")

    def _to(self, lesson: str, scene: str = "", view: str = "") -> str:
        settings = self.own if lesson == self.page.name else self.shared
        parts = [scene and f"scene={scene}", settings, view and f"view={view}"]
        return f"./{lesson}?{'&'.join(filter(None, parts))}".removesuffix("?")

    def _step(self, by: int, view: str = "") -> tuple[str, str] | None:
        """Return the title and address of the scene `by` steps away, in this lesson or the next.

        The way leads through the main scenes alone, unless it starts among the deeper ones.
        """
        if self.alone:
            return None
        page = self.page
        names = self.main + self.deeper if page.scene in self.deeper else self.main
        index = (names.index(page.scene) if names else 0) + by
        if 0 <= index < len(names):
            return page.scenes[names[index]].title, self._to(page.name, names[index], view)
        index = self.lessons.index(page.name) + by
        if 0 <= index < len(self.lessons):
            lesson = self.lessons[index]
            return title(lesson), self._to(lesson, "last" if by < 0 else "", view)
        return None

    def _menu(self) -> list[Html]:
        stages: list[list[Html]] = []
        for name in self.lessons:
            if name in STAGES or not stages:
                stages.append([t"<b>{STAGES.get(name, '')}</b>"])
            stages[-1].append(anchor(title(name), self._to(name), _here(name, self.page.name)))
        return [t"<div>{stage}</div>" for stage in stages]

    def _tab(self, name: str) -> Html:
        page = self.page
        text, attributes = page.scenes[name].title, _here(name, page.scene)
        if page.story:
            step = self.main.index(name) + 1
            text, attributes = f"{step}", t'{attributes} aria-label="Step {step}: {text}"'
        return anchor(text, self._to(page.name, name), attributes)

    def _tabs(self) -> Html:
        if self.alone or not self.main:
            return t""
        page, tabs = self.page, [*map(self._tab, self.main)]
        if page.story:
            return t'<nav class="pe-steps pe-scenes" aria-label="Steps">{tabs}</nav>'
        deeper = (
            t'<details id="deeper" class="pe-drop"><summary>Go deeper</summary>'
            t"<div>{[*map(self._tab, self.deeper)]}</div></details>"
        )
        visited = self._tab(page.scene) if page.scene in self.deeper else ""
        return (
            t'<nav class="pe-scenes" aria-label="Scenes"><div class="pe-tabs">{tabs}{visited}</div>'
            t"{deeper if self.deeper else ''}</nav>"
        )

    def header(self) -> Html:
        page = self.page
        if page.presenting:
            return self._projector_header()
        top = (
            t'<nav class="pe-top" aria-label="Site">'
            t'<a class="pe-brand" href="{self._to("")}">'
            t"<span>Positional Encoding </span>Explorer</a>"
            t'<details id="menu" class="pe-drop"><summary>Lessons</summary>'
            t'<div class="pe-menu">{self._menu()}</div></details>'
            t"{SHARE}{anchor('Present', self._to(page.name, page.scene, 'present'))}"
            t"{'' if page.name in decks.NOT_SLIDES or page.on_block else ADD}</nav>"
        )
        text = page.scenes[page.scene].title if page.story else page.heading
        heading = t'<h1 class="pe-heading">{text}</h1>'
        return t"{top}{[self._tabs(), heading] if page.story else [heading, self._tabs()]}"

    def _projector_header(self) -> Html:
        page = self.page
        heading = page.scenes[page.scene].title if page.scenes else page.heading
        lesson = t"<small>{title(page.name)}</small> " if page.scenes else ""
        steps = [
            anchor(text, step[1], t'rel="{rel}"')
            for text, rel, by in [("← Previous", "prev", -1), ("Next →", "next", 1)]
            if (step := self._step(by, "present"))
        ]
        return (
            t'<nav class="pe-top pe-present" aria-label="Slides"><h1>{lesson}{heading}</h1>'
            t"{steps}{SHARE}{anchor('Exit', self._to(page.name, page.scene))}</nav>"
        )

    def way_on(self) -> Html:
        if self.page.presenting or not (step := self._step(1)):
            return t""
        onward = anchor(f"Next: {step[0]} →", step[1])
        return t'<nav class="pe-next" aria-label="Next">{onward}</nav>'


def _here(name: str, current: str) -> Html | None:
    return t'aria-current="page"' if name == current else None
