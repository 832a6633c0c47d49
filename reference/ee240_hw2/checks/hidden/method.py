"""Finds out how a student's table and model were made, by making them again.

Each way is the right one or a mistake of the catalogue, and is tried on the student's own three
sets, so that a wrong split is charged once.
"""

from itertools import product

import numpy as np
from checks.hidden.machines import FIT, HOLDOUT, TEST, Kernel, Sets, fit
from checks.public.tuning import SETS, read_model, read_set

from nbviva.checks import as_array, as_number

DEGREES = {"linear": 1, "quadratic": 2}

# (mistake, the parts that train, the part whose errors are counted)
SEARCHES = [
    (None, (FIT,), HOLDOUT),
    ("chosen_on_test_rows", (FIT,), TEST),
    ("chosen_on_test_rows", (FIT, HOLDOUT), TEST),
    ("judged_on_fitted_rows", (FIT, HOLDOUT), HOLDOUT),
    ("judged_on_fitted_rows", (HOLDOUT,), HOLDOUT),
    ("judged_on_fitted_rows", (FIT,), FIT),
]
FINAL_FITS = [
    (None, (FIT, HOLDOUT)),
    (None, (FIT,)),
    ("final_fit_on_test_rows", (FIT, HOLDOUT, TEST)),
    ("final_fit_on_test_rows", (FIT, TEST)),
    ("final_fit_on_test_rows", (TEST,)),
    ("final_fit_on_holdout_alone", (HOLDOUT,)),
]


def kernels(name, gamma):
    """(mistake, kernel), the right one first."""
    if name == "rbf":
        return [(None, Kernel("rbf", gamma)), ("gamma_left_out", Kernel("rbf", "scale"))]
    p = DEGREES[name]
    return [
        (None, Kernel("poly", 1, p, 1)),
        ("missing_coef0", Kernel("poly", 1, p, 0)),
        ("default_polynomial", Kernel("poly", "scale", p, 0)),
        ("default_polynomial", Kernel("poly", "scale", p, 1)),
        ("wrong_degree", Kernel("poly", 1, 3 - p, 1)),
        ("wrong_degree", Kernel("poly", 1, 3, 1)),
    ]


def own_sets(student):
    """The student's sets; then, if their pixels are raw, the same scaled, as later code may do."""
    pairs = [read_set(student, name) for name in SETS]
    yield Sets.of(pairs)
    if pairs[0][0].max() == 255:
        yield Sets.of([(X / 255, y) for X, y in pairs])


def units(n):
    """What to multiply by for a count of errors: a rate or a percentage of n is accepted too."""
    return 1, n, n / 100


def is_within(count, bounds, slack=0.49):
    return bounds[0] - slack <= count <= bounds[1] + slack


def gives_table(search, name, sets, variant, parts, scored):
    possible = units(np.sum(sets.part == scored))
    for C, gamma in sorted(search, key=lambda setting: setting[::-1]):
        bounds = fit(sets, parts, kernels(name, gamma)[variant][1], C).errors(scored)
        possible = [unit for unit in possible if is_within(unit * search[C, gamma], bounds)]
        if not possible:
            return False
    return True


def explain_search(student, name, search):
    """The mistakes (in the kernel, in the rows) of a way that gives this table, or None."""
    variants = enumerate(kernels(name, 1))
    for sets, (variant, (in_kernel, _)), (in_rows, *rows) in product(
        own_sets(student), variants, SEARCHES
    ):
        if gives_table(search, name, sets, variant, *rows):
            return in_kernel, in_rows
    return None


def varies_for_one_machine(student, name, search):
    """Whether settings that give the same machine, as no α reaches C, have different errors."""
    sets = next(own_sets(student))
    counts = {}
    for C, gamma in sorted(search, key=lambda setting: setting[::-1]):
        if fit(sets, (FIT,), kernels(name, gamma)[0][1], C).alpha.max() < C / 2:
            counts.setdefault(gamma, set()).add(search[C, gamma])
    return any(len(errors) > 2 for errors in counts.values())


def explain_model(student, name):
    """(machine, mistake in the kernel, mistake in the rows) for the student's model, or None.

    A model is known by what neither the order of its rows nor a precomputed kernel changes.
    """
    model, (C, gamma) = read_model(student, name)
    total, intercept = abs(as_array(model.dual_coef_)).sum(), abs(as_number(model.intercept_))
    n_rows = as_array(model.shape_fit_)[0]
    # At a tiny C all kernels give the same α, so a γ that is left out must be seen as such.
    left_out = model.kernel == "rbf" and isinstance(model.gamma, str)
    for sets, (in_rows, parts) in product(own_sets(student), FINAL_FITS):
        if n_rows != np.isin(sets.part, parts).sum():
            continue
        for in_kernel, kernel in kernels(name, gamma)[left_out:]:
            machine = fit(sets, parts, kernel, C)
            same_intercept = np.isclose(intercept, abs(machine.intercept), 0.01, 0.01)
            if same_intercept and np.isclose(total, machine.alpha.sum(), 0.002, 0):
                return machine, in_kernel, in_rows
    return None
