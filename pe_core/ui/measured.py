"""Measurements of the real tables. No slider changes them, so a process makes each one once."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import streamlit as st

from pe_core import learned
from pe_core.analysis import consecutive
from pe_core.arguments import Array
from pe_core.lessons import learned_tables as fitted_shift


# Unlike `lru_cache`, this makes a class that arrives together wait for one computation.
@st.cache_resource(
    max_entries=64, show_spinner=False, hash_funcs={FunctionType: lambda f: f.__qualname__}
)
def once(measure: Callable[[Array], Any], model: str, version: str = "learned") -> Any:
    """Return `measure` of a model's table: as "learned", "shuffled", or its "sinusoid" twin."""
    table = learned.table(model)
    if version == "sinusoid":
        return measure(consecutive.encode(0, *table.shape))
    return measure(fitted_shift.shuffled(table) if version == "shuffled" else table)


def beside_sinusoid(measure: Callable[[Array], Any], model: str) -> tuple[Any, Any]:
    """Return `measure` of a model's table, and of the sinusoid of the same size."""
    return once(measure, model), once(measure, model, "sinusoid")
