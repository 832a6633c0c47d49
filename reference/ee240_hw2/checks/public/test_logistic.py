"""H2.1: properties and worked values."""

import numpy as np
from checks.public.fairness import assert_computed, assert_follows, assert_own_work
from hypothesis import given

from nbviva.checks import as_array, as_number, assert_close, numbers, numerical_gradient, task

LOG_3 = np.log(3)


@task("H2.1a", points=1)
def test_f_at_worked_values(student):
    """f has the right values at three points."""
    assert_close(student.log_logistic(0.0, 2.0), 0.69314718)
    assert_close(student.log_logistic(1.0, 2.0), 0.12692801)
    assert_close(student.log_logistic(-1.5, 2.0), 3.04858735)


@task("H2.1a", points=1)
@given(w=numbers(-20, 20), x=numbers(-4, 4))
def test_second_derivative_is_never_negative(student, w, x):
    """f″ is never negative. It is positive near w = 0, unless x is 0."""
    value = as_number(student.log_logistic_second_derivative(w, x))
    assert value >= -1e-12, "A convex function has no negative second derivative."
    near_zero = as_number(student.log_logistic_second_derivative(w / 16, x))
    if x == 0:
        assert abs(near_zero) < 1e-12, "For x = 0, f is constant, so f″ is 0."
    else:
        assert near_zero > 0, "For x ≠ 0, f is curved, so f″ is positive."


@task("H2.1b", points=2)
def test_sigmoid_at_worked_values(student):
    """σ is ¼, ½ and ¾ at −log 3, 0 and log 3."""
    assert_close(student.sigmoid(np.array([-LOG_3, 0, LOG_3])), [0.25, 0.5, 0.75])


@task("H2.1b", points=2, rests_on=["sigmoid"])
def test_loss_at_worked_values(student):
    """J has the right values on two samples."""
    X, y = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([1.0, 0.0])
    for w, expected in [([0.0, 0.0], 1.38629436), ([1.0, -0.25], 1.28733867)]:
        w = np.array(w)
        assert_follows(
            student.logistic_loss(w, X, y),
            expected,
            lambda w=w: -np.log(abs(as_array(student.sigmoid(X @ w), (2,)) - [0, 1]).prod()),
            rtol=1e-4,
        )


@task("H2.1b", points=2, rests_on=["sigmoid"])
def test_gradient_at_worked_values(student):
    """∇J has the right values on two samples."""
    X, y = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([1.0, 0.0])
    for w, expected in [([0.0, 0.0], [0, 1]), ([1.0, -0.25], [0.35351791, 1.24491866])]:
        w = np.array(w)
        assert_follows(
            student.logistic_gradient(w, X, y),
            expected,
            lambda w=w: numerical_gradient(lambda v: student.logistic_loss(v, X, y), w),
            lambda w=w: [[1, 1], [0, 2]] @ as_array(student.sigmoid(X @ w), (2,)) - [1, 0],
            rtol=1e-4,
            atol=1e-6,
        )


@task("H2.1b", points=3, about="fit_logistic", rests_on=["logistic_gradient"])
def test_descent_at_worked_values(student, notebook):
    """Descent reaches the right w after one step and after two."""
    X, y = np.array([[1.0, -1.0], [1.0, 2.0], [1.0, 1.0]]), np.array([0.0, 1.0, 1.0])
    assert_own_work(notebook, "ready_made_logistic", "fit_logistic", X, y, 0.5, 2)

    def move(w):
        return w - as_array(student.logistic_gradient(w, X, y), (2,)) / 2

    first, second = student.fit_logistic(X, y, 0.5, 1), student.fit_logistic(X, y, 0.5, 2)
    assert_follows(first, [0.25, 1], lambda: move(np.zeros(2)), rtol=1e-5)
    assert_follows(second, [0.24861415, 1.36711018], lambda: move(move(np.zeros(2))), rtol=1e-5)


@task("H2.1b", points=0, about="form")
def test_results_have_the_right_form(student, notebook):
    """`logistic_w` has 785 weights, and `logistic_accuracy` is computed, in percent."""
    as_array(student.logistic_w, (785,))
    accuracy = as_number(student.logistic_accuracy)
    assert_computed(notebook, "logistic_w", "logistic_accuracy")
    assert not 0.5 < accuracy <= 1, f"`logistic_accuracy` is {accuracy:.4g}. Give it in percent."
