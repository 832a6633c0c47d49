"""H2.2 in a notebook that has the functions' names, but its own names for the sets and weights.

The sets are known by their sizes, in the variables and in the plots.
"""

from enum import IntEnum
from itertools import compress, product

import numpy as np
from checks.public.plane import (
    MAX_EPOCHS,
    TRAINING_ROWS,
    among,
    finite,
    plots_of,
    stacked,
    traces,
    weights_of,
)
from checks.public.problems import with_ones

from nbviva.checks import as_array, needs_review, suspect

MOST_GROUPS = 8  # of markers in a plot. Every subset of them is tried


class Line(IntEnum):
    """What a plot's line is, from the worst to the best."""

    NO_POINTS = 0
    NONE = 1
    WRONG = 2
    UNCLEAR = 3
    SEPARATING = 4  # so it is the learnt one, or the one that made the labels
    LEARNT = 5


def stored(student, notebook, *shapes):
    """The notebook's arrays of numbers that have one of these shapes."""
    names = (name for name, shape in notebook.variables().items() if shape in shapes)
    arrays = (np.asarray(getattr(student, name)) for name in names)
    return [array for array in arrays if array.dtype.kind in "if"]


def distinct(groups):
    return {*map(tuple, stacked(groups).round(5))}


def drawn_splits(notebook, n_train):
    """(plot, training markers, test markers) for each way to read a plot as such a split."""
    for axes in plots_of(notebook):
        groups = [xy for xy in axes.points if len(xy)][:MOST_GROUPS]
        for chosen in map(np.array, product([True, False], repeat=len(groups))):
            parts = [list(compress(groups, chosen == side)) for side in (True, False)]
            if [len(distinct(part)) for part in parts] == [n_train, 100 - n_train]:
                yield axes, *parts


def training_points(student, notebook, n_train):
    arrays = [X[:, 1:] for X in stored(student, notebook, (n_train, 3))]
    return distinct(arrays or [xy for _, part, _ in drawn_splits(notebook, n_train) for xy in part])


def strays(groups, w):
    """How many points the line parts from the rest of their group."""
    sides = (with_ones(xy) @ w > 0 for xy in groups)
    return sum(min(side.sum(), (~side).sum()) for side in sides)


def judge(line, train, test, learnt):
    X = with_ones(stacked(train))
    if any(traces(line, w, X) for w in learnt):
        return Line.LEARNT
    if len(finite(line)) < 2:
        return Line.NONE
    if len(train) < 2:  # the classes look alike
        return Line.WRONG if learnt else Line.UNCLEAR
    w = weights_of(line)
    if strays(train, w) > len(X) / 20:  # a few remain where the perceptron ran out of epochs
        return Line.WRONG
    if strays(train + test if len(test) > 1 else train, w):
        return Line.LEARNT
    return Line.WRONG if learnt else Line.SEPARATING


def best_line(student, notebook, n):
    labellings = [y.ravel() for y in stored(student, notebook, (n,), (n, 1))]
    found = [Line.NO_POINTS]
    for axes, train, test in drawn_splits(notebook, n):
        learnt = [
            as_array(student.train_pla(X, y, MAX_EPOCHS), (3,))
            for X, y in product(stored(student, notebook, (n, 3)), labellings)
            if set(y) <= {-1, 1} and among(X, stacked(train)).all()
        ]
        found += [judge(line, train, test, learnt) for line in axes.lines]
        found.append(Line.UNCLEAR if axes.unread or axes.images else Line.NONE)
        if Line.LEARNT in found:
            break
    return max(found)


def assert_learnt_line(student, notebook, letters):
    """The plot of one of these sets has the learnt line."""
    lines = {letter: best_line(student, notebook, n) for letter, n in TRAINING_ROWS.items()}
    line = max(lines[letter] for letter in letters)
    # The same code draws both plots, so one may vouch for the other.
    if line >= Line.SEPARATING and Line.LEARNT in lines.values():
        return
    may_show_a_set = any(
        len(distinct(axes.points)) >= 100 or (axes.unread and not axes.points)
        for axes in plots_of(notebook)
    )
    if line >= Line.UNCLEAR or (may_show_a_set and not any(lines.values())):
        needs_review("Without `set_a`, `set_b`, `w_a` and `w_b`, a person must judge the plots.")
    suspect("plot_of_another_line", line == Line.WRONG)
    n = TRAINING_ROWS[letters[0]]
    assert line, f"No plot shows {n} training and {100 - n} test points, with different markers."
    raise AssertionError("The plot has no line. Draw w·x = 0 for the learnt w.")
