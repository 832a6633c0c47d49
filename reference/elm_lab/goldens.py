"""What the solution finds on the lab's data."""

from pathlib import Path
from typing import Any

import elm
import experiments as lab
import numpy as np


def compute(data: Path, parameters: dict[str, Any]) -> dict[str, Any]:
    digits = lab.digits(data)
    Y = elm.one_hot(digits.y, digits.n_classes)
    table = elm.rbf_search(digits.X, Y, digits.X_test, digits.y_test, lab.GRID, lab.GRID)
    C, sigma = (lab.GRID[i] for i in np.unravel_index(table.argmax(), table.shape))
    return {
        "linear": outcome(digits, lab.LINEAR, 1),
        "polynomial": outcome(digits, lab.POLYNOMIAL, 1),
        "rbf_table": table.round(6).tolist(),
        "rbf_best": {"C": C, "sigma": sigma, **outcome(digits, ("rbf_kernel", sigma), C)},
        "letters": over_random_splits(data),
    }


def outcome(digits: lab.Split, kernel: lab.Kernel, C: float) -> dict[str, Any]:
    predicted = digits.right_labels(kernel, C)
    return {
        "success": round(elm.success_rate(digits.y_test, predicted), 6),
        "predicted": "".join(map(str, predicted)),
        "confusion": lab.confusion(digits.y_test, predicted).astype(int).tolist(),
    }


def over_random_splits(data: Path, repeats: int = 40) -> dict[str, float]:
    """The mean and the standard deviation of the success rate on the letters."""
    n = len(lab.read(data, "char")[1])
    # Unlike a Generator's, the stream of a RandomState is the same in every version of numpy.
    random = np.random.RandomState(0)
    splits = (lab.letters(data, *random.permutation(n)[n * 9 // 10 :]) for _ in range(repeats))
    rates = [split.right_rate(lab.LETTERS) for split in splits]
    return {"mean": round(float(np.mean(rates)), 2), "sd": round(float(np.std(rates)), 2)}
