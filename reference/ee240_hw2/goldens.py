"""The full-size results, which take too long to compute while a class is graded."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from logistic import Bytes, fit_logistic, logistic_loss, percent_right, two_digits
from sklearn.svm import SVC
from svm import Examples, Matrix, Vector, gaussian, gram, join, polynomial, split_digits
from xor import solve_dual, svm_gram, svm_weights

# The handout's own settings. `compute` is given the secret ones, and has no use for them.
FULL_SIZE = {
    "N_STEPS": 200,
    "SVM_FIRST_ROW": 0,
    "SVM_ROWS": 70_000,
    "TRAIN_PER_DIGIT": 4000,
    "HOLDOUT_PER_DIGIT": 1000,
}
STEP = 1e-5
DIGIT_PAIRS = [(3, 1), (0, 1)]
C_GRID = [10.0**power for power in range(-4, 4)]
GAMMA_GRID = [0.001, 0.003, 0.01, 0.03, 0.1]


def compute(data: Path, parameters: Mapping[str, Any]) -> dict[str, Any]:
    with np.load(data / "mnist.npz") as mnist:
        images, labels = mnist["X"], mnist["y"]
    sets = full_sets(images, labels)
    return {
        "logistic": [descent(images, labels, digits) for digits in DIGIT_PAIRS],
        "xor": xor_machine(),
        "svm": {
            "linear": search([polynomial(1)], C_GRID[:6], *sets),
            "quadratic": search([polynomial(2)], C_GRID, *sets),
            "rbf": search([gaussian(gamma) for gamma in GAMMA_GRID], C_GRID, *sets),
        },
    }


def full_sets(images: Bytes, labels: Bytes) -> list[Examples]:
    sizes = FULL_SIZE["TRAIN_PER_DIGIT"], FULL_SIZE["HOLDOUT_PER_DIGIT"]
    return split_digits(images, labels, *sizes)


def descent(images: Bytes, labels: Bytes, digits: tuple[int, int]) -> dict[str, Any]:
    train = two_digits(images[:60_000], labels[:60_000], digits)
    test = two_digits(images[60_000:], labels[60_000:], digits)
    w = fit_logistic(*train, STEP, FULL_SIZE["N_STEPS"])
    return {
        "digits": list(digits),
        "n_train": len(train[1]),
        "n_test": len(test[1]),
        "loss": logistic_loss(w, *train),
        "accuracy": percent_right(w, *test),
    }


def xor_machine() -> dict[str, Any]:
    X, y = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([1.0, -1, -1, 1])
    G = svm_gram(X, y)
    alpha = solve_dual(G)
    parts = {"G": G, "alpha": alpha, "w": svm_weights(alpha, X, y)}
    return {name: (value.round(12) + 0).tolist() for name, value in parts.items()}


def search(
    kernels: list[dict[str, Any]],
    grid: list[float],
    fit: Examples,
    holdout: Examples,
    test: Examples,
) -> list[dict[str, Any]]:
    """A row for each setting, from the one Gram matrix that all its values of C share."""
    return [row for kernel in kernels for row in settings(kernel, grid, fit, holdout, test)]


def settings(
    kernel: dict[str, Any], grid: list[float], fit: Examples, holdout: Examples, test: Examples
) -> Iterator[dict[str, Any]]:
    X, y = join(fit, holdout)
    K, K_test = gram(X, X, **kernel), gram(test[0], X, **kernel)
    n = len(fit[1])
    K_fit = K[:n, :n].copy()
    for C in grid:
        model = SVC(C=C, kernel="precomputed").fit(K_fit, y[:n])
        errors = int(np.sum(holdout[1] * decide(model, K[n:]) <= 0))
        row = {"C": C, "gamma": kernel["gamma"], "holdout_errors": errors}
        # Nobody chooses a setting that is wrong one time in twenty, and those are the slow ones.
        if errors < len(holdout[1]) / 20:
            row["fit_only"] = figures(model, K, y, K_test, test[1])
            row["retrained"] = figures(model.fit(K, y), K, y, K_test, test[1])
        yield row


def decide(model: SVC, K: Matrix) -> Vector:
    """f(x) for each row of K, whose first columns are the model's training rows."""
    weights = np.zeros(K.shape[1])
    weights[model.support_] = model.dual_coef_[0]
    return K @ weights + float(model.intercept_[0])


def figures(model: SVC, K: Matrix, y: Vector, K_test: Matrix, y_test: Vector) -> dict[str, float]:
    return {
        "test_errors": int(np.sum(y_test * decide(model, K_test) <= 0)),
        "n_support": len(model.support_),
        "least_margin": round(float(np.min((y * decide(model, K))[model.support_])), 3),
    }
