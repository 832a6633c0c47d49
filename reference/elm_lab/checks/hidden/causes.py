"""Why a result is what it is: found by repeating the experiment in the ways that could give it."""

from contextlib import suppress

import elm
import experiments as lab
import numpy as np

from nbviva.checks import as_array, is_close

MACHINE = ("one_hot", "fit_elm", "predict_elm", "success_rate")


def same_rate(reported, rate):
    return is_close(reported, rate, rtol=0, atol=0.051)  # it may be rounded to a decimal


def outcomes(student, experiment):
    """What `experiment(functions)` gives with the solution's, and then with the student's."""
    yield experiment(elm)
    try:
        own = as_array(experiment(student))
    except AssertionError:  # a missing or broken function is for its own check to report
        return
    yield own


def gives(student, reported, experiment):
    return any(same_rate(reported, rate) for rate in outcomes(student, experiment))


def cause(student, reported, data, experiment):
    """What explains a wrong result on the digits: "functions", "raw pixels", or nothing known."""
    digits = lab.digits(data)
    for name, split in (("functions", digits), ("raw pixels", digits.scaled(255))):
        if gives(student, reported, lambda functions, split=split: experiment(functions, split)):
            return name
    return None


def linear(functions, split):
    return lab.success(functions, split, lab.LINEAR)


def polynomial(functions, split):
    return lab.success(functions, split, lab.POLYNOMIAL)


def began_with_raw_pixels(student, data):
    """Whether ELM.1 has already been charged for them."""
    with suppress(AssertionError):
        return cause(student, as_array(student.linear_success), data, linear) == "raw pixels"
    return False


def predictions(student, splits, kernel, C=1):
    """The right labels for the first split, then those that follow from an earlier error."""
    for split in splits:
        for labels in outcomes(student, lambda f, split=split: lab.machine(f, split, kernel)(C)):
            if labels.size == len(split.y_test):
                yield labels.ravel()


def shares_the_error(student, name, right_rate, shown_rate):
    """Whether a figure's rate is the wrong one of `name`, whose own check has charged for it."""
    with suppress(AssertionError):
        reported = getattr(student, name)
        wrong = not same_rate(reported, right_rate) and not np.isclose(shown_rate, 100)
        return wrong and same_rate(reported, shown_rate)
    return False
