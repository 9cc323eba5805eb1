"""Ways to take out of a scene's picture what a step has not taught."""

from collections.abc import Callable
from typing import Any

type Layout = dict[str, Any]  # a shallow copy: replace its parts, and do not change them


def top(height: int) -> Callable[[Layout], None]:
    """Keep only the top of a canvas."""

    def trim(layout: Layout) -> None:
        layout["yaxis"] = layout["yaxis"] | {"range": [height, 0]}
        layout["meta"]["drawn_at"] = [layout["meta"]["drawn_at"][0], height]

    return trim


def no_handles(layout: Layout) -> None:
    layout["meta"]["handles"] = []


def no_head_strip(layout: Layout) -> None:
    """Give a model's layers the room that its head's columns had."""
    layout |= {"shapes": [], "annotations": [], "margin": layout["margin"] | {"b": 42}}
    layout["yaxis"] = layout["yaxis"] | {"domain": [0, 1]}
