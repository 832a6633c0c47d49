"""H2.1 against the reference, or against the student's own earlier step."""

from functools import cache

import logistic
import numpy as np
from checks.public.digits import mnist
from checks.public.fairness import assert_computed, assert_follows, assert_own_work
from checks.public.problems import logistic_problems
from goldens import DIGIT_PAIRS, FULL_SIZE, STEP
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse

from nbviva.checks import (
    as_array,
    as_number,
    assert_close,
    is_close,
    numbers,
    numerical_gradient,
    suspect,
    task,
    vectors,
)

# Ways to prepare the images wrongly, by their names in the catalogue.
FLAWS = (
    "logistic_raw_pixels",
    "leading_one_divided",
    "no_leading_one",
    "trailing_one",
    "classes_swapped",
    "all_rows_train",
)


@task("H2.1a", points=1)
@given(w=numbers(-4, 4), x=numbers(-4, 4))
def test_f(student, w, x):
    """f is log(1 + exp(−wx))."""
    assert_close(student.log_logistic(w, x), logistic.log_logistic(w, x), atol=1e-8)


@task("H2.1a", points=3, rests_on=["log_logistic"])
@given(w=numbers(-3, 3), x=numbers(-3, 3))
def test_second_derivative(student, w, x):
    """f″ is the second derivative of f."""

    def own_curvature(h=1e-3):
        return np.diff([as_number(student.log_logistic(v, x)) for v in (w - h, w, w + h)], 2) / h**2

    expected = logistic.log_logistic_second_derivative(w, x)
    actual = student.log_logistic_second_derivative(w, x)
    assert_follows(actual, expected, lambda: own_curvature()[0].round(7), rtol=1e-4, atol=1e-6)


@task("H2.1b", points=2)
@given(z=vectors(st.integers(2, 4), -12, 12))
def test_sigmoid(student, z):
    """σ is 1 / (1 + exp(−z)), entry by entry."""
    assert_close(student.sigmoid(z), logistic.sigmoid(z))


@task("H2.1b", points=5, rests_on=["sigmoid"])
@given(problem=logistic_problems())
def test_loss(student, problem):
    """J is the summed negative log-likelihood."""
    w, X, y = problem

    def from_own_sigmoid():
        p = as_array(student.sigmoid(X @ w), y.shape)
        return -np.log(np.where(y == 1, p, 1 - p)).sum()

    expected = logistic.logistic_loss(w, X, y)
    assert_follows(student.logistic_loss(w, X, y), expected, from_own_sigmoid, rtol=1e-4)


@task("H2.1b", points=7, rests_on=["sigmoid"])
@given(problem=logistic_problems())
def test_gradient_is_the_slope_of_the_loss(student, problem):
    """The gradient agrees with central differences of the loss."""
    w, X, y = problem
    assert_follows(
        student.logistic_gradient(w, X, y),
        numerical_gradient(lambda v: logistic.logistic_loss(v, X, y), w),
        lambda: numerical_gradient(lambda v: student.logistic_loss(v, X, y), w),
        lambda: X.T @ (as_array(student.sigmoid(X @ w), y.shape) - y),
        rtol=1e-4,
        atol=1e-6,
    )


@task("H2.1b", points=7, about="fit_logistic", rests_on=["logistic_gradient"])
@given(
    problem=logistic_problems(),
    step=st.sampled_from([0.25, 0.125, 0.001]),
    n_steps=st.sampled_from([1, 2, 3, 10, 40]),
)
def test_descent_iterates(student, notebook, problem, step, n_steps):
    """Descent starts at 0 and makes exactly `n_steps` steps of the given size."""
    _, X, y = problem

    def on_own_gradient():
        w = np.zeros(X.shape[1])
        for _ in range(n_steps):
            w = w - step * as_array(student.logistic_gradient(w, X, y), w.shape)
        return w

    assert_own_work(notebook, "ready_made_logistic", "fit_logistic", X, y, step, 1)
    actual = student.fit_logistic(X, y, step, n_steps)
    expected = logistic.fit_logistic(X, y, step, n_steps)
    # Where a wrong gradient vanishes at the start, staying there shows nothing either way.
    assume(as_array(actual).any() or not expected.any() or on_own_gradient().any())
    assert_follows(actual, expected, on_own_gradient, rtol=1e-5, atol=1e-8)


