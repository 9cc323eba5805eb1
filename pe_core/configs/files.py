"""Where configs come from: a file, a link, or the short list of well-known models."""

import base64
import json
import re
import zlib
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from pe_core.configs.settings import Config, position_settings

MAX_MEGABYTES = 5
LINK_LENGTH = 3000  # characters: two fit in the 8 kB that web servers allow an address
UNPACKED_BYTES = 100_000


def read(file: BinaryIO) -> dict[str, Any]:
    """Return the position settings of a config.json, to give to `describe`."""
    data = file.read(MAX_MEGABYTES * 10**6 + 1)
    if len(data) > MAX_MEGABYTES * 10**6:
        raise ValueError(f"The file is over {MAX_MEGABYTES} MB, so it is not a config.json.")
    return _parse(data)


def pack(config: Config) -> str:
    """Return a config's position settings as short text for a link.

    >>> unpack(pack({"model_type": "gpt2", "vocab_size": 50257}))
    {'model_type': 'gpt2'}
    """
    data = json.dumps(position_settings(config), separators=(",", ":")).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(packed) > LINK_LENGTH or len(data) > UNPACKED_BYTES:
        raise ValueError("These position settings are too long for a link. Use pe-explorer model.")
    return packed


def unpack(packed: str) -> dict[str, Any]:
    """Return the settings that `pack` wrote."""
    try:
        return _parse(
            zlib.decompressobj().decompress(
                base64.urlsafe_b64decode(packed[:LINK_LENGTH] + "=="), UNPACKED_BYTES
            )
        )
    except ValueError, zlib.error:
        raise ValueError("The config in this link is damaged. Was the link cut short?") from None


@cache
def well_known() -> dict[str, dict[str, Any]]:
    """Return the `label` and the `config` of some well-known models, by their names in links."""
    return json.loads(Path(__file__).with_name("well_known.json").read_bytes())


def _parse(data: bytes) -> dict[str, Any]:
    try:
        text = data.decode(json.detect_encoding(data))
        # print(model.config) puts the name of a class before the JSON. Blanks keep the columns.
        text = re.sub(r"^\s*\w+Config(?=\s*\{)", lambda name: re.sub(r"\w", " ", name[0]), text)
        # An integer too long for any setting is read as a float, and refused by its name.
        config = json.loads(text, parse_int=lambda n: int(n) if len(n) < 100 else float(n))
        return position_settings(config)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"The JSON is broken at {where}: {error.msg}.") from None
    except UnicodeDecodeError:
        raise ValueError("This is not JSON text. Give the model's config.json.") from None
    except RecursionError:
        raise ValueError("The JSON is nested too deeply to be a config.") from None
