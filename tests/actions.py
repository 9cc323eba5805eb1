"""What a student does in the browser."""

from urllib.parse import parse_qsl, urlsplit

from benchmarks.harness import settle


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def slider(page, name):
    return page.locator(f".st-key-{name} input[type=range]")


def value(page, name):
    return slider(page, name).get_attribute("aria-valuetext")


def follow(page, text):
    page.get_by_role("link", name=text).first.click()
    settle(page)


def type_exact(page, name, text):
    field = page.locator(f".st-key-exact_{name} input")
    if not field.is_visible():
        page.locator(".pe-exact summary").click()
    field.fill(text)
    field.press("Enter")
    settle(page)


def answer(page, text):
    page.locator(".pe-answer input").first.fill(text)
    page.get_by_role("button", name="Check", exact=True).first.click()
    settle(page)
