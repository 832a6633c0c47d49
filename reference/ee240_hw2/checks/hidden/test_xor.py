"""H2.3 against the reference, or against the student's own earlier step."""

import numpy as np
import xor
from checks.public.fairness import assert_follows
from checks.public.features import (
    SINGLE,
    SOLVER,
    assert_depends_on_input,
    assert_feasible,
    images_of,
)
from checks.public.problems import XOR_X, XOR_Y, is_separable, labellings, rectangles, with_ones
from hypothesis import assume, given, settings

from nbviva.checks import as_array, assert_close, is_close, matrices, suspect, task, vectors


def own_gram(student, X, y):
    features = y[:, None] * images_of(student, X)
    return features @ features.T


@task("H2.3a", points=2)
def test_images_are_separable(student):
    """A hyperplane separates the images of the XOR pattern, on other rectangles too."""
    X, y = np.vstack([XOR_X, XOR_X * [2, 0.5]]), np.tile(XOR_Y, 2)
    images = with_ones(images_of(student, X))
    assert is_separable(images, y), "No hyperplane separates these images by the sign of x₁x₂."


@task("H2.3b", points=2, rests_on=["phi"])
@given(X=matrices(4, 2, -2, 2), y=labellings(4))
def test_gram(student, X, y):
    """Gᵢⱼ is yᵢyⱼ φᵢ·φⱼ, for any points and labels."""
    assume(X.any())
    actual, expected = student.svm_gram(X, y), xor.svm_gram(X, y)
    assert_follows(actual, expected, lambda: own_gram(student, X, y), **SINGLE)


@task("H2.3b", points=3)
@given(X=rectangles(), centre=vectors(2, -0.25, 0.25))
def test_dual_is_maximised(student, X, centre):
    """`solve_dual` finds the maximum for the XOR pattern on other rectangles."""
    G = xor.svm_gram(X + centre, XOR_Y)
    # Whoever imposes the constraints of H2.3c already is right too.
    bordered = np.block([[G, XOR_Y[:, None]], [XOR_Y, 0]])
    constrained = np.linalg.solve(bordered, [1, 1, 1, 1, 0])[:4]
    assume(min(constrained.min(), xor.solve_dual(G).min()) > 0)
    assert_follows(student.solve_dual(G), xor.solve_dual(G), lambda: constrained, **SOLVER)


@task("H2.3b", points=1, rests_on=["phi", "svm_gram"])
def test_xor_gram(student, notebook, golden):
    """`xor_G` is G for the XOR points."""
    assert_follows(student.xor_G, golden["xor"]["G"], lambda: own_gram(student, XOR_X, XOR_Y))
    suspect("xor_typed_in", notebook.typed_in("xor_G"))
    assert_depends_on_input(student, "svm_gram")


@task("H2.3b", points=2, rests_on=["solve_dual"])
def test_xor_alpha(student, notebook, golden):
    """`xor_alpha` maximises the dual objective of the XOR points."""
    alpha = as_array(student.xor_alpha, (4,))
    # A singular G has many maximisers, and the gradient vanishes at each.
    if not is_close(alpha, golden["xor"]["alpha"], **SOLVER):
        G = as_array(student.xor_G, (4, 4))
        assert is_close(G @ alpha, np.ones(4), **SOLVER), "This α is no maximum for your `xor_G`."
    suspect("xor_typed_in", notebook.typed_in("xor_alpha"))
    assert_depends_on_input(student, "solve_dual")


@task("H2.3c", points=3, about="other constraints", rests_on=["solve_dual"])
@settings(max_examples=8)
@given(X=rectangles())
def test_constraints_on_other_rectangles(student, X):
    """`solve_dual` meets both constraints for the XOR pattern on other rectangles."""
    alpha = as_array(student.solve_dual(xor.svm_gram(X, XOR_Y)), (4,))
    assert_feasible(alpha, f"For the points {X.tolist()}, the α of `solve_dual`")
    assert_depends_on_input(student, "solve_dual")


@task("H2.3d", points=3, rests_on=["phi"])
@given(alpha=vectors(4, 0.25, 2), X=matrices(4, 2, -2, 2), y=labellings(4))
def test_weights(student, alpha, X, y):
    """w is Σ αᵢyᵢφ(xᵢ), for any α, points and labels."""
    actual, expected = student.svm_weights(alpha, X, y), xor.svm_weights(alpha, X, y)
    if not is_close(actual, expected, **SINGLE):
        # The features are the student's own, in number and in order.
        assert_close(actual, (alpha * y) @ images_of(student, X), **SINGLE)
    assert_depends_on_input(student, "svm_weights")


@task("H2.3d", points=2, rests_on=["svm_weights"])
def test_xor_weights(student, notebook, golden):
    """`xor_w` is w for the XOR points."""

    def from_own_steps():
        return (as_array(student.xor_alpha, (4,)) * XOR_Y) @ images_of(student, XOR_X)

    assert_follows(student.xor_w, golden["xor"]["w"], from_own_steps, **SOLVER)
    suspect("xor_typed_in", notebook.typed_in("xor_w"))
    assert_depends_on_input(student, "svm_weights")
