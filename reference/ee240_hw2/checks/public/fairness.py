"""Rules that hold in every task."""

import re
from contextlib import suppress

from nbviva.checks import as_array, assert_close, is_close, suspect

SOLVERS = (
    "sklearn.linear_model",
    "sklearn.neural_network",
    "sklearn.svm",
    "scipy.optimize",
    "statsmodels",
    "torch.optim",
)


def assert_follows(actual, expected, *own_steps, rtol=1e-6, atol=1e-9, hint=""):
    """`actual` is right, or follows from an earlier answer of yours: one error is charged once."""

    def own():
        for step in own_steps:
            with suppress(AssertionError, ValueError):
                value = as_array(step())
                # Zeros follow from zeros with no work at all.
                if value.any() and is_close(actual, value, rtol=rtol, atol=atol):
                    return value
        return expected

    assert_close(actual, expected, rtol=rtol, atol=atol, hint=hint, own=own)


def runs_a_solver(notebook, name, *args):
    return any(ran.startswith(SOLVERS) for ran in notebook.code_run_by(name, *args))


def assert_own_work(notebook, mistake, name, *args):
    """A call of `name` runs no ready-made solver."""
    suspect(mistake, runs_a_solver(notebook, name, *args))


def owes(notebook, name):
    """Whether the notebook follows the handout, and so must define this name of a result."""
    return any(re.search(rf"\b({name}|nbviva)\b", source) for source in notebook.sources)


def assert_computed(notebook, *names):
    for name in names:
        assert not notebook.typed_in(name), f"`{name}` is typed in. Have your code compute it."
