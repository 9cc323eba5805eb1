"""Fill a template string so that its values stay text: in HTML, Markdown or a chart's label."""

from collections.abc import Callable
from string.templatelib import Template, convert


def fill(template: Template, escape: Callable[[str], str], trusted: type[str]) -> str:
    """Return the template's text, with each value escaped unless it is of the `trusted` type.

    A value may be another template, or a list of values. None gives nothing.

    >>> class Loud(str): ...
    >>> fill(t"a {'b'} {[Loud('c'), t'd', None]} {0.5:.0%}", str.upper, Loud)
    'a B cd 50%'
    """

    def text(value: object, spec: str = "") -> str:
        if isinstance(value, str):
            return value if isinstance(value, trusted) else escape(format(value, spec))
        if isinstance(value, Template):
            return "".join(
                [
                    part
                    if isinstance(part, str)
                    else text(convert(part.value, part.conversion), part.format_spec)
                    for part in value
                ]
            )
        if isinstance(value, list):
            return "".join(map(text, value))
        return "" if value is None else escape(format(value, spec))

    return text(template)
