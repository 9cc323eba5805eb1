"""The Share dialog: link, QR code, embed snippet and the table on screen."""

import ipaddress
from functools import lru_cache
from html import escape
from urllib.parse import urlsplit

import segno

from pe_core import tables
from pe_core.ui.links import href, in_use
from pe_core.ui.markup.scene import button
from pe_core.ui.page import Page


def dialog(page: Page) -> str:
    """Return the dialog if it is open. A press of one of its buttons sets `page.download`."""
    if not page.recall("share"):
        return ""
    address = page.recall("address")
    link = page.link_to_share or href(page.name, {"scene": page.scene, **in_use(page)})
    url = address + link.removeprefix("./")
    embedded = escape(f"{url}{'&' if '?' in url else '?'}embed=true")
    parts = [
        reach_warning(address),
        _note(f"{page.not_in_link} is not in the link.", "info") if page.not_in_link else "",
        copyable("Link to this room" if page.link_to_share else "Link to this scene", url),
        copyable(
            "Embed in a course site",
            f'<iframe src="{embedded}" title="Positional Encoding Explorer" '
            'width="100%" height="720"></iframe>',
        ),
        _table(page, page.table) if page.table else "",
    ]
    return (
        '<dialog id="share" data-field="share" aria-labelledby="share_title"><form method="dialog">'
        '<h2 id="share_title">Share and save</h2><button aria-label="Close">✕</button></form>'
        f'<div class="pe-columns"><div style="flex-grow: 5">{qr_code(url)}</div>'
        f'<div style="flex-grow: 6">{"".join(parts)}</div></div></dialog>'
    )


@lru_cache(maxsize=32)  # a room's is drawn again at each vote
def qr_code(url: str) -> str:
    try:
        image = segno.make_qr(url, error="l").png_data_uri(scale=8, light="white")
    except segno.DataOverflowError:
        return _note("This link is too long for a QR code. Shorten the sentence.", "error")
    return f'<img class="pe-qr" src="{image}" alt="QR code of the link">'


def copyable(label: str, text: str) -> str:
    return (
        f'<div class="pe-copy"><b>{escape(label)}</b><button type="button" data-action="copy" '
        f'aria-label="Copy: {escape(label)}">Copy</button><pre>{escape(text)}</pre></div>'
    )


def reach_warning(address: str) -> str:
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
    return _note(warning, "error") if is_local else ""


def _note(text: str, kind: str) -> str:
    return f'<p class="pe-note" data-kind="{kind}">{escape(text)}</p>'


def _table(page: Page, table: tables.Table) -> str:
    formats = {"npy": ("Download .npy", table.npy), "csv": ("Download CSV", table.csv)}
    limit = ""
    if table.n_cells > tables.CSV_CELLS:
        del formats["csv"]
        limit = (
            f"<small>CSV stops at {tables.CSV_CELLS:,} numbers; this has {table.n_cells:,}.</small>"
        )
    for ending, (_, make) in formats.items():
        if f"save_{ending}" in page.request.presses:
            page.download = f"{table.filename}.{ending}", make()
    buttons = "".join(button(f"save_{ending}", label) for ending, (label, _) in formats.items())
    return (
        f'{copyable(f"{table.title}, in Python", table.code)}<p class="pe-try">{buttons}{limit}</p>'
    )
