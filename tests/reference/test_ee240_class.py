"""The EE 240 sample class gets the marks that the rubric gives, and is told why."""

import re
from collections import Counter
from pathlib import Path

import pytest

WRITTEN = {"H2.1a": 4, "H2.3a": 4, "H2.3c": 4, "H2.3d": 3, "H2.4c": 3}
FIRST_HALF = {"H2.1a": 10, "H2.1b": 40} | {f"H2.2{part}": 10 for part in "abcde"}
SECOND_HALF = {f"H2.3{part}": 10 for part in "abcd"} | {"H2.4a": 25, "H2.4b": 20, "H2.4c": 15}

# For each submission: the points lost, those that wait for a person, and the mistakes named.
EXPECTED = {
    "right_with_loops": ({}, WRITTEN, set()),
    "right_with_libraries": ({}, WRITTEN, set()),
    "ee240_script": ({}, WRITTEN, set()),
    # Each check that must call one of the three functions waits. Their results are marked.
    "own_function_names": (
        {},
        WRITTEN | {"H2.1b": 2 + 7, "H2.2b": 10, "H2.2c": 2, "H2.2d": 2 + 2 + 4, "H2.2e": 3},
        set(),
    ),
    # The gradient's two checks and the weights on MNIST, but not the descent. Nothing that follows
    # from the perceptron, the scores or φ. The Gaussian machine has no violators to get wrong.
    "common_slips": (
        {"H2.1b": 2 + 7 + 5, "H2.2b": 10, "H2.2d": 2 + 4, "H2.3a": 4, "H2.4c": 3 + 3},
        WRITTEN,
        {
            "mean_gradient",
            "single_pass",
            "precision_and_recall_swapped",
            "phi_without_roots",
            "hardest_by_coefficient",
        },
    ),
    # The descent's two checks and the weights. The pixels, and each polynomial kernel once. The
    # Gaussian model and its report.
    "library_defaults": (
        {"H2.1b": 3 + 7 + 5, "H2.4a": 2 + 3 + 3, "H2.4b": 5 + 4},
        WRITTEN,
        {
            "ready_made_logistic",
            "raw_pixels",
            "default_polynomial",
            "gamma_left_out",
            "report_computed",
        },
    ),
    # The logistic weights, the sets, the perceptron's weights, and the three searches.
    "peeks_at_test_rows": (
        {"H2.1b": 5, "H2.2a": 3, "H2.2c": 2, "H2.4a": 3 + 3, "H2.4b": 5},
        WRITTEN,
        {"all_rows_train", "one_set_for_both", "perceptron_on_all_rows", "chosen_on_test_rows"},
    ),
    # The cell of the scores raises. `np.sign` costs only the comparison of the two perceptrons.
    "half_done": (
        {"H2.2d": 2, "H2.2e": 3} | SECOND_HALF,
        {"H2.1a": 4},
        {"sign_conventions_differ"},
    ),
    # α is typed in, and G is computed without its function. No known mistake explains the figures.
    "near_misses": ({"H2.3b": 2, "H2.4c": 3 + 3}, WRITTEN, {"xor_typed_in"}),
    "blank": (FIRST_HALF | SECOND_HALF, {}, set()),
}


@pytest.fixture(scope="module")
def graded(grade_samples):
    near_misses = {
        "= svm_gram(xor_X, xor_y)": "= (1 + xor_X @ xor_X.T) ** 2 * xor_y[:, None] * xor_y",
        "= solve_dual(xor_G)": "= np.ones(4) / 8",
        "[:16]": "[1:17]",
    }
    script = Path(__file__).with_name("submissions") / "ee240_script.py"
    return grade_samples("ee240_hw2", script, near_misses=near_misses)


@pytest.fixture
def results(graded):
    return graded.results


def points_by_task(checks, *statuses):
    points = Counter()
    for check in checks:
        points[check["task"]] += check["max_points"] * (check["status"] in statuses)
    return dict(+points)


def test_every_submission_has_expected_marks(results):
    assert set(results) == set(EXPECTED)


@pytest.mark.parametrize("student", EXPECTED)
def test_marks_and_named_mistakes(results, student):
    checks, (lost, waiting, mistakes) = results[student]["checks"], EXPECTED[student]
    messages = [check["message"] for check in checks if check["status"] != "passed"]

    assert points_by_task(checks, "failed", "blocked") == lost, messages
    assert points_by_task(checks, "needs-review") == waiting, messages
    assert sum(check["points"] for check in checks) == 200 - sum(
        [*lost.values(), *waiting.values()]
    )
    assert {check.get("mistake") for check in checks} - {None} == mistakes
    assert all(messages)


def test_functions_under_other_names_are_recognised(graded):
    assert set(re.findall(r"(\w+)\(.*behaves as `?(\w+)", graded.proposals())) == {
        ("compute_grad", "logistic_gradient"),
        ("perceptron", "train_pla"),
        ("evaluate_predictions", "precision_recall_f1"),
    }


def test_weights_that_are_wrong_through_the_gradient_say_so(results):
    checks = results["common_slips"]["checks"]
    (weights,) = (check for check in checks if "what descent learns" in check["title"])
    assert "`logistic_gradient`" in weights["message"]


def test_a_removed_name_of_numpy_is_given_as_the_cause(results):
    checks = results["half_done"]["checks"]
    (scores,) = (check for check in checks if check["title"].startswith("`scores_a`"))
    assert "np.int" in scores["message"]
