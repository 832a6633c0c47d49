"""H2.4a and H2.4b: the split, the search, the final model and its figures."""

from functools import cache

import numpy as np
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
from goldens import FULL_SIZE, full_sets

from nbviva.checks import as_array, is_close, needs_review, suspect, task

RESTS_ON = ["fit_set", "split"]
N_TEST = 5782


def right_rows(labels, sizes):
    """The rows of MNIST that belong in each of the three sets, if the holdout is not random."""
    first, n_train = sizes["SVM_FIRST_ROW"], sizes["TRAIN_PER_DIGIT"]
    sample = labels[first : first + sizes["SVM_ROWS"]]
    cuts = [n_train - sizes["HOLDOUT_PER_DIGIT"], n_train]
    fours, nines = (np.split(first + np.flatnonzero(sample == d), cuts) for d in (4, 9))
    return [{*four, *nine} for four, nine in zip(fours, nines, strict=True)]


def right_splits(data, parameters):
    """Code that cuts `images` itself, or at the handout's numbers, is right at full size."""
    all_rows = parameters | {key: FULL_SIZE[key] for key in ("SVM_FIRST_ROW", "SVM_ROWS")}
    return [right_rows(mnist(data)[1], sizes) for sizes in (parameters, all_rows, FULL_SIZE)]


@task("H2.4a", points=3, about="split")
def test_split(student, data, parameters):
    """The fit, holdout and test sets hold the handout's images, with their labels."""
    labels, found, meanings = mnist(data)[1], [], set()
    for name in SETS:
        X, y = read_set(student, name)
        rows = rows_of(data, X)
        assert rows.min() >= 0, f"Some rows of `{name}` are not MNIST's images of a 4 or a 9."
        meanings |= {*zip(labels[rows], y, strict=True)}
        assert len(meanings) == 2, f"Some images of `{name}` have the label of the other digit."
        assert len(set(rows)) == len(rows), f"`{name}` has an image twice."
        found.append(set(rows))
    train, test = found[FIT] | found[HOLDOUT], found[TEST]

    def strays(right):
        return len(train ^ (right[FIT] | right[HOLDOUT])) + len(test ^ right[TEST])

    right = min(right_splits(data, parameters), key=strays)
    suspect("split_off_by_one", 0 < strays(right) <= 8)
    suspect("sets_overlap", sum(map(len, found)) > len(train | test))
    if strays(right):
        fours = np.flatnonzero(labels == 4)
        places = np.flatnonzero(np.isin(fours, list(train)))
        suspect("random_split", np.sum(np.diff(places) > 1) > 2)
        raise AssertionError(
            "`fit_set` and `holdout_set` together must hold the first `TRAIN_PER_DIGIT` images of "
            "each digit in `svm_images`, and `test_set` all the others. On the grading sample you "
            f"train on {len(train)} images and test on {len(test)}, which are not those."
        )
    share = len(found[HOLDOUT]) / len(train)
    assert 0.099 < share < 0.501, (
        f"On the grading sample you hold out {share:.0%} of the training images. Hold out "
        "`HOLDOUT_PER_DIGIT` of each digit."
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
        predicted = np.ravel(getattr(student, f"{kernel}_model").predict(X)).astype(str)
        bounds = [np.sum((predicted == max(np.ravel(model.classes_).astype(str))) != (y > 0))] * 2
    assert any(is_within(unit * errors, bounds) for unit in units(len(y))), (
        f"test_errors is not the number of images in `test_set` that `{kernel}_model` gets wrong."
    )


@cache
def refit(data, kernel, setting):
    """A row like those of the goldens, for a setting that they lack."""
    sets = Sets.of(full_sets(*mnist(data)))
    C, gamma = setting
    row = {}
    for name, parts in [("retrained", (FIT, HOLDOUT)), ("fit_only", (FIT,))]:
        machine = fit(sets, parts, kernels(kernel, gamma)[0][1], C)
        errors = np.bincount(sets.part, machine.margins <= 0)
        row[name] = {"test_errors": errors[TEST], "n_support": np.count_nonzero(machine.alpha)}
    return row | {"holdout_errors": errors[HOLDOUT]}


def is_near(errors, n_support, right, share=0):
    """Whether the figures are these, give or take the solver's rounding and that share."""
    if abs(n_support - right["n_support"]) > max(5, right["n_support"] * (0.01 + share)):
        return False
    slack = 2.49 + right["test_errors"] * share
    return any(abs(unit * errors - right["test_errors"]) <= slack for unit in units(N_TEST))


def assert_report(student, notebook, kernel, data, parameters, golden):
    model, _ = read_model(student, kernel)  # numbers with no experiment behind them earn nothing
    search = read_search(student, notebook, kernel)
    typed, errors, n_support = read_figures(student, kernel, "report")
    suspect("report_computed", not notebook.typed_in(f"{kernel}_report"))
    setting = min(search, key=lambda setting: abs(np.log(np.divide(setting, typed))).max())
    assert is_close(typed, setting, rtol=0.02, atol=0), "Your grid does not have this setting."

    known = {(row["C"], row["gamma"]): row for row in golden["svm"][kernel]}
    fewest = min((known[x]["holdout_errors"] for x in search if x in known), default=np.inf)
    row = known.get(setting) or refit(data, kernel, setting)
    # Another holdout set than ours favours other settings, and leaves other rows to fit on.
    holdout = set(rows_of(data, read_set(student, "holdout_set")[0]))
    is_ours = any(holdout == right[HOLDOUT] for right in right_splits(data, parameters))
    assert row["holdout_errors"] <= (fewest + 2 if is_ours else 2 * fewest + 5), (
        f"At full size, {spell(kernel, setting)} is not the best of your grid on the holdout set."
    )
    if "retrained" not in row:
        row = refit(data, kernel, setting)
    if any(is_near(errors, n_support, row[way]) for way in ("retrained", "fit_only")):
        return
    retrained = model.shape_fit_[0] > len(read_set(student, "fit_set")[1])
    if not (is_ours or retrained) and is_near(errors, n_support, row["fit_only"], share=0.3):
        needs_review("These figures depend on your own holdout set, so a person will judge them.")
    raise AssertionError(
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
def test_linear_report(student, notebook, data, parameters, golden):
    """p = 1: the reported figures are those of a full-size run."""
    assert_report(student, notebook, "linear", data, parameters, golden)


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
def test_quadratic_report(student, notebook, data, parameters, golden):
    """p = 2: the reported figures are those of a full-size run."""
    assert_report(student, notebook, "quadratic", data, parameters, golden)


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
def test_rbf_report(student, notebook, data, parameters, golden):
    """The reported figures are those of a full-size run."""
    assert_report(student, notebook, "rbf", data, parameters, golden)
