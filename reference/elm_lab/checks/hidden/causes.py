"""Why a result is what it is: found by repeating the experiment in the ways that could give it."""

from contextlib import suppress
from functools import lru_cache, partial

import experiments as lab
import numpy as np

from nbviva.checks import as_array, is_close

MACHINE = ("one_hot", "fit_elm", "predict_elm", "success_rate")


def same_rate(reported, rate):
    return is_close(reported, rate, rtol=0, atol=0.051)  # it may be rounded to a decimal


def unexplained(student, split, rates):
    """Of these rates by (kernel, C), the first that the student's functions do not give, if any."""
    machine = lru_cache(1)(partial(lab.machine, student, split))
    for (kernel, C), rate in rates.items():
        with suppress(AssertionError):  # a broken function is for its own check to report
            if same_rate(rate, as_array(student.success_rate(split.y_test, machine(kernel)(C)))):
                continue
        return kernel, C
    return None


def gives(student, split, rates):
    """Whether the solution's functions give these rates, or else the student's."""
    right = all(same_rate(rate, split.right_rate(*setting)) for setting, rate in rates.items())
    return right or not unexplained(student, split, rates)


def began_with_raw_pixels(student, data):
    """Whether ELM.1 has already been charged for them."""
    with suppress(AssertionError):
        rates = {(lab.LINEAR, 1): as_array(student.linear_success)}
        if not gives(student, lab.digits(data), rates):
            return gives(student, lab.raw_digits(data), rates)
    return False


def predictions(student, splits, kernel, C=1):
    """The right labels for the first split, then those that follow from an earlier error."""
    for split in splits:
        yield split.right_labels(kernel, C)
        try:
            own = as_array(lab.machine(student, split, kernel)(C))
        except AssertionError:
            continue
        if own.size == len(split.y_test):
            yield own.ravel()


def shares_the_error(student, name, right_rate, shown_rate):
    """Whether a figure's rate is the wrong one of `name`, whose own check has charged for it."""
    with suppress(AssertionError):
        reported = getattr(student, name)
        wrong = not same_rate(reported, right_rate) and not np.isclose(shown_rate, 100)
        return wrong and same_rate(reported, shown_rate)
    return False
