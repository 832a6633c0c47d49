"""The reference's own fits, on any three sets. They are kept for the whole class."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import svm
from sklearn.svm import SVC

from nbviva.checks import needs_review

FIT, HOLDOUT, TEST = range(3)
TOLERANCE = 0.005  # in y f(x). libsvm stops at 0.001, and row order moves it by about as much
MOST_ITERATIONS = 2_000_000


@dataclass(frozen=True)
class Sets:
    """The fit, holdout and test rows, stacked. Equal rows make equal sets."""

    digest: bytes
    X: np.ndarray = field(compare=False)
    y: np.ndarray = field(compare=False)
    part: np.ndarray = field(compare=False)

    @classmethod
    def of(cls, pairs):
        X = np.vstack([X for X, _ in pairs])
        y = np.concatenate([y for _, y in pairs])
        part = np.repeat([FIT, HOLDOUT, TEST], [len(y) for _, y in pairs])
        digest = hashlib.sha256()
        for array in (X, y, part):
            digest.update(np.ascontiguousarray(array))
        return first_seen(cls(digest.digest(), X, y, part))


@lru_cache(maxsize=16)
def first_seen(sets):
    """One copy for all the students who have the same rows."""
    return sets


class Kernel(NamedTuple):
    """SVC's arguments."""

    kernel: str
    gamma: float | str
    degree: int = 3
    coef0: float = 0


@dataclass(frozen=True)
class Machine:
    sets: Sets
    f: np.ndarray  # the decision function at every row
    alpha: np.ndarray  # 0 where a row is no support vector
    intercept: float

    @property
    def margins(self):
        return self.sets.y * self.f

    def errors(self, part):
        """The fewest and the most errors that a right solver may count."""
        margins = self.margins[self.sets.part == part]
        slack = TOLERANCE * min(1, abs(self.f).max())
        return np.sum(margins < -slack), np.sum(margins < slack)


@lru_cache(maxsize=1)
def gram(sets, parts, kernel):
    """The kernel between every row and the training rows, which all values of C share."""
    X = sets.X[np.isin(sets.part, parts)]
    gamma = 1 / (X.shape[1] * X.var()) if kernel.gamma == "scale" else kernel.gamma
    return svm.gram(sets.X, X, **kernel._replace(gamma=gamma)._asdict(), filter_params=True)


@lru_cache(maxsize=4096)
def fit(sets, parts, kernel, C):
    K, rows = gram(sets, parts, kernel), np.flatnonzero(np.isin(sets.part, parts))
    model = SVC(C=C, kernel="precomputed", max_iter=MOST_ITERATIONS).fit(K[rows], sets.y[rows])
    if model.fit_status_:
        needs_review(f"A fit at C = {C:g} takes too long to repeat, so a person will look at it.")
    weights, alpha = np.zeros(len(rows)), np.zeros(len(sets.y))
    weights[model.support_] = model.dual_coef_[0]
    alpha[rows] = abs(weights)
    return Machine(sets, K @ weights + model.intercept_[0], alpha, model.intercept_[0])
