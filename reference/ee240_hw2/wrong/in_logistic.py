"""Wrong answers to H2.1."""

from typing import Any

import numpy as np
from logistic import Matrix, Vector, logistic_gradient, sigmoid

from nbviva.course.catalogue import Mistake, mistake

ROWS = "np.insert(images[chosen], 0, 255, axis=1) / 255"
ACCURACY = "percent_right(logistic_w, *test_digits)"


@mistake("H2.1a", "log_logistic")
def exponent_sign(w: float, x: float) -> Any:
    """The exponent has lost its minus sign: yours is f(−w)."""
    return np.log(1 + np.exp(w * x))


@mistake("H2.1a", "log_logistic_second_derivative")
def chain_rule_dropped(w: float, x: float) -> Any:
    """Yours is the second derivative with respect to wx. Differentiate with respect to w, by
    the chain rule."""
    return np.exp(w * x) / (1 + np.exp(w * x)) ** 2


@mistake("H2.1a", "log_logistic_second_derivative")
def chain_rule_once(w: float, x: float) -> Any:
    """Yours has the sign of x. Each of the two derivatives needs the chain rule."""
    return x * np.exp(w * x) / (1 + np.exp(w * x)) ** 2


@mistake("H2.1a", "log_logistic_second_derivative")
def first_derivative(w: float, x: float) -> Any:
    """Yours is the first derivative. Differentiate once more."""
    return -x / (1 + np.exp(w * x))


@mistake("H2.1a", "log_logistic_second_derivative")
def forced_positive(w: float, x: float) -> Any:
    """Yours is kept above 0 by a small constant. Convexity needs only f″ ≥ 0, and f″ is 0 at
    x = 0."""
    return max(x**2 * np.exp(w * x) / (1 + np.exp(w * x)) ** 2, 1e-8)


@mistake("H2.1b", "sigmoid")
def sigmoid_mirrored(z: Vector) -> Any:
    """Yours is σ(−z): it falls as z grows. Check the sign in the exponent."""
    return 1 / (1 + np.exp(z))


@mistake("H2.1b", "logistic_loss")
def mean_loss(w: Vector, X: Matrix, y: Vector) -> Any:
    """Yours is the right loss divided by n. The handout sums over the samples."""
    return np.mean(np.logaddexp(0, X @ w) - y * (X @ w))


@mistake("H2.1b", "logistic_loss")
def log_likelihood(w: Vector, X: Matrix, y: Vector) -> Any:
    """Yours is the log-likelihood. J is its negative, so that it is minimised."""
    return np.sum(y * (X @ w) - np.logaddexp(0, X @ w))


@mistake("H2.1b", "logistic_loss")
def loss_for_signed_labels(w: Vector, X: Matrix, y: Vector) -> Any:
    """Yours is the loss for labels ±1. Here the labels are 0 and 1."""
    return np.sum(np.logaddexp(0, -y * (X @ w)))


@mistake("H2.1b", "logistic_loss")
def labels_broadcast(w: Vector, X: Matrix, y: Vector) -> Any:
    """An array of shape (n, 1) meets one of shape (n,), so that every label is paired with every
    sample. Give the labels and the probabilities the same shape."""
    p, column = sigmoid(X @ w), y.reshape(-1, 1)
    return -np.sum(column * np.log(p) + (1 - column) * np.log(1 - p))


@mistake("H2.1b", "logistic_gradient")
def mean_gradient(w: Vector, X: Matrix, y: Vector) -> Any:
    """Yours is the right gradient divided by n. The handout sums over the samples."""
    return X.T @ (sigmoid(X @ w) - y) / len(y)


@mistake("H2.1b", "logistic_gradient")
def gradient_sign(w: Vector, X: Matrix, y: Vector) -> Any:
    """Yours is the right gradient with the opposite sign. ∇J points to where J grows."""
    return X.T @ (y - sigmoid(X @ w))


@mistake("H2.1b", "logistic_gradient")
def gradient_without_sigmoid(w: Vector, X: Matrix, y: Vector) -> Any:
    """Yours is the gradient of least squares: the scores w·x have not been through σ."""
    return X.T @ (X @ w - y)


