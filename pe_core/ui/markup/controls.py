"""Controls and fields as HTML. `static/controls.js` reads their `data-` attributes."""

from functools import lru_cache
from html import escape

from pe_core.teaching import typed
from pe_core.ui.blocks import Choice, Control, Field, Sentence, Slider, Upload
from pe_core.ui.page import Page

AS_CODE = 'data-live autocapitalize="off" autocorrect="off" autocomplete="off" spellcheck="false"'
SIDE_BY_SIDE = 22  # characters of options, with 3 for each gap, that a phone has room for


def bar(page: Page) -> str:
    """Return the controls that stand above the scene."""
    shown = [control(each) for each in page.controls.values() if each.shown and not each.inline]
    if not shown:
        return ""
    sliders = [each for each in page.controls.values() if isinstance(each, Slider)]
    return f'<div class="pe-bar">{"".join(shown)}{_exact(sliders) if sliders else ""}</div>'


def control(block: Control) -> str:
    name, label = escape(block.name), escape(block.label)
    named = f'id="setting_{name}" data-setting="{name}"'
    caption = f'<label for="setting_{name}">{label}</label>'
    match block:
        case Slider():
            kind, body = "slider", _slider(block, caption, named)
        case Sentence(typed=text):
            kind = "sentence"
            body = (
                f'{caption}<input type="text" {named} value="{escape(text)}" maxlength="2000" '
                f'placeholder="{escape(block.placeholder)}"{_flag(AS_CODE, block.code)}>'
            )
        case Choice() if sum(len(text) + 3 for text in block.options.values()) > SIDE_BY_SIDE:
            options = "".join(
                f'<option value="{escape(key)}"{_flag("selected", key == block.value)}>'
                f"{escape(text)}</option>"
                for key, text in block.options.items()
            )
            kind, body = "list", f"{caption}<select {named}>{options}</select>"
        case Choice():
            options = "".join(
                f'<label><input type="radio" name="{name}" data-setting="{name}" '
                f'value="{escape(key)}"{_flag("checked", key == block.value)}>'
                f"{escape(text)}</label>"
                for key, text in block.options.items()
            )
            kind = "switch"
            body = (
                f'<span>{label}</span><div role="radiogroup" aria-label="{label}">{options}</div>'
            )
    # The last class is the one that Streamlit gives its own controls, so tools find either kind.
    return f'<div id="control_{name}" class="pe-control pe-{kind} st-key-{name}">{body}</div>'


def _flag(name: str, is_set: bool) -> str:
    return f" {name}" if is_set else ""


def _slider(block: Slider, caption: str, named: str) -> str:
    play = (
        f'<button type="button" data-action="play" aria-label="Play {escape(block.label)}" '
        'aria-pressed="false"></button>'
    )
    value = typed.spell(block.value)
    return (
        f'{caption}<output aria-hidden="true">{value}</output>{play if block.play else ""}'
        f'<input type="range" {named} min="0" max="{len(block.stops) - 1}" '
        f'value="{block.stops.index(block.value)}" aria-valuetext="{value}" '
        f'data-stops="{_spelled(block.stops)}">'
    )


@lru_cache(maxsize=256)
def _spelled(stops: tuple[float, ...]) -> str:
    return " ".join(map(typed.spell, stops))


def _exact(sliders: list[Slider]) -> str:
    """Return the tucked-away fields in which any slider's value can be typed."""
    fields = []
    for each in sliders:
        name, label = f"exact_{escape(each.name)}", escape(each.label)
        error = f'<small role="alert">{label} must be {each.setting.allowed}.</small>'
        fields.append(
            f'<label class="st-key-{name}">{label}<input type="text" id="{name}" '
            f'data-press="{name}" autocomplete="off" maxlength="40" '
            f'placeholder="{typed.spell(each.value)}" value="{escape(each.refused)}">'
            f"{error if each.refused else ''}</label>"
        )
    return (
        '<details id="exact" class="pe-exact pe-drop"><summary>Type</summary>'
        f"<div>{''.join(fields)}</div></details>"
    )


def field(block: Field) -> str:
    name = escape(block.name)
    named = (
        f'id="field_{name}" data-field="{name}" placeholder="{escape(block.placeholder)}" '
        'autocomplete="off"'
    )
    box = f'<textarea {named} rows="{block.lines}"></textarea>'
    # Leaving the box is what sends it, so the button has nothing more to do.
    button = f'<button type="button" class="pe-button">{escape(block.button)}</button>'
    return (
        f'<div class="pe-field"><label for="field_{name}">{escape(block.label)}</label>'
        + (box if block.lines > 1 else f'<input type="text" {named}>')
        + f"{button if block.button else ''}</div>"
    )


def upload(block: Upload) -> str:
    name, size = escape(block.name), block.max_megabytes
    limit = f"{size:g} MB" if size >= 1 else f"{1000 * size:g} kB"
    paste = (
        f'<label>{escape(block.paste)}<textarea id="paste_{name}" data-upload="{name}" rows="3" '
        'spellcheck="false"></textarea></label><button type="button" class="pe-button">'
        "Use this text</button>"
    )
    return (
        f'<div class="pe-upload">{paste if block.paste else ""}'
        f"<label>{escape(block.label)} (up to {limit})"
        f'<input type="file" id="file_{name}" data-upload="{name}"></label></div>'
    )
