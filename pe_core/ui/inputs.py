"""The controls. Each one's name is its URL parameter, and each shows the value in use.

A control leaves the reader's value in the address, even when it cannot use it or has it as its
default, since another scene may give the same name another range or default.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pe_core.teaching import typed
from pe_core.ui import blocks, fields
from pe_core.ui.page import current
from pe_core.ui.settings import SENTENCE_LIMIT, SHARED, Setting


def controls(*names: str) -> tuple[Any, ...]:
    """Draw sliders for the shared settings, and return their values."""
    return tuple(shared(name) for name in names)


def shared(name: str, *, stops: Sequence[float] | None = None, **options: Any) -> Any:
    """Draw one shared setting's slider, with other `stops` or any option of `slider`."""
    setting = SHARED[name] if stops is None else replace(SHARED[name], stops=stops)
    return _slider(name, setting, **{"play": name in ("pos", "offset"), **options})


def slider(
    name: str,
    label: str,
    stops: Sequence[float],
    default: float,
    *,
    low: float | None = None,
    high: float | None = None,
    step: int | None = 1,
    **options: Any,
) -> Any:
    """Draw a slider of the page's own, and return its value.

    Any multiple of `step` (any number, if it is None) from `low` to `high` can be typed or
    linked. They default to the first and last stops. The options are those of `_slider`.
    """
    low, high = min(stops) if low is None else low, max(stops) if high is None else high
    return _slider(name, Setting(label, stops, default, low, high, step), **options)


def slider_like(shared: str, name: str, label: str, default: float, **options: Any) -> Any:
    """Draw a second slider with the stops and legal values of a shared one."""
    return _slider(name, replace(SHARED[shared], label=label, default=default), **options)


def _slider(
    name: str,
    setting: Setting,
    *,
    least: float | None = None,
    most: float | None = None,
    play: bool = False,
    shown: bool = True,
    inline: bool = False,
) -> float:
    """`least` and `most` are the range that the other controls allow now."""
    page = current.get()
    low, high = setting.low if least is None else least, setting.high if most is None else most
    now = replace(setting, low=low, high=high)
    entered = page.recall(f"exact_{name}").strip()
    exact = now.read(entered) if entered else None
    wanted = setting.read(page.request.query.get(name, "")) if exact is None else exact
    value = min(max(setting.default if wanted is None else wanted, low), high)
    stops = _within((*setting.stops, setting.default), low, high)
    if value not in stops:
        stops = tuple(sorted([*stops, value]))
    refused = entered if exact is None else ""
    label = setting.label
    _add(blocks.Slider(name, label, value, shown, inline, now, stops, play, refused))
    if exact is not None:
        fields.remember(f"exact_{name}", "")  # taken: the browser need hold it no longer
    # A shared setting has one default everywhere, so the address need not hold it.
    is_implied = name in SHARED and wanted == setting.default
    text = "" if wanted is None or is_implied else typed.spell(wanted)
    if page.request.query.get(name, "") != text:
        page.orders.amended.setdefault(name, text)
    return value


@lru_cache(maxsize=256)
def _within(stops: tuple[float, ...], low: float, high: float) -> tuple[float, ...]:
    """Return the stops in order. Where the range cuts them short, its end is a stop too."""
    return tuple(sorted({min(max(stop, low), high) for stop in stops}))


def choice(
    name: str,
    label: str,
    options: Sequence[str] | Mapping[str, str],
    *,
    shown: bool = True,
    inline: bool = False,
) -> str:
    """Draw a choice among words, or `{id: label}`, and return its id. The first is the default."""
    labels = options if isinstance(options, Mapping) else {word: word for word in options}
    default, wanted = next(iter(labels)), current.get().request.query.get(name, "")
    value = wanted if wanted in labels else default
    _add(blocks.Choice(name, label, value, shown, inline, labels))
    return value


def sentence(
    name: str,
    label: str,
    default: str,
    *,
    limit: int = SENTENCE_LIMIT,
    placeholder: str = "",
    code: bool = False,
    shown: bool = True,
    inline: bool = False,
) -> str:
    """Draw a field for a short text, and return it. Past the `limit`, say so and use `default`.

    The page follows `code` as it is typed, and a phone does not correct it.
    """
    page = current.get()
    text = page.request.query.get(name, default)
    fits = len(text) <= limit
    value = text if fits else default
    _add(blocks.Sentence(name, label, value, shown, inline, text, placeholder, code))
    if fits:
        return text
    problem = (
        f"That is {len(text):,} characters, and the limit is {limit:,}. "
        "The example stands in until you shorten it."
    )
    page.add(blocks.Note(problem, "error"))
    return default


def _add(control: blocks.Control) -> None:
    page = current.get()
    page.controls.pop(control.name, None)  # one that is declared again moves to its new place
    page.controls[control.name] = control
    if control.inline and control.shown:
        page.add(control)