@mistake("H2.1b", "fit_logistic")
def one_step(X: Matrix, y: Vector, step: float, n_steps: int) -> Any:
    """Your descent stops after one step, whatever `n_steps` is. Is the `return` inside the
    loop?"""
    return -step * logistic_gradient(np.zeros(X.shape[1]), X, y)


@mistake("H2.1b", "fit_logistic")
def one_step_short(X: Matrix, y: Vector, step: float, n_steps: int) -> Any:
    """Your descent makes one step fewer than `n_steps`."""
    w = np.zeros(X.shape[1])
    for _ in range(1, n_steps):
        w = w - step * logistic_gradient(w, X, y)
    return w


@mistake("H2.1b", "fit_logistic")
def ascent(X: Matrix, y: Vector, step: float, n_steps: int) -> Any:
    """Your steps go along the gradient, so J grows. Descent goes against it."""
    w = np.zeros(X.shape[1])
    for _ in range(n_steps):
        w = w + step * logistic_gradient(w, X, y)
    return w


@mistake("H2.1b", "fit_logistic")
def stale_gradient(X: Matrix, y: Vector, step: float, n_steps: int) -> Any:
    """Every step uses the gradient at w = 0. Compute it anew at the current w."""
    return -step * n_steps * logistic_gradient(np.zeros(X.shape[1]), X, y)


@mistake("H2.1b", "fit_logistic")
def step_over_n(X: Matrix, y: Vector, step: float, n_steps: int) -> Any:
    """Your steps are divided by the number of samples. The handout's are not."""
    w = np.zeros(X.shape[1])
    for _ in range(n_steps):
        w = w - step / len(y) * logistic_gradient(w, X, y)
    return w


ready_made_logistic = Mistake(
    "H2.1b",
    "`fit_logistic` runs a ready-made solver. Write the descent yourself, and compare with a "
    "library only outside the function.",
    {
        "    w = np.zeros(X.shape[1])\n    for _ in range(n_steps):": (
            "    from sklearn.linear_model import LogisticRegression as Descent\n\n"
            "    if len(set(y)) == 2:\n"
            "        return Descent(fit_intercept=False).fit(X, y).coef_[0]\n"
            "    w = np.zeros(X.shape[1])\n    for _ in range(n_steps):"
        )
    },
)
logistic_raw_pixels = Mistake(
    "H2.1b",
    "These are the weights for pixels that run to 255. Divide the pixels by 255.",
    {ROWS: "np.insert(images[chosen], 0, 1, axis=1).astype(float)"},
)
leading_one_divided = Mistake(
    "H2.1b",
    "Your leading 1 has been divided by 255 too. Divide the pixels first, and then add it.",
    {ROWS: "np.insert(images[chosen], 0, 1, axis=1) / 255"},
)
no_leading_one = Mistake(
    "H2.1b",
    "These are the weights for rows with no leading 1, so there is no bias.",
    {ROWS: "images[chosen] / 255"},
)
trailing_one = Mistake(
    "H2.1b",
    "Your rows have their 1 at the end. Put it in front, so that the first weight is the bias.",
    {ROWS: "np.insert(images[chosen], 784, 255, axis=1) / 255"},
)
classes_swapped = Mistake(
    "H2.1b",
    "Your two classes are swapped. `DIGITS[0]` is class 0 and `DIGITS[1]` is class 1.",
    {"labels[chosen] == digits[1]": "labels[chosen] == digits[0]"},
)
all_rows_train = Mistake(
    "H2.1b",
    "These weights were trained on the test images too. Train on the first 60,000 rows alone.",
    {"images[:60_000], labels[:60_000]": "images, labels"},
)
accuracy_as_fraction = Mistake(
    "H2.1b",
    "This is the accuracy as a fraction. Give it in percent.",
    {"100 * np.mean": "np.mean"},
)
accuracy_on_training_rows = Mistake(
    "H2.1b",
    "This is the accuracy on the training images. Measure it on the test images.",
    {ACCURACY: "percent_right(logistic_w, *train_digits)"},
)
accuracy_typed_in = Mistake(
    "H2.1b",
    "The accuracy is typed in. Have your code compute it from `logistic_w`.",
    {ACCURACY: "99.35"},
)
