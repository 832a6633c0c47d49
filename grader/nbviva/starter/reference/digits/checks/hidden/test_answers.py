"""Students never see this file, so it may compute the answers."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nbviva.checks import (
    as_array,
    as_number,
    as_parts,
    assert_close,
    is_close,
    matrices,
    needs_review,
    suspect,
    task,
)

EARLIER = ("normalise", "split", "centroids", "squared_distances", "predict", "accuracy")


@st.composite
def labelled_points(draw):
    """X, y and the number of classes, each of which occurs."""
    n_classes = draw(st.integers(2, 4))
    more = draw(st.lists(st.integers(0, n_classes - 1), min_size=1, max_size=4))
    y = np.array(draw(st.permutations([*range(n_classes), *more])))
    return draw(matrices(len(y), st.integers(1, 3), -4, 4)), y, n_classes


@st.composite
def two_sets(draw):
    d = draw(st.integers(1, 3))
    return [draw(matrices(st.integers(2, 5), d, -4, 4)) for _ in range(2)]


def distances(A, B):
    return np.array([[(a - b) @ (a - b) for b in B] for a in A])


def has_no_ties(sets):
    return np.diff(np.sort(distances(*sets)))[:, 0].all()


def drawings(notebook):
    """The images of each figure in the task's section."""
    figures = notebook.figures()
    assert figures, "This task has no figure. Draw it with `plt.imshow`."
    found = [[image for axes in figure.axes for image in axes.images] for figure in figures]
    if not any(found):
        needs_review("Your figure holds no image that can be read, so a person will look at it.")
    return found


@task("Q1", points=2)
@given(problem=labelled_points(), n_train=st.integers(1, 2))
def test_split(student, problem, n_train):
    """`split` keeps every row, in order, with its label."""
    X, y, _ = problem
    names = ("X_train", "y_train", "X_test", "y_test")
    parts = as_parts(student.split(X, y, n_train), *names)
    expected = (X[:n_train], y[:n_train], X[n_train:], y[n_train:])
    for name, part, right in zip(names, parts, expected, strict=True):
        assert_close(part, right, what=name)


@task("Q2", points=3)
@given(problem=labelled_points())
def test_centroids(student, problem):
    """`centroids` gives the mean of each class."""
    X, y, n_classes = problem
    expected = [X[y == k].mean(axis=0) for k in range(n_classes)]
    assert_close(student.centroids(X, y, n_classes), expected)


@task("Q2", points=3)
@given(sets=two_sets())
def test_squared_distances(student, sets):
    """`squared_distances` is right for every pair of rows."""
    assert_close(student.squared_distances(*sets), distances(*sets))


@task("Q2", points=3)
@given(sets=two_sets().filter(has_no_ties))
def test_predict(student, sets):
    """`predict` picks the nearest centre."""
    assert_close(
        student.predict(*sets),
        distances(*sets).argmin(axis=1),
        # Wrong distances have been charged for above, and are not charged again.
        own=lambda: as_array(student.squared_distances(*sets), (None, None)).argmin(axis=1),
    )


@task("Q2", points=2, about="centres")
def test_centroids_are_drawn(student, notebook):
    """A figure shows the ten centroids of your training set."""
    strips = [np.hstack(row) for row in drawings(notebook) if {len(x) for x in row} == {8}]
    centres = as_array(student.centroids(student.X_train, student.y_train, 10), (10, 64))
    expected = np.hstack(centres.reshape(10, 8, 8))
    assert any(is_close(strip, expected) for strip in strips), (
        "No figure shows the centroids of `X_train` as 8×8 images, side by side from 0 to 9."
    )


@task("Q3", points=2)
@given(problem=labelled_points())
def test_confusion_matrix(student, problem):
    """`confusion_matrix` counts each pair of a true and a predicted label."""
    _, y_true, n_classes = problem
    y_pred, one_hot = np.sort(y_true), np.eye(n_classes + 1)  # the last class never occurs
    expected = one_hot[y_true].T @ one_hot[y_pred]
    assert_close(student.confusion_matrix(y_true, y_pred, n_classes + 1), expected)


@task("Q3", points=2, rests_on=EARLIER)
def test_test_accuracy(student, notebook, golden):
    """`test_accuracy` is the accuracy on the 797 test images."""
    reported = as_number(student.test_accuracy)
    suspect("accuracy_typed_in", notebook.typed_in("test_accuracy"))
    hint = "Normalise the images, train on the first 1,000, and test on the rest."
    assert_close(reported, golden["accuracy"], atol=5e-4, hint=hint)


@task("Q3", points=2, about="predicted")
def test_confusion_is_drawn(student, notebook, golden):
    """A figure shows the confusion matrix of your predictions."""
    images = [image for row in drawings(notebook) for image in row]
    if not any(is_close(image, golden["confusion"]) for image in images):
        own = student.confusion_matrix(student.y_test, student.predicted, 10)
        assert any(is_close(image, own) for image in images), (
            "No figure shows the confusion matrix of `y_test` and `predicted`, in that order."
        )