@cache
def prepared(data, digits, part):
    """(X, y) for the training or the test rows. X is sparse, which makes descent quick."""
    rows = slice(60_000) if part == "train" else slice(60_000, None)
    X, y = logistic.two_digits(*(array[rows] for array in mnist(data)), digits)
    return sparse.csr_array(X), y


def flawed(data, digits, part, flaw):
    X, y = prepared(data, digits, part)
    match flaw:
        case "logistic_raw_pixels":
            return sparse.hstack([X[:, :1], 255 * X[:, 1:]], "csr"), y
        case "leading_one_divided":
            return sparse.hstack([X[:, :1] / 255, X[:, 1:]], "csr"), y
        case "no_leading_one":
            return X[:, 1:], y
        case "trailing_one":
            return sparse.hstack([X[:, 1:], X[:, :1]], "csr"), y
        case "classes_swapped":
            return X, 1 - y
        case "all_rows_train" if part == "train":
            X_test, y_test = prepared(data, digits, "test")
            return sparse.vstack([X, X_test], "csr"), np.append(y, y_test)
    return X, y


@cache
def weights(data, digits, n_steps, flaw):
    return logistic.fit_logistic(*flawed(data, digits, "train", flaw), STEP, n_steps)


def digit_pairs(student, notebook):
    """The notebook's own pair first, and then the course's two."""
    own = np.ravel(student.DIGITS).tolist() if notebook.defines("DIGITS") else []
    known = {str(digit): digit for digit in range(10)}
    pair = tuple(known[str(digit)] for digit in own if str(digit) in known)
    return list(dict.fromkeys([pair] * (len(pair) == len(set(pair)) == 2) + DIGIT_PAIRS))


def origin_of(w, data, pairs, n_steps):
    """(digits, flaw) of the run that gives these weights, or None."""
    runs = [(digits, n_steps, flaw) for flaw in (None, *FLAWS) for digits in pairs]
    # Whoever typed the handout's number in place of N_STEPS has the right weights for it.
    runs += [(digits, FULL_SIZE["N_STEPS"], None) for digits in pairs]
    for digits, steps, flaw in runs:
        expected = weights(data, digits, steps, flaw)
        if is_close(w, expected, atol=2e-4 * abs(expected).max()):
            return digits, flaw
    return None


@task("H2.1b", points=5, about="weights", rests_on=["sigmoid", "logistic_gradient", "fit_logistic"])
def test_weights_on_mnist(student, notebook, data, parameters):
    """`logistic_w` is what descent learns from the training images."""
    w = as_array(student.logistic_w, (None,))
    assert_computed(notebook, "logistic_w")
    origin = origin_of(w, data, digit_pairs(student, notebook), parameters["N_STEPS"])
    assert origin, (
        "`logistic_w` is not where `N_STEPS` steps of size `STEP` lead on the training images of "
        "`DIGITS`, prepared as in the handout's steps 1 and 2."
    )
    suspect(origin[1], origin[1])


@task("H2.1b", points=5)
def test_accuracy_on_mnist(student, notebook, data, parameters):
    """`logistic_accuracy` is the accuracy of your weights on the test images, in percent."""
    accuracy, w = as_number(student.logistic_accuracy), as_array(student.logistic_w, (None,))
    suspect("accuracy_typed_in", notebook.typed_in("logistic_accuracy"))
    assert np.ptp(w), "All the weights in `logistic_w` are equal, so nothing was learnt."
    pairs = digit_pairs(student, notebook)
    origin = origin_of(w, data, pairs, parameters["N_STEPS"])
    if not origin:
        as_array(w, (785,), what="`logistic_w`")

    def is_accuracy(percent, part):
        runs = [origin] if origin else [(digits, None) for digits in pairs]
        right = [logistic.percent_right(w, *flawed(data, d, part, flaw)) for d, flaw in runs]
        return any(abs(percent - x) < 0.006 or percent == round(x, 1) for x in right)

    if not is_accuracy(accuracy, "test"):
        suspect("accuracy_as_fraction", is_accuracy(100 * accuracy, "test"))
        suspect("accuracy_on_training_rows", is_accuracy(accuracy, "train"))
        raise AssertionError(
            "This is not the percentage of test images that `logistic_w` gets right."
        )
