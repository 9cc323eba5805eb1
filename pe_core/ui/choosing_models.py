"""Choose a model's config: a well-known one, or the reader's own, which then lives in the link."""

from typing import BinaryIO, NamedTuple

from pe_core import configs, ui
from pe_core.configs import files

# The link's parameter for each of the reader's configs, and its label.
OWN = {"config": "Your config", "earlier": "Your earlier config"}


class Chosen(NamedTuple):
    label: str
    model: configs.Model


def choose() -> list[Chosen]:
    """Draw the two choices, and return one model or two."""
    known = {name: entry["config"] for name, entry in files.well_known().items()}
    labels = {name: entry["label"] for name, entry in files.well_known().items()}
    for name, label in OWN.items():
        if packed := _packed(name):
            try:
                known[name] = files.unpack(packed)
                configs.describe(known[name])
                labels[name] = label
            except ValueError as error:
                ui.note(f"{label} cannot be shown. {error}", "error")
    first = ui.choice("model", "Model", labels)
    second = ui.choice("beside", "Beside it", {"none": "Nothing", **labels})
    names = dict.fromkeys(name for name in (first, second) if name != "none")
    return [Chosen(labels[name], configs.describe(known[name])) for name in names]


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
        before = _packed("earlier") if packed == _packed("config") else _packed("config")
        ui.go(ui.here(model="config", config=packed, earlier=before, layers=""))


def _packed(name: str) -> str:
    return ui.sentence(name, OWN[name], "", limit=files.LINK_LENGTH, shown=False)


def _check_and_pack(file: BinaryIO) -> str:
    config = configs.read(file)
    configs.describe(config)
    return files.pack(config)
