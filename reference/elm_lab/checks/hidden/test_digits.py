"""The three experiments on the digits.

A wrong function costs its own checks and the value of a result. The method behind that result,
and the figures drawn from it, keep their points.
"""

import re
from functools import partial
from itertools import chain, product
from string import digits as DIGIT_NAMES

import experiments as lab
import numpy as np
from checks.hidden import causes
from checks.hidden.causes import MACHINE, same_rate
from checks.hidden.pictures import DIGIT
from checks.hidden.plots import assert_confusion_matrix, assert_labelled_images, captioned

from nbviva.checks import as_array, as_number, needs_review, suspect, task

RBF = [("rbf_kernel", sigma) for sigma in lab.GRID]
# For each result: its kernels, its values of C, and those in words.
EXPERIMENTS = {
    "linear_success": ([lab.LINEAR], [1], "the linear kernel and C = 1"),
    "polynomial_success": ([lab.POLYNOMIAL], [1], "a = 1, b = 3 and C = 1"),
    "rbf_table": (RBF, lab.GRID, "each pair, if no fit changes the kernel matrix"),
}


def assert_result(student, notebook, data, name, right, method_only=False):
    kernels, Cs, settings = EXPERIMENTS[name]
    value = getattr(student, name)
    suspect("typed_in_result", notebook.typed_in(name))
    reported = as_array(value, (4, 4)) if name == "rbf_table" else as_number(value)
    if same_rate(reported, right):
        needed = "fit_elm" if name == "linear_success" else kernels[0][0]
        if not notebook.defines(needed):
            needs_review(f"There is no `{needed}`, so a person will see how `{name}` was found.")
        return
    suspect("table_transposed", same_rate(np.transpose(reported), right))
    rates = dict(zip(product(kernels, Cs), np.ravel(reported, "F"), strict=True))
    worst = [*rates][np.abs(np.ravel(reported - np.array(right), "F")).argmax()]
    # The value is lost in any case, so one entry is enough to explain it.
    tried = rates if method_only else {worst: rates[worst]}
    if not (odd := causes.unexplained(student, lab.digits(data), tried)):
        assert method_only, (
            f"{describe(name, worst, rates[worst])}, which is wrong. It is what your functions "
            "give, so mend those first."
        )
        return
    if causes.gives(student, lab.raw_digits(data), rates):
        charged = name != "linear_success" and causes.began_with_raw_pixels(student, data)
        if charged and method_only:
            return
        # They cost the polynomial kernel just one image, and so do many other slips.
        suspect("raw_pixels", charged or name != "polynomial_success")
    raise AssertionError(
        f"{describe(name, odd, rates[odd])}, which is not what your functions give with "
        f"{settings}. Train on the 900 training images, test on the 100 test images, divide the "
        "pixels of both by 255, and give the rate in percent."
    )


def describe(name, setting, rate):
    if name != "rbf_table":
        return f"`{name}` is {rate:.4g}"
    (_, sigma), C = setting
    return f"`rbf_table` has {rate:.4g} for C = {C} and σ = {sigma}"


def acceptable(student, data, right, kernel, C=1):
    """The right predictions, then those that follow from a wrong function or from raw pixels."""
    own = causes.predictions(student, (lab.digits(data), lab.raw_digits(data)), kernel, C)
    return chain([np.array(list(right["predicted"]), dtype=int)], own)


def assert_confusion(student, notebook, data, name, right, kernel):
    assert_confusion_matrix(
        notebook,
        lab.digits(data).y_test,
        acceptable(student, data, right, kernel),
        partial(causes.shares_the_error, student, name, right["success"]),
    )


def assert_grid(student, notebook, data, name, right, kernel):
    assert_labelled_images(
        notebook,
        lab.digits(data),
        DIGIT,
        DIGIT_NAMES,
        acceptable(student, data, right, kernel),
        partial(causes.shares_the_error, student, name, right["success"]),
    )


@task("ELM.1", points=2)
def test_linear_method(student, notebook, data, golden):
    """`linear_success` comes from the experiment that the task describes."""
    right = golden["linear"]["success"]
    assert_result(student, notebook, data, "linear_success", right, method_only=True)


@task("ELM.1", points=2, rests_on=(*MACHINE, "linear_kernel"))
def test_linear_success(student, notebook, data, golden):
    """`linear_success` has the right value."""
    assert_result(student, notebook, data, "linear_success", golden["linear"]["success"])


