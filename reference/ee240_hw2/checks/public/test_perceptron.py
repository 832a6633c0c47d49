"""H2.2: properties and worked values."""

import numpy as np
from checks.public.fairness import assert_own_work, owes
from checks.public.plane import (
    MAX_EPOCHS,
    TRAINING_ROWS,
    as_split,
    assert_plotted,
    plots_of,
    read_set,
)
from checks.public.problems import is_separable, separable_points, with_ones
from checks.public.unnamed import assert_learnt_line, training_points
from hypothesis import given
from numpy.random import default_rng

from nbviva.checks import as_array, as_parts, assert_close, is_close, suspect, task

RANDOM = "The sets must hold random points."


def make(student, n, seed):
    X, y, w = as_parts(student.make_separable(n, default_rng(seed)), "X", "y", "w")
    return as_array(X, (n, 3), what="X"), as_array(y, (n,), what="y"), as_array(w, (3,), what="w")


def numbered(n):
    """A set whose i-th row is (1, i, −i), so that a row can be told wherever it goes."""
    return with_ones(np.arange(n)[:, None] * [1, -1]), np.resize([1.0, -1.0, -1.0, 1.0], n)


def goes_by_the_plots(notebook):
    """Whether the plots must speak for sets and weights that have other names."""
    return not all(map(notebook.defines, ["set_a", "set_b", "w_a", "w_b"])) and plots_of(notebook)


def assert_plot(student, notebook, letter):
    if goes_by_the_plots(notebook):
        assert_learnt_line(student, notebook, letter)
    else:
        assert_plotted(student, notebook, letter)


def assert_fits(scores, y, what):
    # Under another convention than sign(0) = +1, a score of 0 may be right for either label.
    fits = any(np.all(np.where(scores == 0, tie, np.sign(scores)) == y) for tie in (1, -1))
    assert fits, f"A line separates these points, but {what} misclassifies some of them."


@task("H2.2a", points=3)
def test_sets_are_separable_and_random(student):
    """`make_separable` gives random points (1, x₁, x₂), labelled ±1 by a random w."""
    made = []
    for seed, n in enumerate([5, 12, *[100] * 18]):
        X, y, w = make(student, n, seed)
        assert np.all(X[:, 0] == 1), "Each row of X must start with 1."
        suspect("labels_zero_and_one", 0 in y and set(y) <= {0, 1})
        assert set(y) <= {-1, 1}, "The labels must be −1 and +1."
        assert w.any() and np.all(y * (X @ w) >= 0), "The labels must be the signs of X @ w."
        assert np.linalg.matrix_rank(X) == 3, "The points must spread over the plane."
        made.append((X, y, w))
    (X, _, w), (other_X, _, other_w) = made[-2:]
    assert not is_close(X, other_X), "Two different generators gave the same points."
    suspect("fixed_target", is_close(w, other_w))
    assert any(len(set(y)) == 2 for _, y, _ in made), "All of 20 sets had only one class."


@task("H2.2a", points=3)
def test_split_is_a_random_partition(student):
    """`split` deals out the rows at random, in the right numbers and with their own labels."""
    for n, fraction, n_train in [(8, 0.75, 6), (20, 0.25, 5), (100, 0.8, 80), (100, 0.3, 30)]:
        X, y = numbered(n)
        X_train, y_train, X_test, y_test = as_split(student.split(X, y, fraction, default_rng(0)))
        assert len(X_train) == n_train, f"{len(X_train)} of {n} rows train, and {n_train} should."
        rows, labels = np.vstack([X_train, X_test]), np.append(y_train, y_test)
        order = np.argsort(rows[:, 1])
        assert is_close(rows[order], X), "Each row must be in exactly one of the two parts."
        assert is_close(labels[order], y), "Each row must keep its own label."
    other = as_split(student.split(X, y, fraction, default_rng(1)))[0]
    assert set(other[:, 1]) != set(X_train[:, 1]), "Two generators chose the same training rows."


@task("H2.2a", points=1, about="rng")
def test_randomness_comes_from_rng(student):
    """The generator decides the result: equal ones give the same, and others do not."""

    def draws(seed):
        X, _, w = make(student, 20, seed)
        X_train = as_split(student.split(*numbered(20), 0.5, default_rng(seed)))[0]
        return X, w, X_train

    suspect("unseeded", not all(map(is_close, draws(0), draws(0))))
    assert not all(map(is_close, draws(0), draws(1))), "The results do not depend on `rng`."


