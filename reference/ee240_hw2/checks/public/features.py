"""What the checks of H2.3 ask of a notebook more than once."""

import numpy as np
from checks.public.problems import XOR_X, XOR_Y

from nbviva.checks import as_array, is_close

SINGLE = {"rtol": 1e-5, "atol": 1e-5}  # float32 is right too, and terms cancel
SOLVER = {"rtol": 1e-3, "atol": 1e-4}  # an iterative solver stops short of the exact α


def images_of(student, X):
    return as_array(student.phi(X), (len(X), None))


def assert_depends_on_input(student, name):
    """A result earns nothing if the function behind it gives the same for any input."""
    calls = {
        "svm_gram": [(XOR_X, XOR_Y), (XOR_X / 2, XOR_Y)],
        "solve_dual": [(np.eye(4),), (4 * np.eye(4),)],
        "svm_weights": [(np.ones(4), XOR_X, XOR_Y), (np.array([1.0, 2, 0, 1]), XOR_X / 2, XOR_Y)],
    }
    first, second = (as_array(getattr(student, name)(*args)) for args in calls[name])
    assert not is_close(first, second), (
        f"This must be computed, but `{name}` gives the same result for different inputs."
    )


def assert_feasible(alpha, what):
    assert alpha.min() >= -1e-6, f"{what} has a negative entry."
    assert alpha.any(), f"{what} is 0, which is no maximum."
    balance = alpha @ XOR_Y
    assert abs(balance) <= 1e-3 * alpha.sum(), f"{what} has Σ αᵢyᵢ = {balance:.4g}, and not 0."
