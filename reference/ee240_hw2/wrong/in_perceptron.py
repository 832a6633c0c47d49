"""Wrong answers to H2.2."""

from typing import Any

import numpy as np
from perceptron import Matrix, Vector, sign

from nbviva.course.catalogue import Mistake, mistake

labels_zero_and_one = Mistake(
    "H2.2a",
    "Your labels are 0 and 1. The perceptron needs −1 and +1.",
    {"return X, sign(X @ w), w": "return X, (X @ w >= 0) * 1.0, w"},
)
fixed_target = Mistake(
    "H2.2a",
    "Your w is the same for every generator. Draw it from `rng`.",
    {"w = rng.normal(size=3)": "w = np.array([0.1, 1.0, -1.0])"},
)
unseeded = Mistake(
    "H2.2a",
    "Equal generators gave different results, so `make_separable` or `split` draws random "
    "numbers from elsewhere, such as `np.random`. Draw them all from `rng`.",
    {"rng.permutation": "np.random.permutation"},
)
one_set_for_both = Mistake(
    "H2.2a",
    "Your two sets have points in common. Make a new set of 100 points for each.",
    {"split(X_b, y_b,": "split(X_a, y_a,"},
)


@mistake("H2.2a", "split")
def split_in_order(X: Matrix, y: Vector, train_fraction: float, rng: Any) -> Any:
    """Your training rows are simply the first ones. Choose them at random, with `rng`."""
    n = round(len(y) * train_fraction)
    return X[:n], y[:n], X[n:], y[n:]


@mistake("H2.2b", "train_pla")
def single_pass(X: Matrix, y: Vector, max_epochs: int) -> Any:
    """Your perceptron stops after one pass. An update can spoil an earlier row, so go on until
    a whole pass has no error."""
    w = np.zeros(X.shape[1])
    for x, label in zip(X, y, strict=True):
        w = w + (label - sign(w @ x)) / 2 * x
    return w


@mistake("H2.2b", "train_pla")
def update_without_half(X: Matrix, y: Vector, max_epochs: int) -> Any:
    """Your w is twice the right one. On an error y − h is ±2, hence the update's factor ½."""
    w = np.zeros(X.shape[1])
    for _ in range(max_epochs):
        before = w
        for x, label in zip(X, y, strict=True):
            w = w + (label - sign(w @ x)) * x
        if np.array_equal(w, before):
            break
    return w


@mistake("H2.2b", "train_pla")
def one_update_an_epoch(X: Matrix, y: Vector, max_epochs: int) -> Any:
    """Your perceptron goes back to the first row after each update. Finish the pass."""
    w = np.zeros(X.shape[1])
    for _ in range(max_epochs):
        for i in np.flatnonzero(sign(X @ w) != y)[:1]:
            w = w + y[i] * X[i]
    return w


@mistake("H2.2b", "train_pla")
def batch_updates(X: Matrix, y: Vector, max_epochs: int) -> Any:
    """Yours adds up the updates of a whole pass. Update w after each row, before the next is
    classified."""
    w = np.zeros(X.shape[1])
    for _ in range(max_epochs):
        w = w + (y - sign(X @ w)) / 2 @ X
    return w


ready_made_perceptron = Mistake(
    "H2.2b",
    "This function runs a ready-made solver. Write the updates yourself, and compare with a "
    "library only outside the function.",
    {
        "    w = np.zeros(X.shape[1])\n    for _ in range(max_epochs):": (
            "    from sklearn.linear_model import Perceptron as PLA\n\n"
            "    model = PLA(fit_intercept=False, shuffle=False, tol=None, max_iter=max_epochs)\n"
            "    if len(set(y)) == 2:\n"
            "        return model.fit(X, y).coef_[0]\n"
            "    w = np.zeros(X.shape[1])\n    for _ in range(max_epochs):"
        )
    },
)
perceptron_on_all_rows = Mistake(
    "H2.2c",
    "These weights were trained on the test rows too. Train on the training rows alone.",
    {"set_b[0], set_b[1], MAX": "np.vstack(set_b[::2]), np.hstack(set_b[1::2]), MAX"},
)
plot_without_test_points = Mistake(
    "H2.2c",
    "The plot shows the training points but no test points. Add them, with another marker.",
    {"ax.scatter(*X_test": "# ax.scatter(*X_test"},
)
plot_of_another_line = Mistake(
    "H2.2c",
    "No line in the plot is the learnt boundary w₀ + w₁x₁ + w₂x₂ = 0. Check how you solve for x₂, "
    "and that you draw the learnt w and not the one that made the labels.",
    {"plot_boundary(set_b, w_b)": "plot_boundary(set_b, target_b)"},
)


