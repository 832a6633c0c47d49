"""H2.4a and H2.4b: the split, the search, the final model and its figures."""

from functools import cache

import numpy as np
import svm
from checks.hidden.machines import FIT, HOLDOUT, TEST, Sets, fit
from checks.hidden.method import (
    explain_model,
    explain_search,
    is_within,
    kernels,
    units,
    varies_for_one_machine,
)
from checks.public.digits import mnist, rows_of
from checks.public.tuning import SETS, read_figures, read_model, read_search, read_set, spell
from goldens import FULL_SIZE

from nbviva.checks import as_array, is_close, needs_review, suspect, task

RESTS_ON = ["fit_set", "holdout_set"]
N_TEST = 5782


def right_rows(labels, parameters):
    """The rows of MNIST that belong in each of the three sets."""
    first, n_train = parameters["FIRST_ROW"], parameters["N_TRAIN"]
    sample = labels[first : first + parameters["N_ROWS"]]
    cuts = [n_train - parameters["N_HOLDOUT"], n_train]
    fours, nines = (np.split(first + np.flatnonzero(sample == d), cuts) for d in (4, 9))
    return [{*four, *nine} for four, nine in zip(fours, nines, strict=True)]


@task("H2.4a", points=3, about="holdout_set")
def test_split(student, data, parameters):
    """The fit, holdout and test sets hold the handout's images, with their labels."""
    labels, found = mnist(data)[1], []
    for name in SETS:
        X, y = read_set(student, name)
        rows = rows_of(data, X)
        assert rows.min() >= 0, f"`{name}` has rows that are not images of a 4 or a 9."
        assert len({*zip(labels[rows], y, strict=True)}) == 2, f"`{name}` has wrong labels."
        assert len(set(rows)) == len(rows), f"`{name}` has an image twice."
        found.append(set(rows))
    # Code that cuts `images` itself, or at the handout's numbers, is right at full size.
    all_rows = parameters | {key: FULL_SIZE[key] for key in ("FIRST_ROW", "N_ROWS")}
    if any(found == right_rows(labels, sizes) for sizes in (parameters, all_rows, FULL_SIZE)):
        return
    right = right_rows(labels, parameters)
    strays = [len(theirs ^ ours) for theirs, ours in zip(found, right, strict=True)]
    suspect("split_off_by_one", max(strays) <= 4)
    suspect("sets_overlap", sum(map(len, found)) > len(set.union(*found)))
    fours = np.flatnonzero(labels == 4)
    places = np.flatnonzero(np.isin(fours, list(found[HOLDOUT])))
    suspect("random_split", np.sum(np.diff(places) > 1) > 2)
    name, theirs, ours = next(x for x in zip(SETS, found, right, strict=True) if x[1] != x[2])
    raise AssertionError(
        f"`{name}` has {len(theirs)} images, of which {len(theirs & ours)} are among the "
        f"{len(ours)} that belong there on the grading sample. Count each digit in order."
    )


def assert_search(student, notebook, kernel):
    search = read_search(student, notebook, kernel)
    assert len(search) > 1, "A search compares several settings."
    mistakes = explain_search(student, kernel, search)
    suspect(
        "new_holdout_for_every_C", not mistakes and varies_for_one_machine(student, kernel, search)
    )
    assert mistakes, (
        "These are not the numbers of errors on `holdout_set` of machines with this kernel that "
        "were fitted on `fit_set`. Grading uses another sample, so the numbers must be computed."
    )
    for mistake in reversed(mistakes):
        suspect(mistake, mistake)


def assert_model(student, notebook, kernel):
    found = explain_model(student, kernel)
    assert found, (
        f"`{kernel}_model` is not the machine with this kernel and "
        f"{spell(kernel, read_model(student, kernel)[1])}, fitted on the training set or `fit_set`."
    )
    _, in_kernel, in_rows = found
    suspect(in_rows, in_rows)
    if in_kernel:
        # The search has been charged for a kernel that it shares with the model.
        search = read_search(student, notebook, kernel)
        suspect(in_kernel, explain_search(student, kernel, search) != (in_kernel, None))


def assert_result(student, notebook, kernel):
    setting, errors, n_support = read_figures(student, kernel, "result")
    suspect("results_typed_in", notebook.typed_in(f"{kernel}_result"))
    model, fitted_at = read_model(student, kernel)
    assert is_close(setting, fitted_at), f"`{kernel}_model` has {spell(kernel, fitted_at)}."
    count = len(as_array(model.support_))
    assert n_support == count, f"`{kernel}_model` has {count} support vectors."
    X, y = read_set(student, "test_set")
    if found := explain_model(student, kernel):
        bounds = found[0].errors(TEST)
    elif model.kernel == "precomputed":
        needs_review("Your model's test errors could not be counted, so a person will look.")
    else:
        bounds = [np.sum(as_array(getattr(student, f"{kernel}_model").predict(X)) != y)] * 2
    assert any(is_within(unit * errors, bounds) for unit in units(len(y))), (
        f"test_errors is not the number of images in `test_set` that `{kernel}_model` gets wrong."
    )


