"""Read the training text, and keep its last tenth apart."""

import hashlib
from pathlib import Path

from pe_core.arguments import Array
from pe_core.lab import characters

SHA256 = "86c4e6aa9db7c042ec79f339dcb96d42b0075e16b8fc2e86bf0ca57e2dc565ed"


def split(path: Path) -> tuple[Array, Array]:
    """Return the tokens to train on and the tokens held out."""
    if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != SHA256:
        raise SystemExit(f"{path} is not Tiny Shakespeare: docs/models.md says where to get it.")
    tokens = characters.tokens(path.read_text(encoding="utf-8"))
    cut = len(tokens) * 9 // 10
    return tokens[:cut], tokens[cut:]
