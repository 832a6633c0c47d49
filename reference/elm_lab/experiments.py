"""The lab's experiments, which can be run with the solution's functions or with a student's."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import elm
import numpy as np
from elm import Labels, Matrix

# Whatever has the lab's functions as attributes: the module `elm`, or the fixture `student`.
Functions = Any

# The name of a kernel function, then its constants.
Kernel = tuple[str, *tuple[float, ...]]

LINEAR: Kernel = ("linear_kernel",)
POLYNOMIAL: Kernel = ("polynomial_kernel", 1, 3)
LETTERS: Kernel = ("rbf_kernel", 100)
GRID = (1, 10, 100, 1000)


@dataclass(frozen=True, eq=False)
class Split:
    X: Matrix
    y: Labels
    X_test: Matrix
    y_test: Labels
    n_classes: int

    def scaled(self, factor: float) -> Self:
        return replace(self, X=self.X * factor, X_test=self.X_test * factor)

    @cached_property
    def right_labels(self) -> Callable[[Kernel, float], Labels]:
        """What the solution predicts with a kernel and a C. Each is worked out once."""
        return cache(lambda kernel, C: machine(elm, self, kernel)(C))

    def right_rate(self, kernel: Kernel, C: float = 1) -> float:
        return elm.success_rate(self.y_test, self.right_labels(kernel, C))


@cache
def read(data: Path, name: str) -> tuple[Matrix, Labels]:
    return np.loadtxt(data / f"data_{name}.txt"), np.loadtxt(data / f"labels_{name}.txt", np.intp)


@cache
def digits(data: Path) -> Split:
    (X, y), (X_test, y_test) = read(data, "train1"), read(data, "test1")
    return Split(X / 255, y, X_test / 255, y_test, 10)


@cache
def raw_digits(data: Path) -> Split:
    return digits(data).scaled(255)


@lru_cache(maxsize=8)
def letters(data: Path, *rows: int) -> Split:
    """With these rows to test on."""
    (X, y), test_rows = read(data, "char"), list(rows)
    train_rows = np.setdiff1d(np.arange(len(y)), test_rows)
    return Split(X[train_rows], y[train_rows], X[test_rows], y[test_rows], 26)


def machine(lab: Functions, split: Split, kernel: Kernel) -> Callable[[float], Labels]:
    """The labels predicted for the test images, as a function of C."""
    name, *constants = kernel
    K, K_test = (getattr(lab, name)(A, split.X, *constants) for A in (split.X, split.X_test))
    Y = lab.one_hot(split.y, split.n_classes)
    return lambda C: lab.predict_elm(K_test, lab.fit_elm(K, Y, C))


def confusion(y_true: Labels, y_pred: Labels) -> Matrix:
    """Entry (i, j) counts the digits i that are predicted as j."""
    return np.histogram2d(y_true, y_pred, bins=np.arange(11) - 0.5)[0]
