"""The menu, the scene tabs and the way on."""

from html import escape
from urllib.parse import urlencode

from pe_core.classroom import decks
from pe_core.ui.links import carried, in_use, title
from pe_core.ui.page import Page

HERE = 'aria-current="page"'
SHARE = '<button type="button" data-action="share">Share</button>'
ADD = (
    '<button type="button" data-press="add_to_deck" aria-label="Add to deck" class="pe-add">'
    "<span>Add to </span>deck</button>"
)
# Each stage of the route begins at one of these pages, and runs on to the next.
STAGES = {
    "Start": "Start here",
    "Why_order": "The 2017 sinusoid",
    "RoPE": "What came after",
    "Playground": "Your own",
    "Teach": "In class",
}


def anchor(text: str, href: str, attributes: str = "") -> str:
    """Return the HTML of a link."""
    return f'<a href="{escape(href)}" {attributes}>{escape(text)}</a>'


class Navigation:
    """The links out of one page at its current settings."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.shared, self.own = urlencode(carried(page)), urlencode(in_use(page))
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

    def _menu(self) -> str:
        stages: list[list[str]] = []
        for name in self.lessons:
            if name in STAGES or not stages:
                stages.append([f"<b>{STAGES.get(name, '')}</b>"])
            stages[-1].append(anchor(title(name), self._to(name), _here(name, self.page.name)))
        return "".join(f"<div>{''.join(stage)}</div>" for stage in stages)

    def _tab(self, name: str) -> str:
        page = self.page
        text, attributes = page.scenes[name].title, _here(name, page.scene)
        if page.story:
            step = self.main.index(name) + 1
            text, attributes = f"{step}", f'{attributes} aria-label="Step {step}: {escape(text)}"'
        return anchor(text, self._to(page.name, name), attributes)

    def _tabs(self) -> str:
        if self.alone or not self.main:
            return ""
        page, tabs = self.page, "".join(map(self._tab, self.main))
        if page.story:
            return f'<nav class="pe-steps pe-scenes" aria-label="Steps">{tabs}</nav>'
        deeper = (
            '<details id="deeper" class="pe-drop"><summary>Go deeper</summary>'
            f"<div>{''.join(map(self._tab, self.deeper))}</div></details>"
        )
        visited = self._tab(page.scene) if page.scene in self.deeper else ""
        return (
            f'<nav class="pe-scenes" aria-label="Scenes"><div class="pe-tabs">{tabs}{visited}</div>'
            f"{deeper if self.deeper else ''}</nav>"
        )

    def header(self) -> str:
        page = self.page
        if page.presenting:
            return self._projector_header()
        top = (
            '<nav class="pe-top" aria-label="Site">'
            f'<a class="pe-brand" href="{escape(self._to(""))}">'
            "<span>Positional Encoding </span>Explorer</a>"
            '<details id="menu" class="pe-drop"><summary>Lessons</summary>'
            f'<div class="pe-menu">{self._menu()}</div></details>'
            f"{SHARE}{anchor('Present', self._to(page.name, page.scene, 'present'))}"
            f"{'' if page.name in decks.NOT_SLIDES or page.on_block else ADD}</nav>"
        )
        text = page.scenes[page.scene].title if page.story else page.heading
        heading = f'<h1 class="pe-heading">{escape(text)}</h1>'
        return top + (self._tabs() + heading if page.story else heading + self._tabs())

    def _projector_header(self) -> str:
        page = self.page
        heading = page.scenes[page.scene].title if page.scenes else page.heading
        lesson = f"<small>{escape(title(page.name))}</small> " if page.scenes else ""
        steps = [
            anchor(text, step[1], f'rel="{rel}"')
            for text, rel, by in [("← Previous", "prev", -1), ("Next →", "next", 1)]
            if (step := self._step(by, "present"))
        ]
        return (
            f'<nav class="pe-top pe-present" aria-label="Slides"><h1>{lesson}{escape(heading)}</h1>'
            f"{''.join(steps)}{SHARE}{anchor('Exit', self._to(page.name, page.scene))}</nav>"
        )

    def way_on(self) -> str:
        if self.page.presenting or not (step := self._step(1)):
            return ""
        onward = anchor(f"Next: {step[0]} →", step[1])
        return f'<nav class="pe-next" aria-label="Next">{onward}</nav>'


def _here(name: str, current: str) -> str:
    return HERE if name == current else ""
