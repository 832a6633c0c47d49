"""The ELM lab's sample class gets the marks that the rubric gives, and is told why."""

from pathlib import Path

import pytest

# For each submission: its marks in ELM.1 to ELM.4, and the mistakes that its feedback names.
EXPECTED = {
    "right_with_loops": ([30, 20, 30, 20], set()),
    "right_with_libraries": ([30, 20, 30, 20], set()),
    "elm_script": ([30, 20, 30, 20], set()),
    # The kernel's two checks of values, and the value of each result that rests on it.
    "textbook_rbf": ([30, 20, 30 - 2 - 6 - 3, 20 - 2], {"two_sigma_squared"}),
    # The method is charged once for the digits and once for the letters. Every value is wrong, and
    # all but the polynomial kernel's 92% are implausible.
    "pixels_scaled_wrongly": (
        [30 - 2 - 2 - 1, 20 - 2, 30 - 3 - 1, 20 - 6 - 2 - 2],
        {"raw_pixels", "letters_divided_by_255"},
    ),
    # Three figures; then the split, and a value that is wrong and implausible.
    "careless_figures": (
        [30 - 3 - 3, 20 - 3, 30, 20 - 4 - 2 - 2],
        {"confusion_transposed", "true_labels_as_captions", "letters_not_shuffled"},
    ),
    # At C = 1 the slip does no harm, so only `fit_elm` pays for it.
    "half_done": ([30 - 3 - 3, 20, 0, 0], {"identity_times_c"}),
    # The kernel, the values that rest on it, and the method behind an entry that was changed.
    "altered_table": ([30, 20, 30 - 2 - 6 - 3 - 6, 20 - 2], set()),
    "typed_in_results": ([0, 0, 0, 0], {"typed_in_result"}),
    "blank": ([0, 0, 0, 0], set()),
}


@pytest.fixture(scope="module")
def results(grade_samples):
    script = Path(__file__).parents[1] / "fixtures" / "elm_script.py"
    altered = {"/ sigma)": "/ sigma / 3)", "print(rbf_table)": "rbf_table[3, 3] -= 1"}
    return grade_samples("elm_lab", script, altered_table=altered).results


def test_every_submission_has_expected_marks(results):
    assert set(results) == set(EXPECTED)


@pytest.mark.parametrize("student", EXPECTED)
def test_marks_and_named_mistakes(results, student):
    checks, (marks, mistakes) = results[student]["checks"], EXPECTED[student]
    earned = [sum(c["points"] for c in checks if c["task"] == f"ELM.{n}") for n in (1, 2, 3, 4)]
    lost = [check for check in checks if check["status"] != "passed"]

    assert earned == marks, [check["message"] for check in lost]
    assert {check.get("mistake") for check in checks} - {None} == mistakes
    assert all(check["message"] and check["status"] in ("failed", "blocked") for check in lost)


def test_the_entry_that_the_functions_do_not_give_is_the_one_named(results):
    (method,) = (c for c in results["altered_table"]["checks"] if "from the search" in c["title"])
    assert "for C = 1000 and σ = 1000, which is not what your functions give" in method["message"]


def test_a_result_that_is_wrong_through_the_kernel_says_so(results):
    lost = [c for c in results["textbook_rbf"]["checks"] if c["status"] == "failed"]
    (letters,) = (check for check in lost if check["task"] == "ELM.4")
    assert "`rbf_kernel`" in letters["message"]
