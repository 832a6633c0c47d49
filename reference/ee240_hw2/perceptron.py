"""H2.2: the perceptron, in its primal and its dual form."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]


def sign(score: Vector) -> Vector:
    """+1 where score ≥ 0 and −1 elsewhere, for a number or an array. Unlike np.sign, never 0."""
    return np.where(score >= 0, 1.0, -1.0)


def make_separable(n: int, rng: np.random.Generator) -> tuple[Matrix, Vector, Vector]:
    """(X, y, w): n random rows (1, x₁, x₂), their labels y = sign(Xw), and the random w.

    The shapes are (n, 3), (n,) and (3,). All randomness comes from rng.
    """
    X = np.column_stack([np.ones(n), rng.normal(size=(n, 2))])
    w = rng.normal(size=3)
    return X, sign(X @ w), w


def split(
    X: Matrix, y: Vector, train_fraction: float, rng: np.random.Generator
) -> tuple[Matrix, Vector, Matrix, Vector]:
    """(X_train, y_train, X_test, y_test): round(n × train_fraction) random rows, and the rest.

    X has shape (n, d) and y has shape (n,). All randomness comes from rng.
    """
    train, test = np.split(rng.permutation(len(y)), [round(len(y) * train_fraction)])
    return X[train], y[train], X[test], y[test]


def train_pla(X: Matrix, y: Vector, max_epochs: int) -> Vector:
    """The w of shape (d,) that w ← w + ½ (yᵢ − sign(w·xᵢ)) xᵢ reaches from w = 0.

    X has shape (n, d), and y has shape (n,) with entries ±1. The rows are visited in order,
    until a pass has no error or max_epochs passes are done.
    """
    w = np.zeros(X.shape[1])
    for _ in range(max_epochs):
        clean = True
        for x, label in zip(X, y, strict=True):
            if sign(w @ x) != label:
                w += label * x  # on an error, ½ (y − h) is y
                clean = False
        if clean:
            break
    return w


def precision_recall_f1(y_true: Vector, y_pred: Vector) -> tuple[float, float, float]:
    """(precision, recall, f1) for labels ±1 of shape (n,). +1 is positive, and 0/0 is 0."""
    actual, predicted = y_true == 1, y_pred == 1
    hits = np.sum(actual & predicted)
    if hits == 0:
        return 0.0, 0.0, 0.0
    precision, recall = float(hits / predicted.sum()), float(hits / actual.sum())
    return precision, recall, 2 * precision * recall / (precision + recall)


def train_kernel_perceptron(K: Matrix, y: Vector, max_epochs: int) -> Vector:
    """The α of shape (n,) that αⱼ ← αⱼ + 1, whenever sign(Σᵢ αᵢ yᵢ Kᵢⱼ) ≠ yⱼ, reaches from α = 0.

    K has shape (n, n), and y has shape (n,) with entries ±1. The rows are visited in order,
    until a pass has no error or max_epochs passes are done.
    """
    alpha = np.zeros(len(y))
    for _ in range(max_epochs):
        errors_before = alpha.sum()
        for j, label in enumerate(y):
            if sign((alpha * y) @ K[:, j]) != label:
                alpha[j] += 1
        if alpha.sum() == errors_before:
            break
    return alpha
