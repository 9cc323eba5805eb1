"""The controls in the bar. Each one's name is its key and its URL parameter."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pe_core.teaching import typed
from pe_core.ui import links, page
from pe_core.ui.settings import SENTENCE_LIMIT, SHARED, Setting


def controls(*names: str) -> tuple[Any, ...]:
    """Draw sliders for the shared settings, and return their values."""
    return tuple(_slider(name, SHARED[name]) for name in names)


def slider(
    name: str,
    label: str,
    stops: Sequence[float],
    default: float,
    *,
    low: float | None = None,
    high: float | None = None,
    step: int | None = 1,
    shown: bool = True,
) -> Any:
    """Draw a slider of the page's own, and return its value.

    Any multiple of `step` (any number, if it is None) from `low` to `high` can be typed or
    linked. They default to the first and last stops. One that is not `shown` is set by a chart.
    """
    low, high = min(stops) if low is None else low, max(stops) if high is None else high
    return _slider(name, Setting(label, stops, default, low, high, step), shown=shown)


def slider_like(shared: str, name: str, label: str, default: float) -> Any:
    """Draw a second slider with the stops and legal values of a shared one."""
    return _slider(name, replace(SHARED[shared], label=label, default=default))


def _slider(name: str, setting: Setting, *, shown: bool = True) -> float:
    this = page.current.get()
    this.sliders[name] = setting
    spelling = st.query_params.get(name, "")
    linked = setting.read(spelling)
    chosen = setting.read(str(st.session_state.get(name)))
    extra: set[Any] = {setting.default, linked, chosen}
    stops = {*(setting.stops if shown else (setting.low, setting.high)), *extra} - {None}
    with app_wide():
        place = this.bar if shown else _unseen(name)
        value: float = place.select_slider(
            setting.label,
            sorted(stops),
            setting.default,
            # Streamlit knows a stop by its label, so a link's "5e5" has to be the label.
            format_func=lambda stop: (
                spelling if stop == linked != setting.default else typed.spell(stop)
            ),
            key=name,
            bind="query-params",
        )
    # A preview counts only while the slider still rests where the drag began.
    if this.held.get("name") == name and setting.read(str(this.held.get("from"))) == value:
        held = setting.read(str(this.held.get("value")))
        return value if held is None else held
    return value


@contextmanager
def app_wide() -> Iterator[None]:
    """Count what is drawn inside as the whole app's, not as this page's.

    On a change of page Streamlit strips from the URL whatever the last page's own controls
    had bound, even if the link asks for it.
    """
    context: Any = get_script_run_ctx()
    with context.run_with_active_hash(context.pages_manager.main_script_hash):
        yield


def keep_carried() -> None:
    """Keep in the URL the shared settings that this scene does not use, by unseen controls."""
    this = page.current.get()
    for name in links.carried():
        if name in this.sliders or name in this.words:
            continue
        if name in SHARED:
            _slider(name, SHARED[name], shown=False)
        else:
            with app_wide():
                _unseen(name).text_input(name, key=name, bind="query-params")


def _unseen(name: str) -> DeltaGenerator:
    return page.current.get().bar.container(key=f"unseen_{name}")  # page.css hides it


def choice(name: str, label: str, options: Sequence[str]) -> str:
    """Draw a choice among a few words, and return the chosen one. The first is the default."""
    this = page.current.get()
    this.words.append(name)
    with app_wide():
        if sum(len(option) + 3 for option in options) > 22:
            return this.bar.selectbox(
                label, options, key=name, bind="query-params", filter_mode=None
            )
        chosen = this.bar.segmented_control(
            label, options, default=options[0], required=True, key=name, bind="query-params"
        )
    return chosen or options[0]


def sentence(name: str, label: str, default: str) -> str:
    """Draw a field for a short text, and return it. Past the limit, say so and use `default`."""
    this = page.current.get()
    this.words.append(name)
    with app_wide():
        text = this.bar.text_input(label, default, key=name, bind="query-params")
    if len(text) <= SENTENCE_LIMIT:
        return text
    st.error(
        f"That is {len(text):,} characters, and the limit is {SENTENCE_LIMIT}. "
        "The example stands in until you shorten it."
    )
    return default


def exact_fields() -> None:
    """Draw the tucked-away fields in which any slider's value can be typed."""
    this = page.current.get()
    if not this.sliders:
        return
    panel = this.bar.popover("Type", key="exact", on_change="rerun")
    if panel.open:
        for name, setting in this.sliders.items():
            key = f"exact_{name}"
            now = typed.spell(st.session_state[name])
            text = panel.text_input(
                setting.label, placeholder=now, key=key, on_change=_take, args=(name, setting)
            )
            if text.strip():
                panel.error(f"{setting.label} must be {setting.allowed}.")


def _take(name: str, setting: Setting) -> None:
    value = setting.read(st.session_state[f"exact_{name}"])
    if value is not None:
        st.session_state[name] = value
        st.session_state[f"exact_{name}"] = ""
