"""Small inputs for the checks. Their entries are quarters, so that ties are exact."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from scipy.optimize import linprog

from nbviva.checks import matrices, numbers, vectors

XOR_X = np.array([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]])
XOR_Y = np.array([1.0, -1.0, -1.0, 1.0])


def labellings(n, values=(1.0, -1.0)):
    return st.lists(st.sampled_from(values), min_size=n, max_size=n).map(np.array)


def with_ones(points):
    return np.column_stack([np.ones(len(points)), points])


def is_separable(X, y):
    """Whether some w has w·x ≥ 1 for the rows with a positive label, and w·x ≤ −1 for the rest."""
    rows = np.where(y > 0, 1, -1)[:, None] * X
    return linprog(np.zeros(X.shape[1]), -rows, -np.ones(len(X)), bounds=(None, None)).success


@st.composite
def logistic_problems(draw):
    """(w, X, y) with |w·x| ≤ 5, where no formula overflows and no clipping bites."""
    n, d = draw(st.integers(2, 5)), draw(st.integers(2, 3))
    X = with_ones(draw(matrices(n, d - 1, -2, 2)))
    return draw(vectors(d, -1, 1)), X, draw(labellings(n, (1.0, 0.0)))


@st.composite
def labelled_points(draw):
    """(X, y) with rows (1, x₁, x₂) and both labels ±1. A line may not separate them."""
    n = draw(st.integers(2, 6))
    y = draw(labellings(n))
    assume(len(set(y)) == 2)
    return with_ones(draw(matrices(n, 2, -2, 2))), y


@st.composite
def separable_points(draw):
    """(X, y) with both labels, on which a perceptron makes at most 324 errors."""
    X = with_ones(draw(matrices(draw(st.integers(4, 9)), 2, -2, 2)))
    w = np.array([draw(numbers(-1, 1)), *draw(st.sampled_from([(1, 0), (0.5, -1), (-0.5, 1)]))])
    X = X[abs(X @ w) >= 0.25]
    y = np.sign(X @ w)
    assume(len(set(y)) == 2)
    return X, y


def rectangles():
    """The corners of a rectangle about the origin, in the order of the XOR points."""
    return st.tuples(numbers(0.75, 1.25), numbers(0.75, 1.25)).map(lambda sides: XOR_X * sides)
