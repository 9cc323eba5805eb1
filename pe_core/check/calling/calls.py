"""Match a function's parameters to what can be passed, and keep a record of the calls that fail."""

import functools
import inspect
import itertools
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from inspect import Parameter, Signature
from typing import Any, NamedTuple, NoReturn

import numpy as np

from pe_core.arguments import Array

type Function = Callable[..., Any]
type Form = tuple[str, ...]  # the roles that one call fills

POSITION = r"(?!(max|n|num)_)(\w+_)?(pos(itions?)?(_?id[sx]?)?|indices|(time_?)?steps?)|[pmt]"
LENGTH = r"\w*len(gth)?|(max|n|num)_(pos|seq|tok|step|embeddings|patch|ctx)\w*|block_size|end"
# What people call each role. A name ranks the calls; it is needed only to fill an optional one.
NAMES = {
    "x": r"x|t|x?q|quer(y|ies)\w*|inputs?|tensor|hidden_states|v(ec(tor)?)?",
    "key": r"x?k|keys?(_\w+)?",
    "positions": POSITION,
    "position": POSITION,
    "offset": rf"\w*offset|start\w*|(past|cache)\w*len(gth)?|{POSITION}",
    "length": r"(seq(uence)?_?)?len(gth)?",
    "n_pos": rf"{LENGTH}|positions?|[ntl]",
    "d_model": r"[dc]|d_\w+|(?!seq)\w*(dims?|dimension|width|depth|channels|features|embd|hiddens)"
    r"|(emb\w*|hidden|model|head)_size",
    "d_head": r"d|d_\w+|(head_|rotary_)?dim",
    "side": r"side|size|grid(_size)?",
    "height": r"(\w+_)?(h|height|rows)",
    "width": r"(\w+_)?(w|width|cols|columns)",
    "n_keys": r"(n_)?k(eys?|v)?(_?len(gth)?)?",
    "offsets": r"rel\w*|offsets?|distances?",
    "heads": r"h|\w*heads?",
}
# Arguments that only the author can make.
OWN = r"\w*(cos|sin(?!g)|freq|angle|cis|dim|axis|scal|factor|base|theta|mask|cache|config)\w*"
USUAL_WIDTHS = (64, 128, 32, 16, 8, 256, 512, 96, 80, 48, 768)


class Call(NamedTuple):
    """One way to fill a function's parameters."""

    f: Function
    signature: Signature
    roles: dict[str, str]  # of each parameter that is filled

    def __call__(self, values: Mapping[str, Any]) -> Any:
        given = {name: values[role] for name, role in self.roles.items()}
        bound = inspect.BoundArguments(self.signature, given)
        with warnings.catch_warnings(action="ignore"):
            return self.f(*bound.args, **bound.kwargs)

    def __str__(self) -> str:
        filled = (name if _suits(name, role) else role for name, role in self.roles.items())
        return f"f({', '.join(filled)})"

    def takes(self, *roles: str) -> bool:
        return any(role in self.roles.values() for role in roles)

    @property
    def named(self) -> list[str]:
        """Return the roles that the parameters' names confirm."""
        return [role for name, role in self.roles.items() if _suits(name, role)]


def candidates(f: Function, forms: Iterable[Form], by_name: Form = ()) -> list[Call]:
    """Return each call that f's signature allows, those that its names confirm first.

    The roles in `by_name` are filled besides, if f requires them by name.
    """
    found = []
    for form in forms:
        parameters = _parameters(f, len(form))
        required = {each.name for each in parameters if each.default is each.empty}
        besides = {name: role for name in required for role in by_name if _suits(name, role)}
        free = [each.name for each in parameters if each.name not in besides]
        for names in itertools.permutations(free, len(form)):
            roles = dict(zip(names, form, strict=True)) | besides
            guessed = {name for name, role in roles.items() if not _suits(name, role)}
            is_misplaced = any(_suits(name, role) for name in guessed for role in form)
            # Any whole number would pass for a length, so that is never guessed.
            is_own = any(re.fullmatch(OWN, n.lower()) or roles[n] == "length" for n in guessed)
            if guessed <= required <= {*roles} and not is_misplaced and not is_own:
                found.append(Call(f, Signature(parameters), roles))
    return sorted(found, key=lambda call: -len(call.named))


def with_defaults(f: Function, base: float | None, like: Any) -> Function:
    """Fill the required arguments that have an obvious value. A reference's base is not one."""
    defaults = {r"(p_)?dropout\w*": 0.0, "device": "cpu", "batch(_size)?": 1}
    if base or like is None:
        defaults["(rope_)?(base|theta)"] = base or 10_000.0
    filled = {
        each.name: value
        for each in _parameters(f, 0)
        for pattern, value in defaults.items()
        if each.default is each.empty and re.fullmatch(pattern, each.name)
    }
    return functools.partial(f, **filled) if filled and not _is_module(f) else f


def _suits(name: str, role: str) -> bool:
    return re.fullmatch(NAMES[role], name.lower()) is not None


