"""Known wrong answers, each with what to tell the student, and right ones in other styles."""

import numpy as np

from nbviva.course.catalogue import Mistake, mistake, variant


@mistake("Q1", "normalise")
def one_length_for_all(X):
    """You divide by the length of the whole matrix. Each row needs its own."""
    return X / np.linalg.norm(X)


@mistake("Q2", "centroids")
def centroids_as_sums(X, y, n_classes):
    """You add up the rows of each class. A centroid is their mean."""
    return np.array([X[y == k].sum(axis=0) for k in range(n_classes)])


@mistake("Q2", "squared_distances")
def distance_not_squared(A, B):
    """These are the distances themselves. The task asks for their squares."""
    return np.linalg.norm(A[:, None] - B, axis=2)


@mistake("Q3", "accuracy")
def accuracy_in_percent(y_true, y_pred):
    """Yours is in percent. The task asks for a fraction from 0 to 1."""
    return 100 * np.mean(y_true == y_pred)


@mistake("Q3", "confusion_matrix")
def confusion_transposed(y_true, y_pred, n_classes):
    """Your matrix is transposed. The rows are the true labels, the columns the predicted ones."""
    return np.eye(n_classes)[y_pred].T @ np.eye(n_classes)[y_true]


accuracy_typed_in = Mistake(
    "Q3",
    "`test_accuracy` is typed in. Compute it from your predictions.",
    {"accuracy(y_test, predicted)": "0.89"},
)


@variant("squared_distances")
def distances_by_loops(A, B):
    """Nested lists, one pair at a time."""
    return [[float((a - b) @ (a - b)) for b in B] for a in A]


@variant("accuracy")
def accuracy_by_counting(y_true, y_pred):
    """Plain Python."""
    return sum(a == b for a, b in zip(y_true, y_pred, strict=True)) / len(y_true)
