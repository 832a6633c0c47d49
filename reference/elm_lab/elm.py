"""The kernel extreme learning machine, for classification."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.floating]
Labels = NDArray[np.intp]


def one_hot(labels: Labels, n_classes: int) -> Matrix:
    """Y of shape (n, n_classes), with Yᵢₖ = 1 if labelsᵢ = k and 0 if not, for n labels."""
    return np.eye(n_classes)[labels]


def linear_kernel(A: Matrix, B: Matrix) -> Matrix:
    """K of shape (n, m), with Kᵢⱼ = Aᵢ·Bⱼ, for A of shape (n, d) and B of shape (m, d)."""
    return A @ B.T


def polynomial_kernel(A: Matrix, B: Matrix, a: float, b: int) -> Matrix:
    """K of shape (n, m), with Kᵢⱼ = (Aᵢ·Bⱼ + a)ᵇ, for A of shape (n, d) and B of shape (m, d)."""
    return (A @ B.T + a) ** b


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """D of shape (n, m), with Dᵢⱼ = ‖Aᵢ − Bⱼ‖² = ‖Aᵢ‖² + ‖Bⱼ‖² − 2 Aᵢ·Bⱼ."""
    D: Matrix = np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - 2 * (A @ B.T)
    return D


def rbf_kernel(A: Matrix, B: Matrix, sigma: float) -> Matrix:
    """K of shape (n, m), with Kᵢⱼ = exp(−‖Aᵢ − Bⱼ‖²/σ), for A of shape (n, d) and B (m, d)."""
    K: Matrix = np.exp(-squared_distances(A, B) / sigma)
    return K


def fit_elm(K: Matrix, Y: Matrix, C: float) -> Matrix:
    """The W of shape (n, k) that solves (I/C + K) W = Y, for K of shape (n, n) and Y (n, k)."""
    return np.linalg.solve(np.eye(len(K)) / C + K, Y)


def predict_elm(K_test: Matrix, W: Matrix) -> Labels:
    """The m labels argmaxₖ (K_test W)ᵢₖ, for K_test of shape (m, n) and W of shape (n, k)."""
    labels: Labels = np.argmax(K_test @ W, axis=1)
    return labels


def success_rate(y_true: Labels, y_pred: Labels) -> float:
    """The share of the labels that are predicted rightly, in percent."""
    return 100 * float(np.mean(y_true == y_pred))


def rbf_search(
    X: Matrix,
    Y: Matrix,
    X_test: Matrix,
    y_test: Labels,
    Cs: Sequence[float],
    sigmas: Sequence[float],
) -> Matrix:
    """The RBF machine's success rates, one row for each C and one column for each σ.

    The distances depend on neither C nor σ, and the kernels not on C, so each is computed once.
    """
    D, D_test = squared_distances(X, X), squared_distances(X_test, X)
    table = np.zeros((len(Cs), len(sigmas)))
    for j, sigma in enumerate(sigmas):
        K, K_test = np.exp(-D / sigma), np.exp(-D_test / sigma)
        table[:, j] = [success_rate(y_test, predict_elm(K_test, fit_elm(K, Y, C))) for C in Cs]
    return table