@task("ELM.1", points=3, about="figure")
def test_linear_confusion(student, notebook, data, golden):
    """A figure shows the confusion matrix of the linear kernel."""
    assert_confusion(student, notebook, data, "linear_success", golden["linear"], lab.LINEAR)


@task("ELM.1", points=3, about="figure")
def test_linear_grid(student, notebook, data, golden):
    """A figure shows the test images with the labels that the linear kernel predicts."""
    assert_grid(student, notebook, data, "linear_success", golden["linear"], lab.LINEAR)


@task("ELM.2", points=3)
def test_polynomial_method(student, notebook, data, golden):
    """`polynomial_success` comes from the experiment that the task describes."""
    right = golden["polynomial"]["success"]
    assert_result(student, notebook, data, "polynomial_success", right, method_only=True)


@task("ELM.2", points=2, rests_on=(*MACHINE, "polynomial_kernel"))
def test_polynomial_success(student, notebook, data, golden):
    """`polynomial_success` has the right value."""
    assert_result(student, notebook, data, "polynomial_success", golden["polynomial"]["success"])


@task("ELM.2", points=3, about="figure")
def test_polynomial_confusion(student, notebook, data, golden):
    """A figure shows the confusion matrix of the polynomial kernel."""
    right = golden["polynomial"]
    assert_confusion(student, notebook, data, "polynomial_success", right, lab.POLYNOMIAL)


@task("ELM.2", points=2, about="figure")
def test_polynomial_grid(student, notebook, data, golden):
    """A figure shows the test images with the labels that the polynomial kernel predicts."""
    assert_grid(student, notebook, data, "polynomial_success", golden["polynomial"], lab.POLYNOMIAL)


@task("ELM.3", points=6)
def test_table_method(student, notebook, data, golden):
    """`rbf_table` comes from the search that the task describes."""
    assert_result(student, notebook, data, "rbf_table", golden["rbf_table"], method_only=True)


@task("ELM.3", points=3, rests_on=(*MACHINE, "rbf_kernel"))
def test_table(student, notebook, data, golden):
    """`rbf_table` has the right values."""
    assert_result(student, notebook, data, "rbf_table", golden["rbf_table"])


def printed_labels(notebook):
    """Each run of at least 100 one-digit numbers in the task's output."""
    words = (word.removesuffix(".0") for word in re.findall(r"\w+(?:\.\d+)?", notebook.printed()))
    text = "".join(word if len(word) == 1 and word.isdigit() else " " for word in words)
    return [run for run in text.split() if len(run) >= 100]


@task("ELM.3", points=5, about="best_predicted", rests_on=("best_C",))
def test_best_predictions(student, notebook, data):
    """The test labels are predicted with your best pair."""
    C, sigma = as_number(student.best_C), as_number(student.best_sigma)
    assert C > 0 and sigma > 0, "`best_C` and `best_sigma` must be values of the grid."
    digits = lab.digits(data)
    shapes = (100,), (100, 1), (1, 100), (10, 10)
    names = [name for name, shape in notebook.variables().items() if shape in shapes]
    names = ["best_predicted"] if "best_predicted" in names else names
    stored = [np.ravel(getattr(student, name)) for name in names if not notebook.typed_in(name)]
    printed = [] if names == ["best_predicted"] else printed_labels(notebook)
    drawn = None
    splits = digits, lab.raw_digits(data)
    for labels in causes.predictions(student, splits, ("rbf_kernel", sigma), C):
        if any(np.array_equal(labels, variable) for variable in stored):
            return
        if any("".join(f"{label:g}" for label in labels) in run for run in printed):
            return
        drawn = drawn or captioned(notebook.figures(), digits, DIGIT)
        if all(any(p.says(f"{label:g}") for p in drawn[row]) for row, label in enumerate(labels)):
            return
    assert not printed, f"The labels that you print are not those for C = {C:g} and σ = {sigma:g}."
    # A notebook that does not follow the handout may keep them anywhere. Its functions answer.
    if not any(re.search(r"\b(best_predicted|nbviva)\b", cell) for cell in notebook.sources):
        own = as_array(lab.machine(student, digits, ("rbf_kernel", sigma))(C), (100,))
        assert np.ptp(own), "With your best pair, your functions give every image the same label."
        return
    suspect("labels_of_another_pair", names == ["best_predicted"] and stored)
    raise AssertionError(
        f"No variable holds the 100 test labels that the machine predicts with C = {C:g} and "
        f"σ = {sigma:g}. Train once more with that pair, and store them as `best_predicted`."
    )
