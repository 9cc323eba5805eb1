"""Every public function of the later schemes and of the lab refuses a bad argument by name."""

import inspect

import numpy as np
import pytest

from pe_core import alibi, grid, learned, relative, rope
from pe_core.analysis import anatomy
from pe_core.lab import characters, measure, model, reading, results, trained
from pe_core.lessons.images_and_audio import patches

MODULES = [rope, alibi, relative, grid, learned, anatomy, patches]
MODULES += [characters, measure, model, reading, results, trained]
FUNCTIONS = [
    function
    for module in MODULES
    for name, function in vars(module).items()
    if not name.startswith("_")
    and inspect.isfunction(inspect.unwrap(function))
    and function.__module__ == module.__name__
]

ROWS, TOKENS = np.arange(20.0).reshape(5, 4) ** 2, np.arange(5)
RUN = model.forward(trained.weights("t5"), TOKENS[:-1], "t5")
GOOD = {
    **dict.fromkeys(["d_head", "d_model", "height", "width", "n_heads", "n_pos", "stop"], 4),
    **dict.fromkeys(["pos", "patch", "start", "by", "degrees", "positions"], 1),
    **dict.fromkeys(["x", "table", "losses", "attention", "curve"], ROWS),
    **dict.fromkeys(["patches", "stream"], ROWS.reshape(2, 5, 2)),
    **dict.fromkeys(["tokens", "key_minus_query"], TOKENS),
    "cosines": np.eye(4),
    "factor": 2,
    "log_probabilities": RUN.log_probabilities,
    "method": "yarn",
    "model": "vit",
    "path": ROWS[:, :3],
    "run": RUN,
    "scheme": "t5",
    "targets": TOKENS[1:],
    "text": "To be",
    "weights": trained.weights("t5"),
}
EXCEPTIONS = {trained.load: {"path": trained.FOLDER / "t5.npz"}, results.in_bands: {"width": 2}}
JUNK = [None, "junk", object(), float("nan"), {}, [[1], [1, 2]], np.array([[np.inf]]), 1j]
JUNK += [np.array(["a", "b"])]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda f: f"{f.__module__}.{f.__name__}")
def test_junk_in_any_argument_is_refused_by_name(function):
    parameters = inspect.signature(function).parameters
    good = {name: GOOD[name] for name, p in parameters.items() if p.default is p.empty}
    good |= EXCEPTIONS.get(function, {})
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
        (lambda: results.in_bands(ROWS, 3), "width must be a divisor of the 4 positions, not 3"),
    ],
)
def test_arguments_that_do_not_fit_each_other(call, message):
    with pytest.raises(ValueError, match=message):
        call()
