"""Each function on a worked example, or against the property that defines it."""

import numpy as np
from checks.public.problems import CONSTANTS, points, systems
from hypothesis import given

from nbviva.checks import as_array, as_number, assert_close, task

A = np.array([[1.0, 2.0], [0.0, -1.0]])
B = np.array([[1.0, 0.0], [1.0, 2.0], [-1.0, 1.0]])


def assert_is_a_kernel_matrix(value, X):
    K = as_array(value, (len(X), len(X)))
    assert np.allclose(K, K.T), "The result must be symmetric, since k(u, v) = k(v, u)."
    lowest = np.linalg.eigvalsh(K).min()
    assert lowest >= -1e-6 * (1 + np.abs(K).max()), (
        f"The result has the eigenvalue {lowest:.3g}, but a kernel matrix has no negative one."
    )
    assert K.any() or not X.any(), "The result is all zeros."


@task("ELM.1", points=2)
def test_one_hot_example(student):
    """`one_hot` gives a row for each label and a column for each class."""
    expected = [[0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 1, 0]]
    assert_close(student.one_hot(np.array([2, 0, 2]), 4), expected)


@task("ELM.1", points=1)
def test_linear_kernel_example(student):
    """`linear_kernel` is right on a small example."""
    assert_close(student.linear_kernel(A, B), [[1, 5, 1], [0, -2, -1]])


@task("ELM.1", points=1)
@given(X=points())
def test_linear_kernel_is_a_kernel(student, X):
    """`linear_kernel(X, X)` is symmetric and positive semi-definite."""
    assert_is_a_kernel_matrix(student.linear_kernel(X, X), X)


@task("ELM.1", points=3)
@given(system=systems())
def test_weights_solve_the_system(student, system):
    """The W of `fit_elm` satisfies (I/C + K) W = Y."""
    K, Y, C = system
    W = as_array(student.fit_elm(K, Y, C), Y.shape)
    assert_close(W / C + K @ W, Y, atol=1e-6, what="(I/C + K) W")


@task("ELM.1", points=1)
def test_prediction_example(student):
    """`predict_elm` is right on a small example."""
    W = np.array([[0.0, 1.0, 2.0, -5.0], [1.0, 0.0, -1.0, 4.0]])
    assert_close(student.predict_elm(B, W), [2, 3, 3])
    assert_close(student.predict_elm(A, W), [3, 2])


@task("ELM.1", points=1)
def test_success_rate_example(student):
    """`success_rate` is 75 when three labels of four are right."""
    rate = student.success_rate(np.array([0, 1, 2, 2]), np.array([0, 1, 0, 2]))
    assert_close(as_number(rate), 75)


@task("ELM.2", points=2)
def test_polynomial_kernel_example(student):
    """`polynomial_kernel` is right on a small example."""
    assert_close(student.polynomial_kernel(A, B, 3, 2), [[16, 64, 16], [9, 1, 4]])


@task("ELM.2", points=2)
@given(X=points())
def test_polynomial_kernel_is_a_kernel(student, X):
    """`polynomial_kernel(X, X, 1, 3)` is symmetric and positive semi-definite."""
    assert_is_a_kernel_matrix(student.polynomial_kernel(X, X, 1, 3), X)


@task("ELM.3", points=2)
def test_rbf_kernel_example(student):
    """`rbf_kernel` is right on a small example."""
    expected = [[0.6703200, 1, 0.6065307], [0.8187308, 0.3678794, 0.6065307]]
    assert_close(student.rbf_kernel(A, B, 10), expected, rtol=1e-5)


@task("ELM.3", points=2)
@given(X=points(), sigma=CONSTANTS)
def test_rbf_kernel_is_a_kernel(student, X, sigma):
    """`rbf_kernel(X, X, sigma)` is symmetric and positive semi-definite, with 1 on its diagonal."""
    K = student.rbf_kernel(X, X, sigma)
    assert_is_a_kernel_matrix(K, X)
    assert_close(np.diag(as_array(K)), np.ones(len(X)), rtol=1e-5, what="its diagonal")
