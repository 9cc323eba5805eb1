r"""The teacher's words: plain text, with `$maths$` in it. `\$` is a dollar sign.

As in Pandoc, maths has no space just inside its dollars and no digit just after them, so prices
stay text. So does a formula with one of KaTeX's `\html` commands, which could restyle the page.
"""

import re

_MARKED = re.compile(r"\\\$|\$(?![\s$])((?:\\(?!html).|[^\\$])+)(?<!\s)\$(?!\d)")


def split(text: str) -> list[str]:
    """Return plain text and maths in turn, starting and ending with plain text.

    >>> split("$5 or $6 for $x^2$")
    ['$5 or $6 for ', 'x^2', '']
    """
    first, *rest = _MARKED.split(text)
    pieces = [first]
    for maths, after in zip(rest[::2], rest[1::2], strict=True):
        pieces += [maths, after] if maths else [f"{pieces.pop()}${after}"]
    return pieces


def literal(text: str) -> str:
    """Return words that show `text` exactly as it is."""
    return text if split(text) == [text] else text.replace("$", r"\$")


def plain(text: str) -> str:
    """Return the words for a place that cannot set maths, such as a spreadsheet."""
    return "$".join(split(text))
