"""The course in a browser: progress, search, the header, and reading without sight or English."""

import re

import pytest
from actions import follow, query, share, slider
from browser import engines
from harness import go, settle
from playwright.sync_api import expect
from selenium.webdriver import Keys

from pe_core.lessons.course import chapters


def ticked(page):
    return page.locator(".pe-steps [data-done]").all_inner_texts()


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).check()
    settle(page)


def test_progress_outlasts_the_tab_moves_by_a_link_and_can_be_cleared(visit):
    page = visit("Course?scene=matrix", "phone")
    other = page.context.new_page()
    other.goto(page.url.replace("matrix", "both"))
    settle(other)
    assert ticked(page) == []
    choose(page, "C")
    slider(other, "offset").press("ArrowRight")
    expect(other.locator(".pe-steps [data-done]")).to_have_text(["1", "3"])
    other.close()

    page.evaluate("sessionStorage.clear()")
    page.goto(page.url.partition("Course")[0])
    expect(page.locator(".pe-invitation")).to_contain_text("Continue: The base sets")
    expect(page.locator(".pe-invitation")).to_be_in_viewport()
    follow(page, "Course")
    page.get_by_text("Move your progress").click()
    link = page.locator(".pe-copy pre").inner_text()

    laptop = visit(link.rpartition("/")[2])
    expect(laptop.get_by_role("img", name="done")).to_have_count(0)
    laptop.get_by_role("button", name="Add them").press("Enter")
    expect(laptop.locator(".pe-invitation")).to_contain_text("2 of")
    assert laptop.evaluate("document.activeElement.closest('.pe-slot') !== null")

    page.get_by_role("button", name="Clear my progress").click()
    expect(page.locator(".pe-invitation")).to_contain_text("Start the course")
    page.reload()
    expect(page.locator(".pe-invitation")).to_contain_text("Start the course")


def test_a_link_to_a_finished_task_is_ticked_only_on_next(visit):
    page = visit("Course?scene=matrix&matrix=C")
    assert ticked(page) == []
    follow(page, "Next")
    expect(page.locator(".pe-steps [data-done]")).to_have_text(["1"])


def test_the_full_scene_opens_at_the_readers_settings_and_leads_back(visit):
    page = visit("Course?scene=base")
    slider(page, "base").press("ArrowRight")
    follow(page, "Open the full scene")
    assert query(page).items() >= {"scene": "clocks", "base": "30", "d_model": "8"}.items()
    follow(page, "The ladder")
    follow(page, "Back to your step")
    assert query(page) == {"scene": "base"}


def test_search_and_the_header_on_a_phone(visit):
    page = visit("Wavelengths", "phone")
    root = page.locator("html")
    expect(root).to_have_class(re.compile("pe-tabs-after"))
    page.locator(".stMain").evaluate("main => main.scrollTo(0, 200)")
    expect(page.get_by_test_id("stMainMenu")).not_to_be_in_viewport()
    page.get_by_role("searchbox").fill("rotery")
    page.keyboard.press("Enter")
    page.locator(".pe-found a").first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("RoPE turns")


def test_a_long_link_stays_inside_its_box(visit):
    page = visit(f"Why_order?scene=shuffle&sentence={'文' * 190}", "phone")
    share(page)
    box, following = page.locator(".pe-copy pre").first, page.locator(".pe-copy b").nth(1)
    expect(box).to_have_css("overflow-y", "auto")
    assert (
        sum(box.bounding_box()[side] for side in ("y", "height")) <= following.bounding_box()["y"]
    )


def test_a_definition_leaves_the_controls_clear_and_its_link_keeps_the_settings(visit):
    page = visit("Start?scene=formula&columns=4&mine=1")
    page.get_by_role("button", name="base", exact=True).hover()
    card, bar = (page.locator(part).bounding_box() for part in (".pe-meaning", ".pe-bar"))
    assert card["y"] + card["height"] <= bar["y"]
    page.get_by_role("button", name="d_model", exact=True).click()
    follow(page, "See it")
    assert query(page) == {"scene": "formula", "columns": "4", "mine": "1"}


class Listener:
    """Knows only Chromium's accessibility tree, and has only a keyboard."""

    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)

    def nodes(self):
        for node in self.session.send("Accessibility.getFullAXTree")["nodes"]:
            if not node["ignored"]:
                said = {part: node.get(part, {}).get("value") for part in ("role", "name", "value")}
                yield said | {p["name"]: p["value"].get("value") for p in node["properties"]}

    def focus(self):
        return [node for node in self.nodes() if node.get("focused")][-1]

    def value(self):
        """Return what the focused slider says. Chromium leaves this out of its dump."""
        return self.page.locator(":focus").get_attribute("aria-valuetext")

    def tab_to(self, roles, name="", *, within):
        for _ in range(within):
            self.page.keyboard.press("Tab")
            if (node := self.focus())["role"] in roles and node["name"].startswith(name):
                return
        pytest.fail(f"no {roles} within {within} Tabs of {self.page.url}")

    def hears(self, words):
        expect(self.page.locator("[aria-live].pe-speaker")).to_contain_text(words)

    def go_on(self, title):
        self.tab_to(["link"], "Next", within=25)
        self.page.keyboard.press("Enter")
        expect(self.page).to_have_title(re.compile(f"^{re.escape(title)} ·"))
        settle(self.page)
        assert (self.focus()["role"], self.focus()["name"]) == ("heading", title)


