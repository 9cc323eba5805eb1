"""The few pieces of HTML that the classroom's pages share."""

from html import escape

PRIMARY = 'class="pe-primary"'


def button(name: str, value: object, label: str, attributes: str = "") -> str:
    """Return a button whose press carries `value`."""
    return (
        f'<button type="button" data-press="{name}" value="{escape(str(value))}" {attributes}>'
        f"{escape(label)}</button>"
    )


def sentence(error: Exception) -> str:
    """Return an error's text as a sentence."""
    said = str(error).removesuffix(".")
    return f"{said[:1].upper()}{said[1:]}."
