"""The other two engines: every scene draws, and the frame's JavaScript works."""

import pytest
from browser import engines
from browser.engines import settle, until
from harness import FOLLOW, ROOT, scenes
from scenes import every_page
from selenium.webdriver import ActionChains, Keys

from pe_core.ui import recording

WATCH = """window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(`${event.reason}`));"""
PICTURES = "[...document.querySelectorAll('.pe-plot')].map((plot) => plot.innerHTML).join()"


@pytest.fixture(scope="module", params=["webkit", "firefox"])
def driver(request):
    with getattr(engines, request.param)() as driver:
        driver.set_window_size(1300, 900)
        yield driver


@pytest.fixture
def tab(driver, server):
    def open_tab(path):
        driver.get(f"{server.url}/{path}")
        driver.execute_script(WATCH)
        settle(driver)
        return driver

    yield open_tab
    assert driver.execute_script("return faults") == []
    driver.execute_script("localStorage.clear(); sessionStorage.clear()")


def find(driver, selector):
    return driver.find_element("css selector", selector)


def find_all(driver, selector):
    return driver.find_elements("css selector", selector)


@every_page
def test_every_scene_draws_a_slider_moves_it_and_share_opens(tab, name):
    driver = tab(name)
    for href in reversed(scenes(name)):
        driver.execute_script(f"({FOLLOW})(arguments[0])", href)
        settle(driver)
        drawn = find_all(driver, ".pe-chart-holder[data-drawn]:has(.main-svg)")
        assert len(drawn) == len(recording.record(href).figures), href
        assert "Error" not in find(driver, ".stMain").text, href
    if sliders := find_all(driver, ".pe-bar [type=range]:not([max='0'])"):
        driver.execute_script(f"window.before = {PICTURES}")
        sliders[0].send_keys(Keys.HOME if sliders[0].get_property("value") != "0" else Keys.END)
        until(driver, f"{PICTURES} !== before")
    find(driver, "[data-action=share]").click()
    assert until(driver, "document.querySelector('dialog[open] .pe-qr')?.naturalWidth")


@pytest.mark.parametrize("thing", [".st-key-pos input", ".pe-chart [role=slider]"])
def test_the_explorer_follows_a_drag(tab, thing):
    driver = tab("?pos=64")
    caption = "document.querySelector('.pe-slot-scene').textContent"
    driver.execute_script(f"window.before = {caption}")
    ActionChains(driver).click_and_hold(find(driver, thing)).move_by_offset(40, 40).perform()
    until(driver, f"{caption} !== before")
    assert driver.current_url.endswith("?pos=64")
    ActionChains(driver).release().perform()
    until(driver, "location.search !== '?pos=64'")


def test_an_answer_a_definition_and_an_upload(tab):
    driver = tab("Wavelengths")
    find(driver, ".pe-answer input").send_keys("2pi", Keys.ENTER)
    until(driver, "document.querySelector('.pe-feedback [data-kind=success]')")
    driver.execute_script("document.querySelector('.stMain').scrollTo(0, 0)")
    find(driver, ".pe-term").click()
    until(driver, "document.querySelector('.pe-meaning:not([hidden])')")
    tab("Check_my_table")
    find(driver, "[type=file]").send_keys(str(ROOT / "tests/data/tables/torch_f16.npy"))
    until(driver, "document.querySelector('.pe-verdict[data-verdict=paper]')")


def test_a_heatmaps_value_a_handles_keys_and_a_run(driver, gallery_server):
    def open_scene(scene):
        driver.get(f"{gallery_server.url}/?scene={scene}")
        settle(driver)

    open_scene("row")
    cells = find(driver, ".pe-cells canvas")
    ActionChains(driver).move_to_element_with_offset(
        cells, 3 - cells.size["width"] // 2, 0
    ).perform()
    readout = until(driver, "document.querySelector('.pe-readout').textContent")
    assert readout == "position 20, column 0\nvalue: 0.91"  # sin 20
    find(driver, ".pe-grip").send_keys(Keys.DOWN, Keys.DOWN)
    until(driver, "location.search.endsWith('n=12')")
    open_scene("film")
    find(driver, ".pe-play").click()
    until(driver, "document.querySelector('.pe-chart-head b').textContent === 'Step 4'")
