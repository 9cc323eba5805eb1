"""The header, the scene tabs, a chapter's steps and the way on."""

from urllib.parse import urlencode

from pe_core.teaching.steps import Bookmark, Chapter, Link, Step
from pe_core.ui.links import carried, kept, title
from pe_core.ui.markup import Html, sharing
from pe_core.ui.markup.elements import action, anchor
from pe_core.ui.page import Page

SHARE = action("share", "Share")
SEARCH = (
    t'<form class="pe-search" role="search" action="./Course"><input type="search" name="find" '
    t'aria-label="Search" placeholder="Search" maxlength="200" autocomplete="off"></form>'
)
FIRST_PAGES = ("Course", "Start")  # the Explorer comes after these, which lead up to it
UNLISTED = ("Read",)  # reached only by a teacher's link
# Each stage of the route begins at one of these pages, and runs on to the next.
STAGES = {
    "Course": "Start here",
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
        listed = [name for name in page.lessons if name not in UNLISTED]
        self.lessons = sorted(listed, key=lambda name: name not in FIRST_PAGES)
        self.bookmark = page.bookmark or self._place_in_story()

    def _to(self, lesson: str, scene: str = "") -> str:
        settings = self.own if lesson == self.page.name else self.shared
        parts = [scene and f"scene={scene}", settings]
        return f"./{lesson}?{'&'.join(filter(None, parts))}".removesuffix("?")

    def _lesson(self, by: int) -> Link | None:
        """Return the link to the next lesson's first scene (1), or the previous one's last (-1)."""
        if self.page.name in UNLISTED:
            return None
        index = self.lessons.index(self.page.name) + by
        if not 0 <= index < len(self.lessons):
            return None
        lesson = self.lessons[index]
        return Link(title(lesson), self._to(lesson, "last" if by < 0 else ""))

    def _place_in_story(self) -> Bookmark | None:
        """Return the place in a story that is no chapter of the course, and so has no ticks."""
        page = self.page
        if not (page.story and page.scene in self.main):
            return None
        steps = [Step(name, page.scenes[name].title) for name in self.main]
        hrefs = [self._to(page.name, name) for name in self.main]
        return Bookmark(Chapter("", "", steps), self.main.index(page.scene), hrefs, self._lesson(1))

    def _neighbour(self, by: int) -> Link | None:
        """Return the link to the next (1) or previous (-1) step, scene or lesson.

        The way leads through the main scenes alone, unless it starts among the deeper ones.
        """
        page = self.page
        if mark := self.bookmark:
            if 0 <= (index := mark.number + by) < len(mark.hrefs):
                return Link(mark.chapter.steps[index].title, mark.hrefs[index])
            return mark.after if by > 0 else None
        if self.alone:
            return None
        names = self.main + self.deeper if page.scene in self.deeper else self.main
        index = (names.index(page.scene) if names else 0) + by
        if 0 <= index < len(names):
            return Link(page.scenes[names[index]].title, self._to(page.name, names[index]))
        return self._lesson(by)

    def _menu(self) -> list[Html]:
        stages: list[list[Html]] = []
        for name in self.lessons:
            if name in STAGES or not stages:
                stages.append([t"<b>{STAGES.get(name, '')}</b>"])
            href = "./Course" if name == "Course" else self._to(name)
            stages[-1].append(anchor(title(name), href, _current(name == self.page.name)))
        return [t"<div>{stage}</div>" for stage in stages]

    def _tab(self, name: str) -> Html:
        page = self.page
        return anchor(
            page.scenes[name].title, self._to(page.name, name), _current(name == page.scene)
        )

    def _tabs(self) -> Html:
        if self.alone or len(self.main + self.deeper) < 2:
            return t""
        page, tabs = self.page, [*map(self._tab, self.main)]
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
        add = sharing.add_to_deck(page, t'class="pe-add"') if page.recall("deck") else ""
        # static/terms.js puts these settings in the link of a term's definition.
        settings = t'data-page="{page.name}" data-kept="{self.own}" data-carried="{self.shared}"'
        top = (
            t'<nav class="pe-top" aria-label="Site" {settings}>'
            t'<a class="pe-brand" href="{self._to("")}" translate="no">'
            t"<span>Positional Encoding </span>Explorer</a>"
            t"{anchor('Course', './Course') if 'Course' in self.lessons else ''}"
            t'<details id="menu" class="pe-drop"><summary>Lessons</summary>'
            t'<div class="pe-menu">{self._menu()}</div></details>'
            t"{SHARE}{add}{SEARCH if 'Course' in self.lessons else ''}</nav>"
        )
        if mark := self.bookmark:
            return t"{top}{_steps(mark)}{_heading(mark.step.heading or mark.step.title)}"
        back = page.query.get("from")
        way_back = anchor("← Back to your step", f"./{back}", t'class="pe-back"') if back else ""
        return t"{top}{way_back}{_heading(page.heading)}{self._tabs()}"

    def _projector_header(self) -> Html:
        page = self.page
        heading = page.scenes[page.scene].title if page.scenes else page.heading
        lesson = t"<small>{title(page.name)}</small> " if page.scenes else ""
        steps = [
            anchor(text, f"{to.href}{'&' if '?' in to.href else '?'}view=present", t'rel="{rel}"')
            for text, rel, by in [("← Previous", "prev", -1), ("Next →", "next", 1)]
            if (to := self._neighbour(by))
        ]
        return (
            t'<nav class="pe-top pe-present" aria-label="Slides"><h1>{lesson}{heading}</h1>'
            t"{steps}{SHARE}{anchor('Exit', self._to(page.name, page.scene))}</nav>"
        )

    def way_on(self) -> Html:
        if self.page.presenting or not (to := self._neighbour(1)):
            return t""
        mark, attributes, beside = self.bookmark, t'rel="next prefetch"', []
        if mark and mark.tick:
            attributes += t' data-press="tick" data-value="{mark.tick}"'
        if mark and mark.step.name in mark.done:
            beside.append(t'<b class="pe-done"><span aria-hidden="true">✓</span> Done</b>')
        onward = anchor(f"Next: {to.text}\N{NO-BREAK SPACE}→", to.href, t'id="next" {attributes}')
        bench: Html = t""
        if mark and mark.bench:
            back = urlencode({"from": mark.hrefs[mark.number].removeprefix("./")})
            href = f"{mark.bench}{'&' if '?' in mark.bench else '?'}{back}"
            bench = anchor("Open the full scene", href, t'class="pe-bench"')
        return t'<nav class="pe-next" aria-label="Next">{beside}{onward}</nav>{bench}'


def _heading(text: str) -> Html:
    return t'<h1 class="pe-heading" tabindex="-1">{text}</h1>'


def _steps(mark: Bookmark) -> Html:
    """Return the chapter's title, and a numbered link to each step."""
    dots = []
    for index, (step, href) in enumerate(zip(mark.chapter.steps, mark.hrefs, strict=True)):
        is_done = step.name in mark.done
        label = f"Step {index + 1}{', done' if is_done else ''}: {step.title}"
        state = t"{_current(index == mark.number)} {t'data-done' if is_done else ''}"
        dots.append(anchor(f"{index + 1}", href, t'aria-label="{label}" {state}'))
    chapter = t'<p class="pe-chapter">{mark.chapter.title}</p>' if mark.chapter.title else ""
    return t'{chapter}<nav class="pe-steps" aria-label="Steps">{dots}</nav>'


def _current(is_current: bool) -> Html | None:
    return t'aria-current="page"' if is_current else None
