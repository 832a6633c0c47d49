"""Recognises MNIST's 4s and 9s, in a data set or a figure, however their pixels are scaled."""

from functools import cache

import numpy as np

from nbviva.checks import needs_review


@cache
def mnist(data):
    with np.load(data / "mnist.npz") as file:
        return file["X"], file["y"]


def outlines(X):
    """For each row, which of its pixels are ink."""
    X = np.asarray(X, np.float32)
    low, high = X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True)
    is_negative = X.mean(axis=1, keepdims=True) > (low + high) / 2
    ink = np.where(is_negative, high - X, X - low) > 0.4871 * (high - low)  # no pixel's own level
    return [row.tobytes() for row in np.packbits(ink, axis=1)]


@cache
def rows_by_outline(data):
    images, labels = mnist(data)
    rows = np.flatnonzero(np.isin(labels, (4, 9)))
    return dict(zip(outlines(images[rows]), rows, strict=True))


def rows_of(data, X):
    """Each image's row in MNIST, or −1 if it is no 4 or 9 from there."""
    known = rows_by_outline(data)
    return np.array([known.get(outline, -1) for outline in outlines(X)], int)


def galleries(data, notebook):
    """The task's figures of digits, each as (its subplots, their images' rows in MNIST)."""
    figures, found = notebook.figures(), {}
    for figure in figures:
        plots = [axes for axes in figure.axes if axes.images]
        if any(axes.images[-1].shape != (28, 28) for axes in plots):
            needs_review("A figure is not made of 28 × 28 images, so a person will look at it.")
        size = 16 if len(plots) % 16 == 0 else len(plots)  # one figure may hold all three
        for start in range(0, len(plots), size):
            part = plots[start : start + size]
            rows = rows_of(data, [axes.images[-1].ravel() for axes in part])
            found[tuple(rows)] = part, rows
    if not found and any(axes.unread for figure in figures for axes in figure.axes):
        needs_review("No images could be read from the figures, so a person will look at them.")
    return list(found.values())
