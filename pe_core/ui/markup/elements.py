"""The small pieces of HTML that every part of the app uses."""

from pe_core.ui.markup import Html

PLAIN = t'class="pe-button"'


def anchor(text: str | Html, href: str, attributes: Html | None = None) -> Html:
    return t'<a href="{href}" {attributes}>{text}</a>'


def button(name: str, label: str | Html, value: object = "", attributes: Html = PLAIN) -> Html:
    """Return a button whose press `ui.pressed(name)` reports, with its `value`."""
    press = t'data-press="{name}" value="{value}"'
    return t'<button type="button" {press} {attributes}>{label}</button>'


def action(name: str, label: str | Html, attributes: Html | None = None) -> Html:
    """Return a button that the browser handles by itself: see `actions` in static/frame.js."""
    return t'<button type="button" data-action="{name}" {attributes}>{label}</button>'


def note(text: str, kind: str) -> Html:
    return t'<p class="pe-note" data-kind="{kind}" role="status">{text}</p>'
