"""Read maths as people write it, such as `sin(pos / 10000^(2i/d))`, and work it out.

It is arithmetic on float arrays and nothing else: the grammar below is all that a text can say.
"""

import functools
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

# Most visitors type only plain numbers, and never need the parser.
lazy from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from pe_core import arguments
from pe_core.arguments import Array

MAX_LENGTH = 200  # characters
MAX_NESTING = 20  # brackets inside brackets
MAX_CELLS = 2**20

CONSTANTS = {"pi": np.pi, "π": np.pi, "e": np.e}
FUNCTIONS: dict[str, np.ufunc] = {
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "floor": np.floor,
    "min": np.minimum,
    "max": np.maximum,
}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    # NumPy's own // and % take up to a hundred times longer on huge values.
    "quotient": lambda a, b: np.floor(a / b),
    "remainder": lambda a, b: a - b * np.floor(a / b),
    "negative": np.negative,
    "power": np.power,
    "square": np.square,
    "root": np.sqrt,
}
# From the loosest binding to the tightest. Things side by side come first: 1/2π is 1/(2π).
_GRAMMAR = rf"""
?sum:      product | sum "+" product -> add | sum _MINUS product -> subtract
?product:  signed | product _TIMES signed -> multiply | product _OVER signed -> divide
         | product "//" signed -> quotient | product "%" signed -> remainder
?signed:   beside | "+" signed | _MINUS signed -> negative
?beside:   raised | beside raised -> multiply
?raised:   atom | atom _POWER operand -> power | atom "²" -> square
         | "√" operand -> root | BARE operand -> bare
?operand:  raised | "+" operand | _MINUS operand -> negative
?atom:     NUMBER -> number | NAME -> name | "(" sum ")" | CALL "(" sum ("," sum)* ")" -> call

CALL.3:    /(np\.)?({"|".join(FUNCTIONS)})(?=\s*\()/i
BARE.2:    /(np\.)?({"|".join(FUNCTIONS)})\b/i
NAME:      /π|(np\.)?[a-z_][a-z_0-9]*/i
NUMBER:    /(\d+(,000(?!\d)|_\d+)*(\.\d*)?|\.\d+)(e[-+−]?\d+)?/i
_MINUS:    /[-−–]/
_TIMES:    /[*×·⋅]/
_OVER:     /\/(?!\/)|÷/
_POWER.2:  "^" | "**"
%ignore    /\s+/
"""
# What may follow `sin 3` and leave no doubt where it ends. `sin 3 / sin 2` has one reading.
_AFTER_BARE = re.compile(rf"\s*(?:$|[-+−–*×·⋅),]|[/÷]\s*(?:np\.)?(?:{'|'.join(FUNCTIONS)}))", re.I)


class Slip(ValueError):
    """A mistake in `text`: `problem` says what it is, and `text[start:end]` is where."""

    def __init__(self, problem: str, text: str, start: int, end: int) -> None:
        super().__init__(problem, text, start, end)
        self.problem, self.text, self.start, self.end = problem, text, start, end
        self.argument = "text"

    def __str__(self) -> str:
        return f"{self.argument} is {self.text!r}. At character {self.start + 1}: {self.problem}"


