"""Small random inputs for the lab's functions."""

import numpy as np
from hypothesis import strategies as st

from nbviva.checks import matrices

CONSTANTS = st.sampled_from([2.0, 1.0, 0.5, 10.0, 100.0, 1000.0])


def labels(n, n_classes):
    return st.lists(st.integers(0, n_classes - 1), min_size=n, max_size=n).map(np.array)


@st.composite
def labellings(draw):
    """Labels and a number of classes, not all of which need occur."""
    n_classes = draw(st.sampled_from([3, 2, 4, 10, 26]))
    return draw(labels(draw(st.integers(2, 7)), n_classes)), n_classes


def points():
    return matrices(st.integers(2, 5), st.integers(1, 4), -2, 2)


@st.composite
def pairs_of_points(draw):
    """A of shape (n, d) and B of shape (m, d)."""
    d = draw(st.integers(1, 5))
    return tuple(draw(matrices(st.integers(1, 5), d, -3, 3)) for _ in "AB")


@st.composite
def systems(draw):
    """A kernel matrix K, which may be singular, one-hot targets Y, and C."""
    H, n_classes = draw(points()), draw(st.integers(2, 4))
    Y = np.equal.outer(draw(labels(len(H), n_classes)), range(n_classes)).astype(float)
    return np.inner(H, H), Y, draw(CONSTANTS)
