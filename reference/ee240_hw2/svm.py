"""H2.4: support vector machines that tell a 4 from a 9."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import pairwise_kernels
from sklearn.svm import SVC

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Examples = tuple[Matrix, Vector]


def split_digits(images: Bytes, labels: Bytes, n_train: int, n_holdout: int) -> list[Examples]:
    """The fit, holdout and test sets (X, y), with pixels / 255 and y = −1 for a 4, +1 for a 9.

    The first n_train images of each digit train, and the last n_holdout of those are held out.
    """
    cuts = [n_train - n_holdout, n_train]
    fours, nines = (np.split(np.flatnonzero(labels == digit), cuts) for digit in (4, 9))
    parts = [np.concatenate(pair) for pair in zip(fours, nines, strict=True)]
    return [(images[rows] / 255, np.where(labels[rows] == 9, 1.0, -1.0)) for rows in parts]


def join(first: Examples, second: Examples) -> Examples:
    """The rows of both sets."""
    return np.vstack([first[0], second[0]]), np.concatenate([first[1], second[1]])


def polynomial(p: int) -> dict[str, Any]:
    """SVC's arguments for (u·v + 1)ᵖ. Its own formula is (gamma u·v + coef0)^degree."""
    return {"kernel": "poly", "degree": p, "gamma": 1, "coef0": 1}


def gaussian(gamma: float) -> dict[str, Any]:
    """SVC's arguments for exp(−γ ‖u − v‖²)."""
    return {"kernel": "rbf", "gamma": gamma}


def gram(A: Matrix, B: Matrix, kernel: str, **arguments: float) -> Matrix:
    """Kᵢⱼ = k(aᵢ, bⱼ), of shape (len(A), len(B)), for the kernel that SVC's arguments describe."""
    return np.asarray(pairwise_kernels(A, B, kernel, **arguments))


def holdout_errors(
    kernel: dict[str, Any], grid: Iterable[float], fit: Examples, holdout: Examples
) -> dict[float, int]:
    """For each C of the grid, how many holdout rows an SVM trained on the fit rows gets wrong."""
    (X, y), (X_holdout, y_holdout) = fit, holdout
    # The kernel is most of the work and does not depend on C.
    K, K_holdout = gram(X, X, **kernel), gram(X_holdout, X, **kernel)
    models = {C: SVC(C=C, kernel="precomputed").fit(K, y) for C in grid}
    return {C: int(np.sum(model.predict(K_holdout) != y_holdout)) for C, model in models.items()}


def evaluate(model: SVC, test: Examples) -> dict[str, float]:
    """A fitted model's C, its number of errors on the test set and of support vectors."""
    X, y = test
    errors = int(np.sum(model.predict(X) != y))
    return {"C": model.C, "test_errors": errors, "n_support": len(model.support_)}


def hardest(model: SVC, train: Examples) -> Examples:
    """The 16 support vectors with the smallest y f(x), worst first, from the model's own rows."""
    X, y = (part[model.support_] for part in train)
    worst = np.argsort(y * model.decision_function(X))[:16]
    return X[worst], y[worst]