def table(even: str, odd: str | None = None, *, n_pos: int, d_model: int) -> Array:
    """Return the table with one formula in its even columns and one in its odd: (n_pos, d_model).

    A formula may use pos, j (the column), i (the pair: j // 2), d or d_model, n or n_pos,
    and base, which is 10,000.

    >>> table("pos / 2^i", "-j", n_pos=2, d_model=4).tolist()
    [[0.0, -1.0, 0.0, -3.0], [1.0, -1.0, 0.5, -3.0]]
    """
    arguments.whole("n_pos", n_pos)
    arguments.whole("d_model", d_model)
    if (cells := int(n_pos) * int(d_model)) > MAX_CELLS:
        arguments.refuse("n_pos * d_model", cells, f"at most {MAX_CELLS:,}")
    rows = np.empty((n_pos, d_model))
    pos = np.arange(n_pos)[:, None]
    for first, (argument, text) in enumerate([("even", even), ("odd", odd)]):
        text = even if text is None else text
        j = np.arange(first, d_model, 2)
        names: dict[str, ArrayLike] = {"pos": pos, "j": j, "i": j // 2, "d": d_model, "n": n_pos}
        names |= {"d_model": d_model, "n_pos": n_pos, "base": 10_000}
        try:
            rows[:, j] = evaluate(text, names, argument=argument)
            for row, pair in np.argwhere(~np.isfinite(rows[:, j]))[:1]:
                cell = f"position {row}, column {j[pair]}"
                raise Slip(f"It has no finite value at {cell}.", text, 0, len(text))
        except Slip as slip:
            slip.argument = argument
            raise
    return rows


def evaluate(
    text: str, names: Mapping[str, ArrayLike] | None = None, *, argument: str = "text"
) -> Array:
    """Return the value of `text`, which may be infinite or NaN. An error calls it `argument`.

    >>> float(evaluate("√256 − 2x", {"x": 3}))
    10.0
    """
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        arguments.refuse(argument, text, f"a formula of at most {MAX_LENGTH} characters")
    values = {**(names or {}), **CONSTANTS}

    def value(node: Tree[Any]) -> Array:
        first, *rest = node.children
        match node.data:
            case "number":
                return np.asarray(float(str(first).replace(",", "").replace("−", "-")))
            case "name":
                return np.asarray(values[_word(first)], dtype=np.float64)
            case "call" | "bare":
                function = FUNCTIONS[_word(first)]
                given = [value(child) for child in rest]
                return functools.reduce(function, given) if rest[1:] else function(*given)
        return _OPERATIONS[node.data](*map(value, node.children))

    with np.errstate(all="ignore"):
        return np.asarray(value(_parse(text, tuple(values))))


@functools.lru_cache(maxsize=256)
def _parse(text: str, names: tuple[str, ...]) -> Tree[Any]:
    try:
        _check_words(text, names)
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        raise Slip(f"“{text[at]}” has no meaning in a formula.", text, at, at + 1) from None
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise Slip("A value is missing at the end.", text, len(text), len(text)) from None
        if error.token == ",":
            raise _slip("Write a number with no comma, as in 1500.25.", text, error.token) from None
        raise _slip(f"A value is missing before “{error.token}”.", text, error.token) from None
    for node in tree.find_pred(lambda node: node.data in ("call", "bare")):
        _check_call(text, node)
    return tree


def _check_words(text: str, names: tuple[str, ...]) -> None:
    """Refuse unknown names, two numbers in a row, and brackets that are unmatched or too deep."""
    opened: list[Token] = []
    previous = ""
    for token in _parser().lex(text):
        if (token.type == "NAME" and token.lower() not in (*names, "np.pi", "np.e")) or (
            token.type in ("CALL", "BARE") and _word(token) not in FUNCTIONS
        ):
            known = ", ".join((*names, *(f"{name}()" for name in FUNCTIONS)))
            raise _slip(f"“{token}” is not known. You can use {known}.", text, token)
        if token.type == "NUMBER" and previous in ("NUMBER", "NAME", "RPAR"):
            raise _slip(f"A sign such as * or + is missing before “{token}”.", text, token)
        if token == "(":
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise _slip(f"Brackets can go at most {MAX_NESTING} deep.", text, token)
        if token == ")":
            if not opened:
                raise _slip("This bracket was never opened.", text, token)
            opened.pop()
        previous = token.type
    if opened:
        raise _slip("This bracket is never closed.", text, opened[-1])


def _check_call(text: str, node: Tree[Any]) -> None:
    """Refuse the wrong number of values, and `sin π/2`, which people read in two ways."""
    name, *given = node.children
    if FUNCTIONS[_word(name)].nin == 2 and len(given) < 2:
        raise _slip(f"“{name}” takes two or more values, with commas between.", text, name)
    if FUNCTIONS[_word(name)].nin == 1 and len(given) > 1:
        raise _slip(f"“{name}” takes one value. Write numbers with no commas.", text, name)
    if node.data == "bare" and not _AFTER_BARE.match(text, node.meta.end_pos):
        raise _slip(f"Use brackets to show what “{name}” takes.", text, name)


def _word(token: object) -> str:
    return str(token).lower().removeprefix("np.")


def _slip(problem: str, text: str, token: Any) -> Slip:
    return Slip(problem, text, token.start_pos, token.end_pos)


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", lexer="basic", propagate_positions=True)
