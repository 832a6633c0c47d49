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
    parts = np.array_split(rows, 32)  # all at once they take 100 MB more
    return dict(zip((x for part in parts for x in outlines(images[part])), rows, strict=True))


def rows_of(data, X):
    """Each image's row in MNIST, or −1 if it is no 4 or 9 from there."""
    known = rows_by_outline(data)
    return np.array([known.get(outline, -1) for outline in outlines(X)], int)


def galleries(data, notebook):
    """The figures of 4s and 9s, each as (its subplots, their images' rows in MNIST)."""
    figures = [figure for part in "cab" for figure in notebook.figures(f"H2.4{part}")]
    found, unknown = {}, False
    for figure in figures:
        plots = [a for a in figure.axes if a.images and a.images[-1].shape[:2] == (28, 28)]
        size = 16 if len(plots) % 16 == 0 else len(plots)  # one figure may hold all three
        for start in range(0, len(plots), size):
            part = plots[start : start + size]
            rows = rows_of(data, [np.atleast_3d(a.images[-1])[..., 0].ravel() for a in part])
            if rows.max() >= 0:
                found[tuple(rows)] = part, rows
            unknown |= rows.max() < 0 and size == 16
    # A mosaic is one large image. A small one is a table, such as the errors of a search.
    unknown |= any(max(x.shape) > 100 for f in figures for a in f.axes for x in a.images)
    full = [gallery for gallery in found.values() if len(gallery[0]) == 16]
    if len(full) < 3 and (unknown or sum(len(plots) == 1 for plots, _ in found.values()) >= 16):
        needs_review("The digits could not be read from the figures, so a person will look.")
    return full if len(full) >= 3 else list(found.values())
