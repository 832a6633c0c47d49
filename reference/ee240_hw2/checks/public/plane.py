"""The two sets of H2.2, and what a plot shows of them."""

import numpy as np
from checks.public.problems import with_ones

from nbviva.checks import as_array, as_parts, needs_review, suspect

MAX_EPOCHS = 1000
TRAINING_ROWS = {"a": 80, "b": 30}  # of 100


def as_split(value, what=None):
    """The four arrays of a split."""
    names = "X_train", "y_train", "X_test", "y_test"
    parts = zip(as_parts(value, *names), names, [(None, 3), (None,)] * 2, strict=True)
    X_train, y_train, X_test, y_test = (
        as_array(part, shape, what=f"{name} of `{what}`" if what else name)
        for part, name, shape in parts
    )
    assert (len(X_train), len(X_test)) == (len(y_train), len(y_test)), (
        "Each part needs one label for each row, in the order X_train, y_train, X_test, y_test."
    )
    return X_train, y_train, X_test, y_test


def read_set(student, letter):
    return as_split(getattr(student, f"set_{letter}"), f"set_{letter}")


def plots_of(notebook):
    """The plots of H2.2c, and those that were drawn a task early or late."""
    figures = (figure for part in "cbde" for figure in notebook.figures(f"H2.2{part}"))
    return [axes for figure in figures for axes in figure.axes]


def stacked(groups):
    return np.vstack([np.empty((0, 2)), *groups])


def among(X, drawn):
    """Which rows (1, x₁, x₂) of X are among the drawn points."""
    return np.isclose(X[:, None, 1:], drawn[None], atol=1e-6).all(axis=2).any(axis=1)


def finite(line):
    return line[np.isfinite(line).all(axis=1)]


def weights_of(line):
    """The w for which w·x = 0 comes nearest to the line."""
    line = finite(line)
    normal = np.linalg.svd(line - line.mean(axis=0), full_matrices=False).Vh[-1]
    return np.append(-normal @ line.mean(axis=0), normal)


def traces(line, w, X):
    """Whether the line lies on w·x = 0. A contour may wobble by a step of its grid."""
    line = finite(line)
    if len(line) < 2 or not np.ptp(line, axis=0).any() or not w[1:].any():
        return False
    spread = np.linalg.svd(line - line.mean(axis=0), compute_uv=False)
    size = np.ptp(X[:, 1:], axis=0).max()
    slack = 1e-3 * size
    if spread[1] > 1e-6 * spread[0]:
        slack += min(np.median(np.linalg.norm(np.diff(line, axis=0), axis=1)), size / 20)
    return np.all(abs(with_ones(line) @ w) <= slack * np.linalg.norm(w[1:]))


def assert_plotted(student, notebook, letter):
    """Some plot shows the set's training points, its test points and its boundary."""
    X_train, _, X_test, _ = read_set(student, letter)
    w, plots = as_array(getattr(student, f"w_{letter}"), (3,)), plots_of(notebook)

    def shown(axes):
        return [among(X, stacked(axes.points)).mean() for X in (X_train, X_test)]

    def has_boundary(axes):
        return any(traces(line, w, X_train) for line in axes.lines)

    def mixes(axes):
        """Whether the test points have no markers of their own, beneath or above the others."""
        own = [xy for xy in axes.points if not among(X_train, xy).any()]
        others = [xy for xy in axes.points if not among(X_test, xy).any()]
        return not (among(X_test, stacked(own)).all() or among(X_train, stacked(others)).all())

    assert plots, f"There is no plot of `set_{letter}`."
    axes = max(plots, key=lambda axes: (sum(shown(axes)), has_boundary(axes), not mixes(axes)))
    training, test = shown(axes)
    if min(training, test) < 1 and any(plot.unread and not plot.points for plot in plots):
        needs_review("The points could not be read from the plot, so a person will look at it.")
    assert training == 1, f"No plot shows all the training points of `set_{letter}` as (x₁, x₂)."
    suspect("plot_without_test_points", test == 0)
    assert test == 1, f"The plot of `set_{letter}` lacks some of its test points."
    if not has_boundary(axes):
        if axes.unread or axes.images or not w[1:].any():
            needs_review("No boundary could be read from the plot, so a person will look at it.")
        assert axes.lines, f"The plot of `set_{letter}` has no line. Draw w·x = 0 for `w_{letter}`."
        suspect("plot_of_another_line", True)
    if mixes(axes):
        needs_review("Training and test points seem to look alike, so a person will look.")