@cache
def refit(data, kernel, setting):
    """A row like those of the goldens, for a setting that they lack."""
    sets = Sets.of(svm.split_digits(*mnist(data), FULL_SIZE["N_TRAIN"], FULL_SIZE["N_HOLDOUT"]))
    C, gamma = setting
    row = {}
    for name, parts in [("retrained", (FIT, HOLDOUT)), ("fit_only", (FIT,))]:
        machine = fit(sets, parts, kernels(kernel, gamma)[0][1], C)
        errors = np.bincount(sets.part, machine.margins <= 0)
        row[name] = {"test_errors": errors[TEST], "n_support": np.count_nonzero(machine.alpha)}
    return row | {"holdout_errors": errors[HOLDOUT]}


def assert_report(student, notebook, kernel, data, golden):
    read_model(student, kernel)  # numbers with no experiment behind them earn nothing
    search = read_search(student, notebook, kernel)
    typed, errors, n_support = read_figures(student, kernel, "report")
    suspect("report_computed", not notebook.typed_in(f"{kernel}_report"))
    setting = min(search, key=lambda setting: abs(np.log(np.divide(setting, typed))).max())
    assert is_close(typed, setting, rtol=0.02, atol=0), "This setting is not in your grid."

    known = {(row["C"], row["gamma"]): row for row in golden["svm"][kernel]}
    fewest = min((known[x]["holdout_errors"] for x in search if x in known), default=np.inf)
    row = known.get(setting) or refit(data, kernel, setting)
    assert row["holdout_errors"] <= fewest + 2, (
        f"At full size, {spell(kernel, setting)} is not the best of your grid on the holdout set."
    )
    if "retrained" not in row:
        row = refit(data, kernel, setting)
    assert any(
        abs(n_support - right["n_support"]) <= max(5, right["n_support"] / 100)
        and any(abs(unit * errors - right["test_errors"]) <= 2.49 for unit in units(N_TEST))
        for right in (row["retrained"], row["fit_only"])
    ), (
        "These are not the test errors and support vectors of a full-size fit at "
        f"{spell(kernel, setting)}. Copy the result of a run with the handout's settings."
    )


@task("H2.4a", points=3)
def test_linear_search(student, notebook):
    """p = 1: the search fits on `fit_set` and counts the errors on `holdout_set`."""
    assert_search(student, notebook, "linear")


@task("H2.4a", points=3)
def test_linear_model(student, notebook):
    """p = 1: the final model has the right kernel and has seen no test image."""
    assert_model(student, notebook, "linear")


@task("H2.4a", points=1)
def test_linear_result(student, notebook):
    """p = 1: the result is that of the final model on `test_set`."""
    assert_result(student, notebook, "linear")


@task(
    "H2.4a", points=2, about="linear_report", rests_on=[*RESTS_ON, "linear_search", "linear_model"]
)
def test_linear_report(student, notebook, data, golden):
    """p = 1: the reported figures are those of a full-size run."""
    assert_report(student, notebook, "linear", data, golden)


@task("H2.4a", points=3)
def test_quadratic_search(student, notebook):
    """p = 2: the search fits on `fit_set` and counts the errors on `holdout_set`."""
    assert_search(student, notebook, "quadratic")


@task("H2.4a", points=3)
def test_quadratic_model(student, notebook):
    """p = 2: the final model has the right kernel and has seen no test image."""
    assert_model(student, notebook, "quadratic")


@task("H2.4a", points=1)
def test_quadratic_result(student, notebook):
    """p = 2: the result is that of the final model on `test_set`."""
    assert_result(student, notebook, "quadratic")


@task(
    "H2.4a",
    points=2,
    about="quadratic_report",
    rests_on=[*RESTS_ON, "quadratic_search", "quadratic_model"],
)
def test_quadratic_report(student, notebook, data, golden):
    """p = 2: the reported figures are those of a full-size run."""
    assert_report(student, notebook, "quadratic", data, golden)


@task("H2.4b", points=5)
def test_rbf_search(student, notebook):
    """The search fits on `fit_set` and counts the errors on `holdout_set`."""
    assert_search(student, notebook, "rbf")


@task("H2.4b", points=5)
def test_rbf_model(student, notebook):
    """The final model has the right kernel and has seen no test image."""
    assert_model(student, notebook, "rbf")


@task("H2.4b", points=3)
def test_rbf_result(student, notebook):
    """The result is that of the final model on `test_set`."""
    assert_result(student, notebook, "rbf")


@task("H2.4b", points=4, about="rbf_report", rests_on=[*RESTS_ON, "rbf_search", "rbf_model"])
def test_rbf_report(student, notebook, data, golden):
    """The reported figures are those of a full-size run."""
    assert_report(student, notebook, "rbf", data, golden)
