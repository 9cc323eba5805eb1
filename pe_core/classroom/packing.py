"""JSON data as short text, for a browser to keep."""

import base64
import json
from compression import zstd
from typing import Any

MAX_BYTES = 4_000_000  # unpacked


def pack(data: object) -> str:
    return base64.b64encode(zstd.compress(json.dumps(data, ensure_ascii=False).encode())).decode()


def unpack(text: str) -> Any:
    """Return what `pack` was given, or None if `text` is empty or damaged."""
    try:
        return json.loads(zstd.ZstdDecompressor().decompress(base64.b64decode(text), MAX_BYTES))
    except ValueError, RecursionError, zstd.ZstdError:
        return None
