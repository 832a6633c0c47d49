"""H2.3: properties and worked values."""

import numpy as np
from checks.public.fairness import assert_follows
from checks.public.features import (
    SINGLE,
    SOLVER,
    assert_depends_on_input,
    assert_feasible,
    images_of,
)
from checks.public.problems import XOR_Y
from hypothesis import given

from nbviva.checks import as_array, assert_close, is_close, matrices, needs_review, suspect, task

POINTS = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 2.0], [1.0, 1.0]])


@task("H2.3a", points=4)
@given(X=matrices(4, 2, -2, 2))
def test_features_give_the_kernel(student, X):
    """φ(u)·φ(v) is the kernel, for any points u and v."""
    constant = 1 if images_of(student, POINTS)[0].any() else 0  # (u·v)² is allowed too
    features = images_of(student, X)
    kernel = (constant + X @ X.T) ** 2
    assert_close(features @ features.T, kernel, what="the matrix of φ(u)·φ(v)", **SINGLE)


@task("H2.3b", points=1, rests_on=["phi"])
def test_gram_at_worked_values(student):
    """G has the right values for four other points."""
    G = [[1, -1, -1, 1], [-1, 4, 1, -4], [-1, 1, 25, -9], [1, -4, -9, 9]]
    assert_follows(
        student.svm_gram(POINTS, XOR_Y),
        G,
        lambda: np.sign(G) * np.inner(*[images_of(student, POINTS)] * 2),
    )


@task("H2.3b", points=1)
def test_dual_at_worked_values(student):
    """`solve_dual` finds the maximum for two simple matrices."""
    assert_close(student.solve_dual(np.diag([2.0, 2, 4, 4])), [0.5, 0.5, 0.25, 0.25], **SOLVER)
    assert_close(student.solve_dual(np.eye(4) + 1), [0.2, 0.2, 0.2, 0.2], **SOLVER)


@task("H2.3c", points=3, about="constraints", rests_on=["svm_gram", "solve_dual"])
def test_alpha_is_feasible(student):
    """`xor_alpha` has α ≥ 0 and Σ αᵢyᵢ = 0."""
    assert_feasible(as_array(student.xor_alpha, (4,)), "`xor_alpha`")
    assert_depends_on_input(student, "solve_dual")


@task("H2.3d", points=2, about="plot of w")
def test_weights_are_plotted(student, notebook):
    """A plot shows the entries of `xor_w`."""
    w = as_array(student.xor_w, (None,))
    plots = [axes for figure in notebook.figures() for axes in figure.axes]
    assert plots, "There is no plot of `xor_w`."
    assert w.any(), "`xor_w` is 0, so the plot shows nothing."
    series = []
    for axes in plots:
        # Markers of several colours come as several sets.
        markers = np.vstack([np.empty((0, 2)), *axes.points])
        series += [np.array(axes.bars), *(image.ravel() for image in axes.images)]
        for xy in [markers, *axes.points, *axes.lines]:
            series += [xy[np.argsort(xy[:, 0]), 1], xy[np.argsort(xy[:, 1]), 0]]
    if not any(is_close(values, order, atol=1e-3) for values in series for order in (w, w[::-1])):
        suspect("plot_of_other_numbers", all(axes.bars and not axes.unread for axes in plots))
        needs_review("The weights could not be found in the plot, so a person will look at it.")
