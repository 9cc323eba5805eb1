"""Undo what a notebook, a prompt or pandas puts around the numbers."""

import re

LONGEST_PASTE = 2_000_000  # characters; longer text is a saved file
CLUTTER = re.compile(
    r"""
      ^[ \t]*>>>.*(?:\n\.\.\.(?:[ ].*)?$)*          # Python's prompt, and lines that go on from it
    | ^[ \t]*(?:In[ ]?\[[\d *]*\]:|\.\.\.:|\(Pdb\)|ipdb>|\$[ ]).*
    | ^[ \t]*(?:Out[ ]?)?\[\d+\]:
    | ^[ \t]*\[\d+[ ]rows[ ]x[ ]\d+[ ]columns\]
    | ^(?:Name:.*)?dtype:[ ]\w+
    | (?:torch\.Size|TensorShape)\(\[[\d, ]*\]\)
    | (?<=[a-z_\d])\[[\w:, .-]{0,40}\]              # pe[0, :4] and float32[50,16] hold no values
    """,
    re.MULTILINE | re.VERBOSE,
)


def without_prompts(text: str) -> str:
    """Blank the prompts, the code after them, and the lines that only give a size.

    >>> without_prompts("In [3]: pe[0]\\nOut[3]: array([0., 1.])")
    '\\n array([0., 1.])'
    """
    if len(text) <= LONGEST_PASTE:
        return CLUTTER.sub("", re.sub(r"\r\n?", "\n", text))
    top, bottom = text[:10_000], text[-10_000:]
    ends = without_prompts(top), without_prompts(bottom)
    return text if ends == (top, bottom) else text[10_000:-10_000].join(ends)


def unwrapped(text: str) -> str:
    """Put side by side the blocks into which pandas wraps a wide table."""
    if len(text) > LONGEST_PASTE:
        return text
    parts = re.split(r"\n[ \t]*\n", text.replace("\\\n", "\n"))
    blocks = [[line.split() for line in part.splitlines() if line.strip()] for part in parts]
    blocks = [block for block in blocks if len(block) > 1]
    if len(blocks) > 1:
        blocks[0] = blocks[0][-len(blocks[1]) :]  # less any title
    indexes = {tuple(line[0] for line in block[1:]) for block in blocks}
    has_headers = all(len(block[0]) == len(block[-1]) - 1 for block in blocks)
    if len(blocks) < 2 or len(indexes) > 1 or not has_headers:
        return text
    header = [name for block in blocks for name in block[0]]
    rows = [
        [lines[0][0], *(cell for line in lines for cell in line[1:])]
        for lines in zip(*(block[1:] for block in blocks), strict=True)
    ]
    return "\n".join(" ".join(line) for line in [header, *rows])
