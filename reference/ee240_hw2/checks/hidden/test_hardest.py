"""H2.4c: the images in the figures, against the margins of the student's own models."""

from contextlib import suppress
from functools import lru_cache
from itertools import permutations

import numpy as np
from checks.hidden.machines import TOLERANCE
from checks.hidden.method import explain_model
from checks.public.digits import galleries, rows_of

from nbviva.checks import needs_review, suspect, task

KERNELS = "linear", "quadratic", "rbf"


@lru_cache(maxsize=16)
def places(data, sets):
    """Where each row of MNIST first stands in the sets."""
    return {row: place for place, row in reversed(list(enumerate(rows_of(data, sets.X))))}


def are_least(values, shown, machine, tolerance=TOLERANCE):
    """Whether the rows shown are 16 support vectors with the least values, ties aside."""
    candidates = machine.alpha > 0
    # A point on the margin is a support vector or not by the solver's rounding.
    possible = candidates | (abs(machine.margins - 1) < TOLERANCE)
    if len(set(shown)) != min(16, candidates.sum()) or -1 in shown or not possible[shown].all():
        return False
    candidates[shown] = False
    return values[shown].max() <= values[candidates].min(initial=np.inf) + tolerance


def figure_of(kernel, machines, figures):
    """Which figure is this kernel's: as many as can be are right, and the rest are in order."""

    def merit(order):
        pairs = (
            (machines[k], figures[k][n]) for k, n in zip(machines, order, strict=True) if n >= 0
        )
        return sum(are_least(machine.margins, shown, machine) for machine, shown in pairs)

    numbers = [*range(min(len(figures[kernel]), 9)), *[-1] * (len(machines) - len(figures[kernel]))]
    number = max(permutations(numbers, len(machines)), key=merit)[list(machines).index(kernel)]
    return figures[kernel][number] if number >= 0 else None


def assert_hardest(student, notebook, data, kernel):
    drawn = [rows for _, rows in galleries(data, notebook)]
    assert drawn, "No figure shows images of a 4 or a 9."
    if not explain_model(student, kernel):
        needs_review(f"`{kernel}_model` could not be refitted, so a person will judge its figure.")
    machines, figures = {}, {}
    for name in KERNELS:
        with suppress(AssertionError):
            if found := explain_model(student, name):
                machines[name], known = found[0], places(data, found[0].sets)
                figures[name] = [[known.get(row, -1) for row in rows] for rows in drawn]
    machine, shown = machines[kernel], figure_of(kernel, machines, figures)
    assert shown, f"There is no figure of its own for `{kernel}_model`."
    if are_least(machine.margins, shown, machine):
        return
    if set(shown) == {-1}:
        needs_review("The images are not those of your sets, so a person will look at them.")
    suspect("hardest_by_distance", are_least(abs(machine.f), shown, machine))
    suspect(
        "hardest_by_score", any(are_least(s * machine.f, shown, machine, 1e-4) for s in (1, -1))
    )
    suspect("hardest_are_the_easiest", are_least(-machine.margins, shown, machine))
    # Most violators tie in α, and the worst are errors too, so neither shows how these were chosen.
    by_alpha = are_least(-machine.alpha / machine.alpha.max(), shown, machine)
    suspect("hardest_by_coefficient", by_alpha and "dual_coef_" in "".join(notebook.sources))
    supports = np.flatnonzero(machine.alpha > 0)
    edge = np.sort(machine.margins[supports])[:16].max() + TOLERANCE
    right = len({*shown} & {*supports[machine.margins[supports] <= edge]})
    is_error = -1 not in shown and machine.margins[shown].max() < TOLERANCE
    suspect("hardest_by_misclassification", is_error and right < 14)
    raise AssertionError(
        f"Your figure for `{kernel}_model` shows {len(shown)} images. It should show the 16 "
        f"support vectors that violate its margin most, and has {min(right, 16)} of them."
    )


@task("H2.4c", points=3, about="linear figure")
def test_linear_figure(student, notebook, data):
    """p = 1: a figure shows the 16 support vectors that violate the margin most."""
    assert_hardest(student, notebook, data, "linear")


@task("H2.4c", points=3, about="quadratic figure")
def test_quadratic_figure(student, notebook, data):
    """p = 2: a figure shows the 16 support vectors that violate the margin most."""
    assert_hardest(student, notebook, data, "quadratic")


@task("H2.4c", points=3, about="rbf figure")
def test_rbf_figure(student, notebook, data):
    """Gaussian kernel: a figure shows the 16 support vectors that violate the margin most."""
    assert_hardest(student, notebook, data, "rbf")
