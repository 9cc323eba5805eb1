"""What a student does in the browser."""

import base64
import io
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import zxingcpp
from harness import settle
from PIL import Image


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def slider(page, name):
    return page.locator(f".st-key-{name} input[type=range]")


def value(page, name):
    return slider(page, name).get_attribute("aria-valuetext")


def follow(page, text):
    page.get_by_role("link", name=text).first.click()
    settle(page)


def open_lesson(page, name):
    page.locator("#menu summary").click()
    follow(page, name)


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


def share(page):
    page.get_by_role("button", name="Share").click()
    return page.locator("#share .pe-copy pre").first.inner_text()


def present(page):
    share(page)
    follow(page, "Present")


def add_to_deck(page):
    share(page)
    page.locator("#share").get_by_role("button", name="Add to deck").click()
    settle(page)


def scanned(page):
    """Return what a camera reads in the topmost QR code."""
    png = base64.b64decode(page.locator(".pe-qr").last.get_attribute("src").split(",")[1])
    return zxingcpp.read_barcode(Image.open(io.BytesIO(png)).convert("L")).text


def download(page, name):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=name).first.click()
    return Path(waiting.value.path()).read_bytes()