@mistake("H2.2d", "precision_recall_f1")
def precision_and_recall_swapped(y_true: Vector, y_pred: Vector) -> Any:
    """Your precision is the recall and your recall is the precision, as when the true and the
    predicted labels change places."""
    hits = np.sum((y_true == 1) & (y_pred == 1))
    actual, predicted = max(np.sum(y_true == 1), 1), max(np.sum(y_pred == 1), 1)
    return hits / actual, hits / predicted, 2 * hits / (actual + predicted)


@mistake("H2.2d", "precision_recall_f1")
def f1_as_plain_mean(y_true: Vector, y_pred: Vector) -> Any:
    """Your f1 is the arithmetic mean of precision and recall, and not the harmonic one."""
    hits = np.sum((y_true == 1) & (y_pred == 1))
    precision, recall = hits / max(np.sum(y_pred == 1), 1), hits / max(np.sum(y_true == 1), 1)
    return precision, recall, (precision + recall) / 2


@mistake("H2.2d", "precision_recall_f1")
def negative_class_scored(y_true: Vector, y_pred: Vector) -> Any:
    """Yours are the scores of the class −1. The positive class is +1."""
    hits = np.sum((y_true == -1) & (y_pred == -1))
    actual, predicted = max(np.sum(y_true == -1), 1), max(np.sum(y_pred == -1), 1)
    return hits / predicted, hits / actual, 2 * hits / (actual + predicted)


@mistake("H2.2d", "precision_recall_f1")
def zero_over_zero(y_true: Vector, y_pred: Vector) -> Any:
    """Yours divides 0 by 0 when there is no true positive. Such a ratio counts as 0."""
    hits = np.sum((y_true == 1) & (y_pred == 1))
    precision, recall = hits / np.sum(y_pred == 1), hits / np.sum(y_true == 1)
    return precision, recall, 2 * precision * recall / (precision + recall)


scores_with_labels_swapped = Mistake(
    "H2.2d",
    "Precision and recall have changed places. Pass the true labels first, then the predictions.",
    {"set_b[3], sign(set_b[2] @ w_b)": "sign(set_b[2] @ w_b), set_b[3]"},
)
scores_on_training_rows = Mistake(
    "H2.2d",
    "These are the scores on the training rows. Measure them on the test rows.",
    {"set_b[3], sign(set_b[2] @ w_b)": "set_b[1], sign(set_b[0] @ w_b)"},
)


@mistake("H2.2e", "train_kernel_perceptron")
def dual_single_pass(K: Matrix, y: Vector, max_epochs: int) -> Any:
    """Your dual perceptron stops after one pass. Go on until a whole pass has no error."""
    alpha = np.zeros(len(y))
    for j, label in enumerate(y):
        alpha[j] += sign((alpha * y) @ K[:, j]) != label
    return alpha


@mistake("H2.2e", "train_kernel_perceptron")
def signed_alpha(K: Matrix, y: Vector, max_epochs: int) -> Any:
    """Yours returns αᵢyᵢ. α itself counts errors, and the labels go into the score."""
    signed = np.zeros(len(y))
    for _ in range(min(max_epochs, 500)):
        for j, label in enumerate(y):
            signed[j] += label * (sign(signed @ K[:, j]) != label)
    return signed


sign_conventions_differ = Mistake(
    "H2.2e",
    "Each perceptron is right by itself, but they treat a score of exactly 0 differently, so their "
    "weights differ. With `np.sign`, sign(0) is 0 and the first primal update is only half a step. "
    "Use the handout's `sign`, with sign(0) = +1, in both.",
    {
        "if sign(w @ x) != label:": "if np.sign(w @ x) != label:",
        "w += label * x  # on an error, ½ (y − h) is y": "w += (label - np.sign(w @ x)) / 2 * x",
        "if sign((alpha * y)": "if np.sign((alpha * y)",
    },
)
