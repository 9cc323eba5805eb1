"""Choose a model's config: a well-known one, or the reader's own, which then lives in the link."""

from typing import BinaryIO

from pe_core import configs, ui
from pe_core.configs import Model, Rope, files, report
from pe_core.ui import page

# The link's parameter for each of the reader's configs, and its label.
OWN = {"config": "Your config", "earlier": "Your earlier config"}


def choose() -> dict[str, Model]:
    """Draw the two choices, and return one model or two, by their labels."""
    known = {name: entry["config"] for name, entry in files.well_known().items()}
    labels = {name: entry["label"] for name, entry in files.well_known().items()}
    for name, label in OWN.items():
        if packed := page.current.get().query.get(name):
            try:
                known[name] = files.unpack(packed)
                configs.describe(known[name])
                labels[name] = label
            except ValueError as error:
                ui.note(f"{label} cannot be shown. {error}", "error")
    first = ui.choice("model", "Model", labels)
    second = ui.choice("beside", "Beside it", {"none": "Nothing", **labels})
    names = dict.fromkeys(name for name in (first, second) if name != "none")
    for name in names.keys() & OWN.keys():  # Share carries the controls, so only what is shown
        ui.sentence(name, OWN[name], "", limit=files.LINK_LENGTH, shown=False)
    chosen = {labels[name]: configs.describe(known[name]) for name in names}
    for label, model in chosen.items():
        if model.warnings:
            ui.note(f"{label}: {' '.join(model.warnings)}", "error")
    return chosen


def _one_rope(model: Model, *, ask: bool) -> Rope:
    """Return the RoPE to describe. Where layers differ, that with the longest reach comes first."""
    ropes = sorted(model.known_groups, key=lambda rope: rope.frequencies().min())
    if len(ropes) == 1 or not ask:
        return ropes[0]
    # An option's id is its first layer, or its place where the layers are not known.
    by_id = {str(rope.layers[0] if rope.layers else at): rope for at, rope in enumerate(ropes)}
    labels = {key: report.layers(r) if r.layers else report.name(r) for key, r in by_id.items()}
    return by_id[ui.choice("layers", "Layers", labels)]


def with_rope(models: dict[str, Model]) -> tuple[dict[str, Rope], int, list[int]]:
    """Return a RoPE for each model that has one, the text's length, and its slider's stops."""
    turning = [label for label, model in models.items() if model.known_groups]
    if not turning:
        return {}, 1, []
    ropes = {label: _one_rope(models[label], ask=label == turning[0]) for label in turning}
    advertised = [models[label].advertised_length or 4096 for label in turning]
    stops = [2**power for power in range(4, (2 * max(*advertised, 256)).bit_length())]
    stops = sorted({*stops, *advertised} - {1, 2, 3})
    length = ui.slider("length", "Text length", stops, advertised[0], low=1, high=2 * 10**9)
    label, rope = next(iter(ropes.items()))
    title = f"The frequencies of {label}, {report.layers(rope)}, at {length:,} tokens"
    ui.offer_table(rope.export(title, length))
    return ropes, length, sorted({*stops, max(length, 4)})


def ask(showing: str) -> None:
    """Take a config.json, and go to the link that holds its position settings."""
    given = ui.upload(
        "own_config",
        "Or upload it",
        max_megabytes=files.MAX_MEGABYTES,
        paste="Paste your model's config.json",
    )
    if given is None:
        return
    try:
        packed = given.read(_check_and_pack)
    except ValueError as error:
        ui.note(f"{given.name} is not in use, so the picture is of {showing}. {error}", "error")
        return
    if ui.pressed("own_config") is not None:
        query = page.current.get().query
        before = query.get("earlier" if packed == query.get("config") else "config", "")
        ui.go(ui.here(model="config", config=packed, earlier=before, layers=""))


def _check_and_pack(file: BinaryIO) -> str:
    config = configs.read(file)
    configs.describe(config)
    return files.pack(config)
