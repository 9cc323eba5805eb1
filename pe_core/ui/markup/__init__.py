"""A recorded page as HTML. No Streamlit.

All of it is built from template strings, whose values `html` escapes.
"""

from html import escape
from string.templatelib import Template

from pe_core.figures.templates import fill


class Markup(str):
    """Finished HTML. Joining or formatting it gives ordinary text again, which gets escaped."""


type Html = Template | Markup


def html(content: Html) -> Markup:
    """Return HTML in which every value that is not already markup is escaped.

    >>> name = "<b>"
    >>> html(t"<p>{name} {t'<i>{name}</i>'}</p>")
    '<p>&lt;b&gt; <i>&lt;b&gt;</i></p>'
    """
    return Markup(fill(t"{content}", escape, Markup))
