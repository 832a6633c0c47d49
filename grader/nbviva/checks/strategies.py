"""Hypothesis strategies of quarters: exact in floating point, and short in a message."""

import math

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

Size = int | st.SearchStrategy[int]


def numbers(low: float = -3, high: float = 3) -> st.SearchStrategy[float]:
    """Multiples of ¼ from `low` to `high`."""
    return st.integers(math.ceil(4 * low), math.floor(4 * high)).map(lambda n: n / 4)


def vectors(n: Size, low: float = -3, high: float = 3) -> st.SearchStrategy[NDArray[np.float64]]:
    """Float arrays of shape (n,)."""
    return arrays((n,), low, high)


def matrices(
    rows: Size, columns: Size, low: float = -3, high: float = 3
) -> st.SearchStrategy[NDArray[np.float64]]:
    """Float arrays of shape (rows, columns)."""
    return arrays((rows, columns), low, high)


@st.composite
def arrays(
    draw: st.DrawFn, sizes: tuple[Size, ...], low: float, high: float
) -> NDArray[np.float64]:
    shape = [draw(size) if isinstance(size, st.SearchStrategy) else size for size in sizes]
    count = math.prod(shape)
    entries = draw(st.lists(numbers(low, high), min_size=count, max_size=count))
    return np.array(entries, float).reshape(shape)
