"""Each function against the solution, on random inputs."""

import elm
import numpy as np
from checks.public.problems import CONSTANTS, labellings, labels, pairs_of_points, systems
from hypothesis import given
from hypothesis import strategies as st

from nbviva.checks import as_number, assert_close, matrices, numbers, task


@st.composite
def scorings(draw):
    """K_test of shape (m, n) and W of shape (n, n_classes)."""
    m, n, n_classes = (draw(st.integers(2, high)) for high in (5, 4, 12))
    return draw(matrices(m, n, -2, 2)), draw(matrices(n, n_classes, -2, 2))


def has_no_ties(scoring):
    scores = np.sort(scoring[0] @ scoring[1], axis=1)
    return (scores[:, -1] > scores[:, -2]).all()


@st.composite
def outcomes(draw):
    n = draw(st.integers(2, 12))
    return draw(labels(n, 4)), draw(labels(n, 4))


@task("ELM.1", points=2)
@given(labelling=labellings())
def test_one_hot(student, labelling):
    """`one_hot` is right for any labels and any number of classes."""
    assert_close(student.one_hot(*labelling), elm.one_hot(*labelling))


@task("ELM.1", points=2)
@given(pair=pairs_of_points())
def test_linear_kernel(student, pair):
    """`linear_kernel` is u·v for every row u of A and every row v of B."""
    assert_close(student.linear_kernel(*pair), elm.linear_kernel(*pair))


@task("ELM.1", points=3)
@given(system=systems())
def test_fit(student, system):
    """`fit_elm` gives the right W for any kernel matrix and any C."""
    assert_close(student.fit_elm(*system), elm.fit_elm(*system), atol=1e-6)


@task("ELM.1", points=2)
@given(scoring=scorings().filter(has_no_ties))
def test_prediction(student, scoring):
    """`predict_elm` picks the class with the highest score in each row."""
    assert_close(student.predict_elm(*scoring), elm.predict_elm(*scoring))


@task("ELM.1", points=1)
@given(outcome=outcomes())
def test_success_rate(student, outcome):
    """`success_rate` is the percentage of right labels, for any number of them."""
    rate = as_number(student.success_rate(*outcome))
    assert_close(rate, elm.success_rate(*outcome), atol=0.051)  # it may be rounded to a decimal


@task("ELM.2", points=5)
@given(pair=pairs_of_points(), a=numbers(0, 3), b=st.integers(1, 5))
def test_polynomial_kernel(student, pair, a, b):
    """`polynomial_kernel` is (u·v + a)ᵇ for any a and b."""
    expected = elm.polynomial_kernel(*pair, a, b)
    assert_close(student.polynomial_kernel(*pair, a, b), expected, rtol=1e-5)


@task("ELM.3", points=6)
@given(pair=pairs_of_points(), sigma=CONSTANTS)
def test_rbf_kernel(student, pair, sigma):
    """`rbf_kernel` is exp(−‖u − v‖²/σ) for any σ."""
    # A far pair's value is tiny, and still decides the prediction: no absolute tolerance hides it.
    expected = elm.rbf_kernel(*pair, sigma)
    assert_close(student.rbf_kernel(*pair, sigma), expected, rtol=1e-5, atol=1e-30)
