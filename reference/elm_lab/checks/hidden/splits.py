"""Finds out which letters a student kept for testing, whatever the variables are called."""

from functools import cache
from itertools import chain

import experiments as lab
import numpy as np
from checks.hidden.causes import same_rate
from checks.hidden.pictures import LETTER, Album, pictures


@cache
def album_of(data):
    return Album(lab.read(data, "char")[0])


def is_a_tenth(rows, n):
    """A tenth, give or take the rounding of a split that is made letter by letter."""
    return abs(len(rows) - n / 10) <= 3


def arrays(student, notebook, wanted):
    for name, shape in notebook.variables().items():
        if wanted(shape):
            value = np.asarray(getattr(student, name))
            if value.dtype.kind in "biuf":
                yield value


def is_letters(shape):
    return shape[1:] in ((320,), LETTER) and shape[0] > 1


def seen_parts(student, notebook, data):
    """Each set of letters that is stored in a variable or drawn, and then what those leave out."""
    album, n = album_of(data), len(lab.read(data, "char")[1])
    parts = []
    for images in arrays(student, notebook, is_letters):
        if len(images) < n:
            parts.append(album.find_all(images.astype(float)))
            yield parts[-1]
    drawn = [[p.pixels for p in pictures([figure], LETTER, album)] for figure in notebook.figures()]
    yield from map(album.find_all, [*drawn, chain(*drawn)])
    for rows in parts:
        yield np.setdiff1d(np.arange(n), rows)


def hinted_parts(student, notebook, data):
    """Sets of rows that a split may have used: lists of indices, masks, the ends of a shuffle."""
    album, n = album_of(data), len(lab.read(data, "char")[1])
    orders = []
    for vector in arrays(student, notebook, lambda shape: len(shape) == 1 and shape[0] <= n):
        if vector.dtype == bool and len(vector) == n:
            yield from (np.flatnonzero(vector), np.flatnonzero(~vector))
        elif len(np.intersect1d(vector, np.arange(n))) == len(vector) > 50:
            orders.append(vector.astype(int))
            yield from (np.sort(orders[-1]), np.setdiff1d(np.arange(n), vector))
    for images in arrays(student, notebook, lambda shape: is_letters(shape) and shape[0] == n):
        orders.append([row for image in images.astype(float) for row in album.find(image)[:1]])
    for order in (order for order in orders if len(order) == n):
        for size in (n // 10, n // 10 + 1):
            yield from (np.unique(order[:size]), np.unique(order[-size:]))


def own_test_rows(student, notebook, data, reported):
    """The student's test rows, or None if the notebook does not show which they are.

    Rows that are seen to be a tenth are believed. Any others must reproduce the reported rate.
    """
    n = len(lab.read(data, "char")[1])

    def reproduces(rows):
        return 26 <= len(rows) <= n - 26 and same_rate(reported, right_rate(data, rows))

    tenths = []
    for rows in seen_parts(student, notebook, data):
        if reproduces(rows):
            return rows
        tenths += [rows] if is_a_tenth(rows, n) else []
    if tenths:
        return tenths[0]
    return next(filter(reproduces, hinted_parts(student, notebook, data)), None)


def right_rate(data, test_rows):
    return lab.letters(data, *test_rows).right_rate(lab.LETTERS)