@task("H2.2a", points=3, about="sets", rests_on=["make_separable", "split"])
def test_the_two_sets(student, notebook):
    """`set_a` and `set_b` are two different separable sets, split 80/20 and 30/70."""
    if not notebook.defines("set_a"):
        first, second = (training_points(student, notebook, n) for n in TRAINING_ROWS.values())
        suspect("one_set_for_both", first & second)
        # If no sets are to be seen, H2.2c charges for that.
        if (first and second) or not owes(notebook, "set_a"):
            X, y, _ = make(student, 100, 0)
            assert np.ptp(as_split(student.split(X, y, 0.8, default_rng(0)))[0][:, 1:]), RANDOM
            return
    points = []
    for letter, n_train in TRAINING_ROWS.items():
        X_train, y_train, X_test, y_test = read_set(student, letter)
        found, sizes = (len(X_train), len(X_test)), (n_train, 100 - n_train)
        if found != sizes:
            own = as_split(student.split(*numbered(100), n_train / 100, default_rng(0)))
            assert found == (len(own[0]), len(own[2])), (
                f"`set_{letter}` has {found[0]} training and {found[1]} test rows, "
                f"and should have {sizes[0]} and {sizes[1]}."
            )
        X, y = np.vstack([X_train, X_test]), np.append(y_train, y_test)
        assert is_separable(X, y), (
            f"No line separates `set_{letter}`. Does each point still have its own label?"
        )
        points.append({*map(tuple, X)})
    assert min(map(len, points)) > 30, RANDOM
    suspect("one_set_for_both", points[0] & points[1])


@task("H2.2b", points=3, about="train_pla")
@given(problem=separable_points())
def test_perceptron_separates(student, notebook, problem):
    """On separable points the perceptron ends with no error."""
    X, y = problem
    assert_own_work(notebook, "ready_made_perceptron", "train_pla", X, y, 2)
    w = as_array(student.train_pla(X, y, MAX_EPOCHS), (3,))
    assert_fits(X @ w, y, "this w")


@task("H2.2c", points=2, about="weights", rests_on=["train_pla"])
def test_weights_come_from_the_training_rows(student, notebook):
    """`w_a` and `w_b` are what your perceptron learns from the training rows."""
    if goes_by_the_plots(notebook):
        assert_learnt_line(student, notebook, "ab")
        return
    for letter in "ab":
        X_train, y_train, X_test, y_test = read_set(student, letter)
        w = as_array(getattr(student, f"w_{letter}"), (3,))
        if not is_close(w, as_array(student.train_pla(X_train, y_train, MAX_EPOCHS))):
            X, y = np.vstack([X_train, X_test]), np.append(y_train, y_test)
            suspect("perceptron_on_all_rows", is_close(w, student.train_pla(X, y, MAX_EPOCHS)))
            raise AssertionError(
                f"`w_{letter}` is not what `train_pla` gives for the training rows of "
                f"`set_{letter}` and `MAX_EPOCHS`."
            )
    assert not is_close(student.w_a, w), "`w_a` and `w_b` are the same, for different rows."


@task("H2.2c", points=4, about="plot a")
def test_first_plot(student, notebook):
    """A plot shows the training points, test points and learnt boundary of `set_a`."""
    assert_plot(student, notebook, "a")


@task("H2.2c", points=4, about="plot b")
def test_second_plot(student, notebook):
    """A plot shows the training points, test points and learnt boundary of `set_b`."""
    assert_plot(student, notebook, "b")


@task("H2.2d", points=2)
def test_scores_at_worked_values(student):
    """Precision, recall and f1 are right on two small examples."""
    y_true = np.array([1.0, 1.0, 1.0, -1.0])
    assert_close(student.precision_recall_f1(y_true, np.array([1.0, -1, -1, -1])), [1, 1 / 3, 0.5])
    assert_close(student.precision_recall_f1(y_true, np.array([1.0, 1, 1, 1])), [0.75, 1, 6 / 7])


@task("H2.2d", points=2)
def test_zero_over_zero(student):
    """A ratio 0/0 counts as 0, and a perfect prediction scores 1."""
    mixed, negative = np.array([1.0, -1.0]), np.array([-1.0, -1.0])
    for y_true, y_pred in [(mixed, negative), (negative, mixed), (mixed, -mixed), [negative] * 2]:
        assert_close(student.precision_recall_f1(y_true, y_pred), [0, 0, 0])
    assert_close(student.precision_recall_f1(mixed, mixed), [1, 1, 1])


@task("H2.2e", points=3, about="train_kernel_perceptron")
@given(problem=separable_points())
def test_dual_perceptron_separates(student, notebook, problem):
    """On separable points the dual perceptron ends with α ≥ 0 and no error."""
    X, y = problem
    assert_own_work(notebook, "ready_made_perceptron", "train_kernel_perceptron", X @ X.T, y, 2)
    alpha = as_array(student.train_kernel_perceptron(X @ X.T, y, MAX_EPOCHS), y.shape)
    assert alpha.min() >= 0, "α counts errors, so no entry is negative."
    assert_fits(X @ X.T @ (alpha * y), y, "this α")
