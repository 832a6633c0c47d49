"""Wrong answers to H2.3."""

from typing import Any

import numpy as np
from xor import Matrix, Vector, phi

from nbviva.course.catalogue import Mistake, mistake


@mistake("H2.3a", "phi")
def phi_without_roots(X: Matrix) -> Any:
    """Your features lack their factors √2, so their inner product is not the kernel."""
    x1, x2 = X.T
    return np.column_stack([np.ones(len(X)), x1, x2, x1**2, x2**2, x1 * x2])


@mistake("H2.3a", "phi")
def phi_for_unit_corners(X: Matrix) -> Any:
    """Your squares are always 1, which is right only for coordinates ±1. φ must work for any
    point."""
    (x1, x2), ones = X.T, np.ones(len(X))
    return np.column_stack([ones, 2**0.5 * x1, 2**0.5 * x2, ones, ones, 2**0.5 * x1 * x2])


@mistake("H2.3b", "svm_gram")
def gram_without_labels(X: Matrix, y: Vector) -> Any:
    """Yours is the kernel matrix. G has the labels of both points in it too."""
    return phi(X) @ phi(X).T


@mistake("H2.3b", "svm_gram")
def gram_with_one_label(X: Matrix, y: Vector) -> Any:
    """Your entries have the label of only one of their two points, so G is not symmetric."""
    return y * (phi(X) @ phi(X).T)


@mistake("H2.3b", "svm_gram")
def gram_of_the_xor_points(X: Matrix, y: Vector) -> Any:
    """Yours gives the G of the XOR points whatever X and y are. Use the arguments, and no global
    variable or typed numbers."""
    corners, signs = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([1, -1, -1, 1])
    return np.outer(signs, signs) * (1 + corners @ corners.T) ** 2


@mistake("H2.3b", "solve_dual")
def constant_alpha(G: Matrix) -> Any:
    """Yours gives the same α whatever G is. Compute it from the argument."""
    return np.full(4, 0.125)


@mistake("H2.3b", "solve_dual")
def equal_alphas_assumed(G: Matrix) -> Any:
    """Yours takes each αᵢ from its own row of G, which works only when all the αᵢ are equal. In
    general the equations must be solved together."""
    return 1 / G.sum(axis=1)


@mistake("H2.3b", "solve_dual")
def half_lost_in_gradient(G: Matrix) -> Any:
    """Your α is half the right one. Differentiate the quadratic term again, with its factor ½."""
    return np.linalg.lstsq(2 * G, np.ones(len(G)))[0]


@mistake("H2.3b", "solve_dual")
def negative_alpha(G: Matrix) -> Any:
    """Your α is the right one with the opposite sign. Check the signs in the gradient of L."""
    return np.linalg.lstsq(G, -np.ones(len(G)))[0]


@mistake("H2.3d", "svm_weights")
def weights_without_labels(alpha: Vector, X: Matrix, y: Vector) -> Any:
    """Your sum leaves out the labels yᵢ."""
    return alpha @ phi(X)


@mistake("H2.3d", "svm_weights")
def weights_in_the_plane(alpha: Vector, X: Matrix, y: Vector) -> Any:
    """Your sum is over the points themselves. It must be over their images φ(xᵢ)."""
    return (alpha * y) @ X


plot_of_other_numbers = Mistake(
    "H2.3d",
    "The bars are not the entries of `xor_w`. Draw one for each weight, in order.",
    {"plt.bar(features, xor_w)": "plt.bar(range(4), xor_alpha)"},
)
xor_typed_in = Mistake(
    "H2.3b",
    "This does not come from your function: it is made of typed numbers. Set it by a call.",
    {"xor_alpha = solve_dual(xor_G)": "xor_alpha = np.array([1 / 8, 1 / 8, 1 / 8, 1 / 8])"},
)