def _parameters(f: Function, count: int) -> list[Parameter]:
    """Return f's named parameters. If it hides them behind *args, assume `count` of them."""
    with suppress(TypeError, ValueError):  # compiled code may have no signature
        signature = inspect.signature(f if inspect.isclass(f) else getattr(f, "forward", f))
        every = signature.parameters.values()
        named = [p for p in every if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        if not every or next(iter(every)).kind != Parameter.VAR_POSITIONAL:
            return named
    return [Parameter(f"arg{i}", Parameter.POSITIONAL_ONLY) for i in range(count)]


class Library(NamedTuple):
    name: str
    module: str
    floats: type = np.float32
    integers: type = np.int64

    def array(self, values: Array) -> Any:
        """Return a copy, which the author's code may write to."""
        dtype = self.floats if values.dtype.kind == "f" else self.integers
        return sys.modules[self.module].asarray(np.array(values, dtype, order="C"))


LIBRARIES = (
    Library("NumPy", "numpy"),
    Library("PyTorch", "torch"),
    Library("JAX", "jax.numpy", integers=np.int32),
    # PyTorch alone refuses to mix types in a product of matrices.
    Library("PyTorch, positions as floats", "torch", integers=np.float32),
    Library("PyTorch, in float64", "torch", floats=np.float64),
)


def libraries() -> Iterator[Library]:
    """Yield the libraries that the author has imported."""
    return (each for each in LIBRARIES if each.module in sys.modules)


def widths(*functions: Any) -> list[int]:
    """Return the widths to try: any that these modules were built for, and then the usual ones.

    Last come those of arrays that are further off, and so may have nothing to do with position.
    """
    stated, stored, further = [], [], [each for f in functions for each in _behind(f)]
    for module in (each for f in functions for each in _modules(f)):
        own = getattr(module, "__dict__", {})
        for name, value in (own | own.get("_buffers", {}) | own.get("_parameters", {})).items():
            stated += [value] if type(value) is int and _suits(name, "d_model") else []
            stored.append(value)
        further += module.buffers() if _is_module(module) else []
    found = [*stated, *_of_caches(stored), *USUAL_WIDTHS, *_of_caches(further)]
    return [each for each in dict.fromkeys(found) if 6 <= each <= 1024 and each % 2 == 0]


def _of_caches(values: list[Any]) -> list[int]:
    """A cache has a column for each pair, or for each column. An axis of 2 holds cos and sin."""
    shapes = [each.shape for each in values if isinstance(getattr(each, "shape", None), tuple)]
    return [n * last for each in shapes for last in [a for a in each if a > 2][-1:] for n in (2, 1)]


def _behind(f: Any) -> list[Any]:
    """Return f itself, a method's owner, or whatever a wrapper names."""
    if inspect.isfunction(f):
        with suppress(ValueError):  # a name that it closes over has no value yet
            named = inspect.getclosurevars(f)
            return [*named.nonlocals.values(), *named.globals.values()]
    return [getattr(f, "__self__", f)]


def _modules(f: Any) -> list[Any]:
    return [each for each in _behind(f) if each is f or inspect.ismethod(f) or _is_module(each)]


def _is_module(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].nn.Module)


@contextmanager
def evaluating(*functions: Any) -> Iterator[None]:
    """Switch off the dropout of PyTorch modules, and put each part's mode back afterwards."""
    modules = [each for f in functions for each in _modules(f) if _is_module(each)]
    modes = {part: part.training for each in modules for part in each.modules()}
    try:
        for part in modes:
            part.training = False
        yield
    finally:
        for part, mode in modes.items():
            part.training = mode


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).partition('\n')[0][:200]}"


class Failures:
    """The calls that gave nothing to measure. They are our failure, and never a verdict."""

    def __init__(self, name: str, f: Function, advice: str) -> None:
        self.name, self.f, self.advice = name, f, advice
        self.tried: list[tuple[tuple[int, bool], str, str, str, str]] = []

    @contextmanager
    def trying(self, what: object, made: Iterable[Call], by: Library, given: str) -> Iterator[None]:
        """Record whatever the author's code raises, and go on."""
        try:
            yield
        except Exception as error:
            # A guessed argument, or another library's array, is more likely our fault than theirs.
            n_guessed = sum(len(call.roles) - len(call.named) for call in made)
            doubt = n_guessed, isinstance(error, TypeError | AttributeError)
            self.tried.append((doubt, str(what), by.name.partition(",")[0], given, describe(error)))

    def refuse(self) -> NoReturn:
        """Raise an error that shows how the likeliest calls failed, and lists the others."""
        takes = ", ".join(each.name for each in _parameters(self.f, 1))
        lines = [f"No way of calling {self.name}({takes}) worked, so nothing was checked."]
        shown: dict[tuple[str, str], str] = {}
        least = min(self.tried, default=[None])[0]
        for doubt, call, library, given, error in self.tried:
            if doubt == least and (call, library) not in shown and error not in shown.values():
                shown[call, library] = error
                lines.append(f"{call}, with {library}, {given} -> {error}")
        if others := {each[1] for each in self.tried} - {call for call, _ in shown}:
            lines.append(f"Also tried: {'; '.join(sorted(others))}.")
        if not self.tried:
            lines.append("It requires arguments that the checker cannot make.")
        raise ValueError("\n  ".join(lines) + "\n" + self.advice)
