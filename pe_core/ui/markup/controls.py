"""Controls and fields as HTML. `static/controls.js` reads their `data-` attributes."""

from functools import lru_cache

from pe_core.teaching import typed
from pe_core.ui.blocks import Choice, Control, Field, Sentence, Slider, Upload
from pe_core.ui.links import limited
from pe_core.ui.markup import Html, Markup
from pe_core.ui.markup.elements import PLAIN, action
from pe_core.ui.page import Page

AS_CODE = 'data-live autocapitalize="off" autocorrect="off" autocomplete="off" spellcheck="false"'
SIDE_BY_SIDE = 22  # characters of options, with 3 for each gap, that a phone has room for


def bar(page: Page) -> Html:
    """Return the controls that stand above the scene."""
    shown = [control(each) for each in page.controls.values() if each.shown and not each.inline]
    sliders = [each for each in page.controls.values() if isinstance(each, Slider)]
    row = t'<div class="pe-bar">{shown}{_exact(sliders) if sliders else ""}</div>'
    limits = [t'<p class="pe-limited" role="status">{text}</p>' for text in limited(page)]
    return t"{row if shown else ''}{limits}"


def control(block: Control) -> Html:
    name, label = block.name, block.label
    named = t'id="setting_{name}" data-setting="{name}"'
    caption = t'<label for="setting_{name}" translate="no">{label}</label>'
    match block:
        case Slider():
            kind, body = "slider", _slider(block, caption, named)
        case Sentence(typed=text):
            kind = "sentence"
            body = (
                t'{caption}<input type="text" {named} value="{text}" maxlength="2000" '
                t'placeholder="{block.placeholder}"{_flag(AS_CODE, block.code)}>'
            )
        case Choice() if sum(len(text) + 3 for text in block.options.values()) > SIDE_BY_SIDE:
            options = [
                t'<option value="{key}"{_flag("selected", key == block.value)}>{text}</option>'
                for key, text in block.options.items()
            ]
            kind, body = "list", t"{caption}<select {named}>{options}</select>"
        case Choice():
            options = [
                t'<label><input type="radio" name="{name}" data-setting="{name}" '
                t'value="{key}"{_flag("checked", key == block.value)}>{text}</label>'
                for key, text in block.options.items()
            ]
            kind = "switch"
            body = (
                t'<span translate="no">{label}</span>'
                t'<div role="radiogroup" aria-label="{label}">{options}</div>'
            )
    # The last class is the one that Streamlit gives its own controls, so tools find either kind.
    return t'<div id="control_{name}" class="pe-control pe-{kind} st-key-{name}">{body}</div>'


def _flag(attributes: str, is_set: bool) -> Markup | None:
    return Markup(f" {attributes}") if is_set else None


def _slider(block: Slider, caption: Html, named: Html) -> Html:
    play = action("play", "", t'aria-label="Play {block.label}" aria-pressed="false"')
    value = typed.spell(block.value)
    return (
        t'{caption}<output aria-hidden="true" translate="no">{value}</output>'
        t"{play if block.play else ''}"
        t'<input type="range" {named} min="0" max="{len(block.stops) - 1}" '
        t'value="{block.stops.index(block.value)}" aria-valuetext="{value}" '
        t'data-stops="{_spelled(block.stops)}">'
    )


@lru_cache(maxsize=256)
def _spelled(stops: tuple[float, ...]) -> str:
    return " ".join(map(typed.spell, stops))


def _exact(sliders: list[Slider]) -> Html:
    """Return the tucked-away fields in which any slider's value can be typed."""
    fields = []
    for each in sliders:
        name, error = f"exact_{each.name}", None
        if each.refused:
            error = t'<small role="alert">{each.label} must be {each.setting.allowed}.</small>'
        fields.append(
            t'<label class="st-key-{name}">{each.label}<input type="text" id="{name}" '
            t'data-field="{name}" autocomplete="off" maxlength="40" '
            t'placeholder="{typed.spell(each.value)}">{error}</label>'
        )
    return (
        t'<details id="exact" class="pe-exact pe-drop"><summary>Type</summary>'
        t"<div>{fields}</div></details>"
    )


def field(block: Field) -> Html:
    name = block.name
    named = (
        t'id="field_{name}" data-field="{name}" placeholder="{block.placeholder}" '
        t'autocomplete="off"'
    )
    box = t'<textarea {named} rows="{block.lines}"></textarea>'
    return (
        t'<div class="pe-field"><label for="field_{name}">{block.label}</label>'
        t"{box if block.lines > 1 else t'<input type="text" {named}>'}"
        t"{submit(block.button, f'field_{name}') if block.button else ''}</div>"
    )


def submit(label: str, box: str) -> Html:
    """Return a button that sends what is in the box with the id `box`, changed or not."""
    return action("submit", label, t'{PLAIN} data-box="{box}"')


def upload(block: Upload) -> Html:
    name, size = block.name, block.max_megabytes
    limit = f"{size:g} MB" if size >= 1 else f"{1000 * size:g} kB"
    paste = (
        t'<label>{block.paste}<textarea id="paste_{name}" data-upload="{name}" rows="3" '
        t'spellcheck="false"></textarea></label>{submit("Use this text", f"paste_{name}")}'
    )
    return (
        t'<div class="pe-upload">{paste if block.paste else ""}'
        t"<label>{block.label} (up to {limit})"
        t'<input type="file" id="file_{name}" data-upload="{name}"></label></div>'
    )
