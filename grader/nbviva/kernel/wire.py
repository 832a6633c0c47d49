"""Values as bytes. Only data crosses, and decoding it runs nothing and trusts nothing.

A message is the length of a msgpack tree, the tree, and the bytes of its arrays. In the tree a
scalar stands for itself and anything else is a list that starts with a tag.
"""

import math
import numbers
import re
import struct
from array import ArrayType
from collections import deque
from collections.abc import Callable, MappingView, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

LENGTH = struct.Struct("!I")
DTYPE = re.compile(r"[<>|][biufcSUMm][1-9]\d{0,5}(\[\w+\])?")
MOST_CELLS = 2**28  # an empty array of shape (n, 0) costs no bytes, but looping over it does
PLAIN = frozenset([type(None), bool, float, str, bytes])
SCALARS = PLAIN | {int}
SEQUENCES: dict[str, type] = {"list": list, "tuple": tuple, "set": set}


class WireError(Exception):
    """The bytes are not a message, or the value cannot become one."""


class TooDeepError(WireError):
    pass


@dataclass(frozen=True)
class Handle:
    """Stands for an object that stays in the kernel."""

    number: int
    kind: str


def refuse(value: object) -> Handle:
    raise WireError(f"a {type(value).__name__} is not data")


def encode(value: object, keep: Callable[[Any], Handle] = refuse, depth: int = 64) -> bytes:
    """`keep` gives a handle for whatever is not data."""
    buffers: list[bytes] = []
    packed = value if type(value) in PLAIN else pack(value, depth, keep, buffers)
    tree = msgspec.msgpack.encode(packed)
    return b"".join([LENGTH.pack(len(tree)), tree, *buffers])


def pack(value: Any, depth: int, keep: Callable[[Any], Handle], buffers: list[bytes]) -> object:
    if isinstance(value, np.ndarray) and (dtype := spelling(value.dtype)):
        buffers.append(np.asarray(value).tobytes())
        return ["array", dtype, value.shape]
    if isinstance(value, int):
        return int(value) if -(2**63) <= value < 2**63 else ["int", f"{value:x}"]
    if depth < 0:
        raise TooDeepError
    tag, parts = take_apart(value, keep)
    packed = [x if type(x) in PLAIN else pack(x, depth - 1, keep, buffers) for x in parts]
    return [tag, *packed] if tag else packed[0]


@lru_cache(maxsize=256)
def spelling(dtype: np.dtype[Any]) -> str | None:
    return dtype.str if DTYPE.fullmatch(dtype.str) else None


def take_apart(value: Any, keep: Callable[[Any], Handle]) -> tuple[str, Any]:
    """(tag, parts). With no tag, the one part is the value in a plainer type."""
    match value:
        case tuple():
            return "tuple", value
        case dict():
            return "dict", [part for pair in value.items() for part in pair]
        case Handle():
            return "handle", [value.number, value.kind]
        case list() | range() | MappingView() | deque() | ArrayType():
            return "list", value
        case numbers.Real() | Decimal() if not isinstance(value, numbers.Integral):
            return "", [float(value)]
        case np.generic() | np.ndarray():
            return "", [value.tolist()]
        case Set():
            return "set", value
        case str():
            return "", ["".join(value)]
        case complex():
            return "complex", [value.real, value.imag]
        case np.random.Generator() if isinstance(value.bit_generator, np.random.PCG64):
            return "generator", [value.bit_generator.state]
    family = type(value).__module__
    if family.startswith("scipy.sparse") and hasattr(value, "toarray"):
        return "", [value.toarray()]
    if family.startswith("pandas"):
        import pandas as pd

        if isinstance(value, pd.Series | pd.DataFrame):
            index = [value.index.tolist(), list(value.index.names)]
            if isinstance(value, pd.Series):
                return "series", [value.to_numpy(), *index, value.name]
            columns = [column.to_numpy() for _, column in value.items()]
            return "table", [columns, *index, value.columns.tolist()]
        if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
            return "", [value.to_numpy()]
    return "", [keep(value)]


def decode(
    message: bytes | bytearray, find: Callable[[Handle], Any] = lambda h: h, depth: int = 64
) -> Any:
    """`find` gives what a handle stands for."""
    view = memoryview(message)
    try:
        offset = LENGTH.size + LENGTH.unpack_from(view)[0]
        # A tree grows many times over as Python objects, and arrays do not.
        if offset > 2**24:
            raise WireError("it holds too many separate values; use an array")
        tree = msgspec.msgpack.decode(view[LENGTH.size : offset])
        return tree if type(tree) in SCALARS else Reader(view[offset:], find).unpack(tree, depth)
    except WireError:
        raise
    except RecursionError:
        raise TooDeepError from None
    except Exception as error:  # msgspec, numpy and pandas each refuse in their own way
        raise WireError(f"it is malformed ({type(error).__name__})") from None


@dataclass
class Reader:
    arrays: memoryview  # the bytes that no array has taken yet
    find: Callable[[Handle], Any]

    def unpack(self, node: Any, depth: int) -> Any:
        if type(node) is not list:
            raise WireError(f"a {type(node).__name__} is no part of a message")
        tag, *parts = node
        if tag == "array" and fits(parts[0], *parts[1]):
            array = np.ndarray(parts[1], parts[0], self.arrays)
            self.arrays = self.arrays[array.nbytes :]
            return array.copy()
        if tag == "int" and len(parts[0]) < 2048:
            return int(parts[0], 16)
        if depth < 0:
            raise TooDeepError
        parts = [x if type(x) in SCALARS else self.unpack(x, depth - 1) for x in parts]
        return SEQUENCES[tag](parts) if tag in SEQUENCES else put_together(tag, parts, self.find)


@lru_cache(maxsize=256, typed=True)
def fits(dtype: str, *shape: Any) -> bool:
    sizes = len(shape) <= 32 and all(type(n) is int and n >= 0 for n in shape)
    if not (sizes and DTYPE.fullmatch(dtype)):
        raise WireError("it holds an array of no known kind")
    return math.prod(max(n, 1) for n in shape) <= MOST_CELLS


def put_together(tag: str, parts: list[Any], find: Callable[[Handle], Any]) -> Any:
    match tag, parts:
        case "dict", _:
            return dict(zip(parts[::2], parts[1::2], strict=True))
        case "complex", [float(real), float(imaginary)]:
            return complex(real, imaginary)
        case "handle", [int(number), str(kind)]:
            return find(Handle(number, kind[:80]))
        case "generator", [dict(state)]:
            generator = np.random.default_rng(0)
            generator.bit_generator.state = state
            return generator
        case ("series" | "table", [np.ndarray() | list() as data, list(rows), list(names), label]):
            import pandas as pd

            index = pd.Index(rows).set_names(names) if rows else pd.Index([])
            if tag == "series":
                return pd.Series(data, index, name=label)
            if any(len(column) != len(rows) for column in data):
                raise WireError("its columns differ in length")
            return pd.DataFrame(dict(enumerate(data)), index).set_axis(pd.Index(label), axis=1)
    raise WireError("it has an unknown tag")
