"""Write pe_core/ui/web/protocol.py as types for `tsc`: python -m scripts.protocol"""

from collections.abc import Mapping
from pathlib import Path
from types import NoneType
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict

from pe_core.ui.web import protocol

TARGET = Path(__file__).with_name("protocol.d.ts")
NAMES = {str: "string", float: "number", int: "number", bool: "boolean", NoneType: "null"}


def typescript(kind: Any) -> str:
    parts, origin = [*map(typescript, get_args(kind))], get_origin(kind)
    if origin is None:
        return NAMES.get(kind) or kind.__name__
    forms: dict[object, str] = {list: "{0}[]", tuple: "[{0}, {1}]", Union: "{0} | {1}"}
    return (forms | dict.fromkeys([dict, Mapping], "Record<{0}, {1}>"))[origin].format(*parts)


def declarations() -> str:
    lines = ["// Written by `python -m scripts.protocol`."]
    for shape in filter(is_typeddict, vars(protocol).values()):
        lines.append(f"export interface {shape.__name__} {{")
        for name, kind in get_type_hints(shape).items():
            lines.append(f"  {name}{'?' * (name in shape.__optional_keys__)}: {typescript(kind)};")
        lines.append("}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    TARGET.write_text(declarations(), encoding="utf-8")
