"""The Share dialog: link, QR code, embed snippet, ways to teach with a scene, and its files."""

import ipaddress
from functools import lru_cache
from urllib.parse import urlsplit

lazy import segno

from pe_core import tables
from pe_core.ui.links import href, in_use, keeping
from pe_core.ui.markup import Html, html
from pe_core.ui.markup.elements import PLAIN, action, anchor, button, note
from pe_core.ui.page import Page

CLASS_PAGES = ("Teach", "Join", "Read")  # these run a class, and cannot be slides in it


def dialog(page: Page) -> Html:
    """Return the dialog if it is open. A press of one of its buttons orders a download."""
    if not page.recall("share"):
        return t""
    address = page.recall("address")
    link = page.link_to_share or href(page.name, {"scene": page.scene, **in_use(page)})
    url = address + link.removeprefix("./")
    embedded = f"{url}{'&' if '?' in url else '?'}embed=true"
    parts = [
        reach_warning(address),
        note(f"{page.not_in_link} is not in the link.", "info") if page.not_in_link else "",
        copyable("Link to this page" if page.link_to_share else "Link to this scene", url),
        _for_class(page),
        copyable(
            "Embed in a course site",
            html(
                t'<iframe src="{embedded}" title="Positional Encoding Explorer" '
                t'width="100%" height="720"></iframe>'
            ),
        ),
        _pictures(page),
        _table(page, page.table) if page.table else "",
    ]
    return (
        t'<dialog id="share" data-field="share" aria-labelledby="share_title">'
        t'<form method="dialog"><h2 id="share_title">Share and save</h2>'
        t'<button aria-label="Close">✕</button></form>'
        t'<div class="pe-columns"><div style="flex-grow: 5">{qr_code(url)}</div>'
        t'<div style="flex-grow: 6">{parts}</div></div></dialog>'
    )


def add_to_deck(page: Page, attributes: Html = PLAIN) -> Html:
    """Return the button that puts this scene in the teacher's deck, if it can be a slide."""
    if page.name in CLASS_PAGES or page.on_block:
        return t""
    label = t"<span>Add to </span>deck"
    return button("add_to_deck", label, "", t'aria-label="Add to deck" {attributes}')


def _for_class(page: Page) -> Html:
    if page.presenting or page.name in CLASS_PAGES:
        return t""
    present = anchor("Present", keeping(page, page.name, {"scene": page.scene, "view": "present"}))
    return t'<p class="pe-try" data-closes><b>In class</b>{present}{add_to_deck(page)}</p>'


def _pictures(page: Page) -> list[Html]:
    """Return a row of buttons that save each picture. static/chart-save.js makes the files."""
    rows: list[Html] = []
    for index, figure in enumerate(page.figures):
        title = figure["layout"]["title"]["text"] if "title" in figure["layout"] else ""
        name = title or f"Picture {index + 1}"
        saves = [
            action(
                "save",
                kind.upper(),
                t'{PLAIN} data-chart="chart_{index}" value="{kind}" '
                t'aria-label="{name}: save as {kind.upper()}"',
            )
            for kind in ("png", "svg")
        ]
        rows.append(t'<p class="pe-try"><b>{name}</b>{saves}</p>')
    return rows


@lru_cache(maxsize=32)  # a room's is drawn again at each vote
def qr_code(url: str) -> Html:
    try:
        image = segno.make_qr(url, error="l").png_data_uri(scale=8, light="white")
    except segno.DataOverflowError:
        return note("This link is too long for a QR code. Shorten the sentence.", "error")
    return t'<img class="pe-qr" src="{image}" alt="QR code of the link">'


def copyable(label: str, text: str) -> Html:
    """Return `text` with a button that copies it. Markup is shown as its source."""
    copy = action("copy", "Copy", t'aria-label="Copy: {label}"')
    shown = t'<pre translate="no" tabindex="0">{text!s}</pre>'  # a long one scrolls
    return t'<div class="pe-copy"><b>{label}</b>{copy}{shown}</div>'


def reach_warning(address: str) -> Html:
    """Return a warning if `address` works on this computer alone."""
    host = urlsplit(address).hostname or ""
    try:
        is_local = ipaddress.ip_address(host).is_loopback or host == "0.0.0.0"
    except ValueError:
        is_local = host.split(".")[-1] == "localhost"
    warning = (
        "Phones cannot reach this address: it means “this computer”. Start the app with "
        "“pe-explorer --classroom” and open the address that it prints."
    )
    return note(warning, "error") if is_local else t""


def _table(page: Page, table: tables.Table) -> Html:
    formats = {"npy": ("Download .npy", table.npy), "csv": ("Download CSV", table.csv)}
    limit = t""
    if table.n_cells > tables.CSV_CELLS:
        del formats["csv"]
        limit = (
            t"<small>CSV stops at {tables.CSV_CELLS:,} numbers; this has {table.n_cells:,}.</small>"
        )
    for ending, (_, make) in formats.items():
        if f"save_{ending}" in page.request.presses:
            page.orders.download = f"{table.filename}.{ending}", make()
    buttons = [button(f"save_{ending}", label) for ending, (label, _) in formats.items()]
    return (
        t'{copyable(f"{table.title}, in Python", table.code)}<p class="pe-try">{buttons}{limit}</p>'
    )
