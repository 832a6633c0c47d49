"""Values in words, short enough for a message."""

import numbers
from typing import Any

import numpy as np

SPELT_OUT = 24  # an array with more entries is given by its shape


def show(value: Any, digits: int = 6, depth: int = 3) -> str:
    match value:
        case bool() | np.bool_() | None:
            return str(value)
        case int() if value.bit_length() < 64:
            return str(value)
        case int():
            return "<a huge integer>"
        case numbers.Real():
            return f"{float(value) + 0:.{digits}g}"
        case np.ndarray() if 0 < value.size <= SPELT_OUT:
            return show(value.tolist(), digits, value.ndim)
        case np.ndarray():
            return f"<array of shape {value.shape}>"
        case list() | tuple() | set() | dict() if len(value) > SPELT_OUT or depth <= 0:
            return f"<{type(value).__name__} of {len(value)}>"
        case list() | tuple() | set():
            parts = ", ".join(show(part, digits, depth - 1) for part in value)
            return clipped(f"({parts})" if isinstance(value, tuple) else f"[{parts}]")
        case dict():
            pairs = (f"{show(k)}: {show(v, digits, depth - 1)}" for k, v in value.items())
            return clipped(f"{{{', '.join(pairs)}}}")
        case np.random.Generator():
            return "<a generator>"
    if is_table(value):
        return f"<{type(value).__name__} of shape {value.shape}>"
    return clipped(repr(value), 80)


def clipped(text: str, most: int = 300) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def is_table(value: object) -> bool:
    return type(value).__module__.startswith("pandas")


def form(value: Any) -> str:
    """The kind of a value, with no regard to its size."""
    match value:
        case None:
            return "None"
        case str() | bytes():
            return "text"
        case dict():
            return "a dict"
        case tuple():
            return f"a tuple of {len(value)}"
        case numbers.Number() | np.bool_():
            return "a number"
        case np.ndarray():
            return f"an array of {value.ndim} dimension{'s' * (value.ndim != 1)}"
        case list():
            return "a list"
    return f"a {type(value).__name__}" if is_table(value) else "an object"
