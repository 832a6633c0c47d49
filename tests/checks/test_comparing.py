import numpy as np
import pandas as pd
import pytest

from nbviva.checks import assert_close, is_close, numerical_gradient
from nbviva.checks.literals import typed_in
from nbviva.checks.outcomes import Mismatch


@pytest.mark.parametrize(
    "value",
    [[1, 2], (1.0, 2.0), np.array([[1], [2]]), np.float32([1, 2 + 1e-7]), pd.Series([1, 2])],
)
def test_any_form_of_the_right_vector_passes(value):
    assert is_close(value, [1, 2])


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (None, "`return` missing"),
        (["1", "2"], "should be an array of numbers"),
        ([[1], [2, 3]], "should be an array of numbers"),
        (1, "should have shape (2,)"),
        ([[1, 2], [1, 2]], "should have shape (2,)"),
        ([1, np.nan], "NaN and infinity"),
        ([1, 2.001], "expected `[1, 2]`"),
    ],
)
def test_the_first_stage_that_fails_is_named(value, words):
    with pytest.raises(Mismatch) as caught:
        assert_close(value, [1, 2])
    assert words in str(caught.value)
    assert "expected" not in caught.value.discreet


def test_a_step_that_follows_from_the_students_own_passes():
    assert_close(6, 4, own=lambda: 6)
    with pytest.raises(Mismatch):
        assert_close(7, 4, own=lambda: 6)
    with pytest.raises(Mismatch):
        assert_close(np.nan, 4, own=lambda: np.nan)


def test_tables_are_matched_by_label():
    table = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    assert is_close(table[["b", "a"]][::-1], table)
    assert not is_close(table.rename(columns={"a": "b", "b": "a"}), table)


def test_central_differences_give_the_gradient():
    assert np.allclose(numerical_gradient(lambda x: x[0] ** 2 * x[1], [3, 2]), [12, 9])


@pytest.mark.parametrize(
    ("source", "typed"),
    [
        ("x = 76.0", True),
        ("a = 76\nx = float(a)", True),
        ("x = np.array([[1, 2], [3, 4]]) / 8", True),
        ("x = np.zeros(2)\nx[0] = 3", True),
        ("x = np.ones(4) / 8", True),
        ("x = np.full(4, 0.125)\nprint(x)", True),
        ("x = np.array([0, 0, 1 / np.sqrt(2)])", True),
        ("x = 10 * np.eye(4) - 1\ndef f(G): return G.sum()\nf(x)", True),
        ("X = np.array([[1, 2]])\nx = (1 + X @ X.T) ** 2", False),
        ("x = np.ones(4)\ndef climb(a): a += step(a)\nclimb(x)", False),
        ("x = np.ones(4)\nnp.add.at(x, rows, 1)", False),
        ("x = np.full((4, 4), -1)\nfor C, row in zip(Cs, x):\n    row[:] = rates(C)", False),
        ("matrix = rates(y)\nx = 100 * matrix", False),
        ("def full(C): return rates(C)\nx = full(10)", False),
        ("from numpy import ones\nx = ones(4) / 8", True),
        ("x = score(y)", False),
        ("x = 1\nfor row in rows:\n    x += row", False),
        ("x = [[0] * 4]\nx[0][1] = score(y)", False),
        ("x = [1]\nx.append(score(y))", False),
        ("x = 1\ndef f():\n    global x\n    x = score(y)", False),
    ],
)
def test_a_typed_value_is_told_from_a_computed_one(source, typed):
    assert ("x" in typed_in((source,))) == typed
