"""The experiment on the letters, judged on the student's own split."""

from dataclasses import replace
from functools import partial
from string import ascii_uppercase

import experiments as lab
import numpy as np
from checks.hidden import causes, splits
from checks.hidden.causes import MACHINE, same_rate
from checks.hidden.pictures import LETTER, pictures, review_if_unreadable
from checks.hidden.plots import assert_labelled_images

from nbviva.checks import as_number, needs_review, suspect, task

RECIPE = (
    "Train on the other 90% alone, with the RBF kernel, σ = 100 and C = 1, keep each image with "
    "its label, leave the pixels at 0 and 1, and give the rate in percent."
)


def reported_split(student, notebook, data, golden):
    """`letters_success`, and the test rows that it was measured on."""
    reported = as_number(student.letters_success)
    rows = splits.own_test_rows(student, notebook, data, reported)
    if rows is None:
        suspect("typed_in_result", notebook.typed_in("letters_success"))
        usual = golden["letters"]
        assert abs(reported - usual["mean"]) <= 5 * usual["sd"], (
            f"`letters_success` is {reported:.4g}, far from what random splits give, and no "
            f"variable or figure holds your test images. Test on a random 10%. {RECIPE}"
        )
        needs_review("No variable or figure holds your test images, so a person will check this.")
    return reported, rows


def trained_on_everything(data, split):
    X, y = lab.read(data, "char")
    return replace(split, X=X, y=y)


def assert_rate(student, notebook, data, reported, rows, method_only=False):
    suspect("typed_in_result", notebook.typed_in("letters_success"))
    if same_rate(reported, splits.right_rate(data, rows)):
        return

    def comes_from(split):
        return causes.gives(student, split, {(lab.LETTERS, 1): reported})

    split = lab.letters(data, *rows)
    if comes_from(split):
        assert method_only, (
            f"`letters_success` is {reported:.4g}, which is wrong for your split. It is what your "
            "functions give, so mend those and it will come right."
        )
        return
    # Many errors end at chance, so the rate alone does not show that the pixels were divided.
    faint = any(0 < X.max() < 0.01 for X in splits.arrays(student, notebook, splits.is_letters))
    suspect("letters_divided_by_255", faint and comes_from(split.scaled(1 / 255)))
    suspect("letters_tested_on_training", comes_from(trained_on_everything(data, split)))
    raise AssertionError(
        f"`letters_success` is {reported:.4g}, which is not what your functions give on your "
        f"{len(rows)} test images. {RECIPE}"
    )


def assert_random(rows):
    gaps = np.unique(np.diff(rows))
    suspect("letters_not_shuffled", np.ptp(rows) < 1.1 * len(rows))
    assert len(gaps) > 3, "Your test rows follow a regular pattern. Choose them at random."


@task("ELM.4", points=4, about="split")
def test_split(student, notebook, data, golden):
    """The letters are split at random, 90% for training and 10% for testing."""
    _, rows = reported_split(student, notebook, data, golden)
    n = len(lab.read(data, "char")[1])
    assert_random(rows)
    assert splits.is_a_tenth(rows, n), (
        f"You test on {len(rows)} of the {n} letters, or {len(rows) / n:.0%}. Test on 10%."
    )


@task("ELM.4", points=6)
def test_letters_method(student, notebook, data, golden):
    """`letters_success` comes from the experiment that the task describes, on your split."""
    reported, rows = reported_split(student, notebook, data, golden)
    assert_rate(student, notebook, data, reported, rows, method_only=True)


@task("ELM.4", points=2, rests_on=(*MACHINE, "rbf_kernel"))
def test_letters_success(student, notebook, data, golden):
    """`letters_success` has the right value for a random split."""
    reported, rows = reported_split(student, notebook, data, golden)
    assert_rate(student, notebook, data, reported, rows)
    assert_random(rows)


@task("ELM.4", points=6, about="figure")
def test_letters_grid(student, notebook, data):
    """A figure shows your test images with their predicted letters."""
    defined = notebook.defines("letters_success")
    reported = student.letters_success if defined else np.nan
    rows = splits.own_test_rows(student, notebook, data, reported)
    if rows is None:
        drawn = list(pictures(notebook.figures(), LETTER, splits.album_of(data)))
        review_if_unreadable(notebook.figures(), "The grid of test images")
        found = f"Your figures show {len(drawn)} letters" if drawn else "No figure shows letters"
        raise AssertionError(
            f"{found}. Draw the 10% that you test on, each with its predicted letter as its title."
        )
    split = lab.letters(data, *rows)
    ways = (split, split.scaled(1 / 255), trained_on_everything(data, split))
    right = split.right_rate(lab.LETTERS)
    assert_labelled_images(
        notebook,
        split,
        LETTER,
        ascii_uppercase,
        causes.predictions(student, ways, lab.LETTERS),
        partial(causes.shares_the_error, student, "letters_success", right),
    )