def test_chapter_1_by_the_accessibility_tree_alone(visit):
    reader, steps = Listener(visit("Start")), chapters.every()[0].steps
    press = reader.page.keyboard.press
    reader.tab_to(["slider"], within=30)
    assert reader.value() == "dog bites man"
    press("End")
    reader.hears("now the man bites")
    assert reader.value() == "man bites dog"
    for step in steps[1:-1]:
        reader.go_on(step.title)
        assert any(
            len(n["name"]) > 15 for n in reader.nodes() if n["role"] in ("image", "application")
        )
        reader.tab_to(["slider", "radio"], within=5)
        press("ArrowLeft" if reader.focus()["role"] == "radio" else "End")
        reader.hears("Done")
        assert reader.focus()["role"] in ("slider", "radio")
    reader.go_on(steps[-1].title)
    for _ in range(3):
        reader.tab_to(["radio"], within=5)
        press("Space")
    reader.hears("Done")
    assert sum(", done:" in (node["name"] or "") for node in reader.nodes()) == len(steps)


def test_no_action_drops_the_focus(visit):
    def use(control, key="Enter"):
        control.press(key)
        settle(page)
        focused = page.evaluate_handle("document.activeElement")
        assert focused.evaluate("e => Boolean(e.closest('.pe-slot')) && e.checkVisibility()"), (
            control
        )

    page = visit("Course?scene=why_questions")
    use(page.get_by_role("radio").first, "Space")
    go(page, "./Rotation?scene=turning")
    page.locator(".pe-answer input").first.fill("1")
    use(page.get_by_role("button", name="Check").first)
    use(page.get_by_text("Show the answer"))
    for _ in ("open", "close"):
        use(page.get_by_text("The code that ran"))
    for key in ("Escape", "Enter"):
        use(page.get_by_role("button", name="Share"))
        use(page.get_by_role("button", name="Close"), key)
        expect(page.get_by_role("button", name="Share")).to_be_focused()
    for words in ("rope", "base"):  # from a lesson, and then from the results
        page.get_by_role("searchbox").fill(words)
        use(page.get_by_role("searchbox"))
    use(page.locator(".pe-found a").first)
    go(page, "./Course")
    use(page.get_by_text("Move your progress"))
    use(page.get_by_role("button", name="Clear my progress"))


def test_every_later_task_is_within_five_tabs_of_its_heading(visit):
    reader = Listener(visit("Course"))
    for chapter in chapters.LATER:
        for step in chapter.steps:
            go(reader.page, chapters.href(chapter, step))
            assert reader.focus()["name"] == step.title
            reader.tab_to(["slider", "radio", "combobox"], within=5)


# As Chrome's translation does it: each text node gives way to <font> elements with other text.
TRANSLATE = """() => {
  const walker = document.createTreeWalker(document.querySelector(".stMain"), NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    if (!node.data.trim() || node.parentElement.closest("[translate=no], style")) continue;
    const font = document.createElement("font");
    font.append(Object.assign(document.createElement("font"), { textContent: `¿${node.data}` }));
    node.replaceWith(font);
  }
}"""


def test_a_translated_page_keeps_working_and_its_maths_and_controls_keep_their_names(visit):
    page = visit("Start?scene=formula")
    page.evaluate(TRANSLATE)
    expect(page.get_by_role("heading", level=1)).to_contain_text("¿")
    assert "¿" not in "".join(page.locator(".math, .pe-control").all_inner_texts())
    page.locator(".pe-term").first.locator("font font").click()
    expect(page.locator(".pe-meaning")).to_be_visible()
    slider(page, "slowing").press("End")
    expect(page.locator(".pe-caption")).to_contain_text("0.12")
    page.evaluate(TRANSLATE)
    follow(page, "Next")
    expect(page.get_by_role("heading", level=1)).to_have_text("Add each row to its word")


def test_webkit_ticks_announces_moves_the_focus_and_searches(server):
    with engines.webkit() as driver:
        driver.get(f"{server.url}/Course?scene=matrix")
        engines.settle(driver)
        driver.find_element("css selector", "[value=C]").click()
        engines.until(driver, "document.querySelector('.pe-speaker').textContent.includes('Done')")
        driver.find_element("id", "next").click()
        engines.until(driver, "document.activeElement.textContent.startsWith('One matrix moves')")
        driver.find_element("name", "find").send_keys("rotery", Keys.ENTER)
        engines.until(driver, "document.querySelector('.pe-found a')?.search === '?scene=rope'")
