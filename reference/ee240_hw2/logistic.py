"""H2.1: logistic regression by gradient descent."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Bytes = NDArray[np.uint8]


def log_logistic(w: float, x: float) -> float:
    """f(w) = log(1 + exp(−wx)), for numbers w and x."""
    return float(np.logaddexp(0, -w * x))


def log_logistic_second_derivative(w: float, x: float) -> float:
    """f″(w), the second derivative of f with respect to w, for numbers w and x."""
    # x² σ(wx) (1 − σ(wx)), written with e^−|wx|, which cannot overflow.
    e = np.exp(-abs(w * x))
    return float(x**2 * e / (1 + e) ** 2)


def sigmoid(z: Vector) -> Vector:
    """σ(z) = 1 / (1 + exp(−z)) for each entry of the array z."""
    return np.exp(-np.logaddexp(0, -z))


def logistic_loss(w: Vector, X: Matrix, y: Vector) -> float:
    """J(w) = −Σ [yᵢ log σ(w·xᵢ) + (1 − yᵢ) log(1 − σ(w·xᵢ))].

    w has shape (d,), X has shape (n, d), and y has shape (n,) with entries 0 and 1.
    """
    z = X @ w
    return float(np.sum(np.logaddexp(0, z) - y * z))


def logistic_gradient(w: Vector, X: Matrix, y: Vector) -> Vector:
    """∇J(w) = −Σ (yᵢ − σ(w·xᵢ)) xᵢ, of shape (d,), for the arguments of `logistic_loss`."""
    return X.T @ (sigmoid(X @ w) - y)


def fit_logistic(X: Matrix, y: Vector, step: float, n_steps: int) -> Vector:
    """The w of shape (d,) that exactly n_steps updates w ← w − step ∇J(w) reach from w = 0."""
    w = np.zeros(X.shape[1])
    for _ in range(n_steps):
        w = w - step * logistic_gradient(w, X, y)
    return w


def two_digits(images: Bytes, labels: Bytes, digits: tuple[int, int]) -> tuple[Matrix, Vector]:
    """The images of two digits as rows (1, pixels / 255), and y = 0 or 1 for first or second."""
    chosen = np.isin(labels, digits)
    X = np.insert(images[chosen], 0, 255, axis=1) / 255
    return X, (labels[chosen] == digits[1]).astype(float)


def percent_right(w: Vector, X: Matrix, y: Vector) -> float:
    """The accuracy, in percent, of predicting class 1 where σ(w·x) ≥ ½, that is where w·x ≥ 0."""
    return float(100 * np.mean((X @ w >= 0) == y))
