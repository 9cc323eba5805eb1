"""Every documented function of the later schemes and of the lab refuses a bad argument by name."""

import inspect

import numpy as np
import pytest

from pe_core import alibi, grid, learned, relative, rope
from pe_core.analysis import anatomy
from pe_core.lab import characters, model, reading, trained

MODULES = [rope, alibi, relative, grid, learned, anatomy, characters]
FUNCTIONS = [
    function
    for module in MODULES
    for name, function in vars(module).items()
    if not name.startswith("_")
    and inspect.isfunction(inspect.unwrap(function))
    and function.__module__ == module.__name__
]
FUNCTIONS += [model.forward, reading.losses, reading.attention_maps, trained.weights]

ROWS, TOKENS = np.arange(20.0).reshape(5, 4) ** 2, np.arange(5)
GOOD = {
    **dict.fromkeys(["d_head", "d_model", "height", "width", "n_heads", "n_pos"], 4),
    **dict.fromkeys(["pos", "degrees", "positions", "base"], 1),
    **dict.fromkeys(["x", "table", "ids"], ROWS),
    **dict.fromkeys(["parts", "sections", "axes"], (1, 2)),
    "patches": ROWS.reshape(2, 5, 2),
    **dict.fromkeys(["tokens", "key_minus_query"], TOKENS),
    "model": "vit",
    "path": ROWS[:, :3],
    "scheme": "t5",
    "text": "To be",
    "weights": trained.weights("t5"),
}
JUNK = [None, "junk", object(), float("nan"), {}, [[1], [1, 2]], np.array([[np.inf]]), 1j]
JUNK += [np.array(["a", "b"])]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda f: f"{f.__module__}.{f.__name__}")
def test_junk_in_any_argument_is_refused_by_name(function):
    parameters = inspect.signature(function).parameters
    good = {name: GOOD[name] for name, p in parameters.items() if p.default is p.empty}
    function(**good)
    for name, parameter in parameters.items():
        for junk in JUNK:
            if junk is not parameter.default and not (name == "text" and isinstance(junk, str)):
                with pytest.raises(ValueError, match=f"^{name}.* must be .*, not "):
                    function(**good | {name: junk})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: model.forward(trained.weights("none"), TOKENS, "xpos"), "scheme must be one of"),
        (lambda: model.forward(trained.weights("none"), TOKENS, "t5"), "weights' table must be"),
        (
            lambda: model.forward(trained.weights("t5"), TOKENS, "shaw"),
            r"shape must be \(3, 33, 16",
        ),
        (lambda: model.forward(trained.weights("t5"), TOKENS, "t5", turn=abs), "turn must be None"),
        (lambda: model.forward(trained.weights("t5"), TOKENS - 1, "t5"), "from 0 to 65"),
        (lambda: model.forward(trained.weights("t5"), TOKENS + 62, "t5"), "from 0 to 65"),
        (lambda: model.forward(trained.weights("learned"), np.arange(65), "learned"), "64 rows"),
        (lambda: anatomy.components(np.ones((3, 3))), "rows that are not all the same"),
        (lambda: anatomy.cosines(ROWS, 5), "rows must be a whole number from 0 to 4, not 5"),
    ],
)
def test_arguments_that_do_not_fit_each_other(call, message):
    with pytest.raises(ValueError, match=message):
        call()
