"""Students get this file, so it holds examples and properties, and no solution."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nbviva.checks import as_array, as_parts, assert_close, matrices, task

X = np.array([[0.0, 2.0], [5.0, 1.0], [4.0, 4.0]])


@task("Q1", points=3)
@given(X=matrices(st.integers(1, 4), st.integers(2, 4), -4, 4).filter(lambda X: X.any(1).all()))
def test_normalise(student, X):
    """`normalise` gives each row length 1, and keeps its direction."""
    rows = as_array(student.normalise(X), X.shape)
    assert_close(np.sum(rows**2, axis=1), np.ones(len(X)), what="the squared lengths of its rows")
    along = np.sum(rows * X, axis=1)
    assert np.allclose(along[:, None] * rows, X) and (along > 0).all(), "A row changed direction."


@task("Q1", points=1)
def test_split_example(student):
    """`split` cuts three rows into the first two and the last."""
    parts = student.split(X, np.array([7, 8, 9]), 2)
    _, y_train, _, y_test = as_parts(parts, "X_train", "y_train", "X_test", "y_test")
    assert_close(y_train, [7, 8], what="y_train")
    assert_close(y_test, [9], what="y_test")


@task("Q2", points=1)
def test_centroids_example(student):
    """`centroids` is right on three points."""
    assert_close(student.centroids(X, np.array([1, 0, 1]), 2), [[5, 1], [2, 3]])


@task("Q3", points=2)
@given(right=st.integers(0, 5), wrong=st.integers(1, 5))
def test_accuracy(student, right, wrong):
    """`accuracy` is the fraction of the labels that are right."""
    y_true = np.arange(right + wrong)
    y_pred = np.where(y_true < right, y_true, y_true + 2)
    assert_close(student.accuracy(y_true, y_pred), right / (right + wrong))
