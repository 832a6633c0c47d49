"""Reads the answers to H2.4. A *setting* is (C, γ); the polynomial kernels have γ = 1."""

import numpy as np
from checks.public.fairness import assert_computed

from nbviva.checks import as_array, as_number, as_parts, suspect

SETS = "fit_set", "holdout_set", "test_set"


def read_set(student, name):
    """(X, y), with y = ±1 whatever the two labels are."""
    X, y = as_parts(getattr(student, name), "X", "y")
    assert np.size(X), (
        f"`{name}` is empty on the grading sample. Use `TRAIN_PER_DIGIT` and `HOLDOUT_PER_DIGIT` "
        "by name, and not their values."
    )
    X = as_array(X, (None, 784), what=f"X of `{name}`")
    labels = np.ravel(y).astype(str)
    assert len(labels) == len(X), f"`{name}` has {len(X)} images and {len(labels)} labels."
    assert len(set(labels)) == 2, f"`{name}` must hold both digits, with one label for each."
    return X, np.where(labels == max(labels), 1.0, -1.0)


def as_setting(C, gamma, where):
    setting = tuple(as_number(x, what=f"a setting in `{where}`") for x in (C, gamma))
    assert min(setting) > 0, f"C and γ must be positive in `{where}`."
    return tuple(float(f"{x:.6g}") for x in setting)


def spell(kernel, setting):
    return f"C = {setting[0]:g}" + (f", γ = {setting[1]:g}" if kernel == "rbf" else "")


def read_search(student, notebook, kernel):
    """The holdout errors, by setting."""
    name, keys = f"{kernel}_search", "pair (C, gamma)" if kernel == "rbf" else "C"
    search = getattr(student, name)
    form = f"`{name}` must be a dict from each {keys} to its number of holdout errors."
    assert hasattr(type(search), "items") and len(search), form
    assert_computed(notebook, name)
    table = {}
    for key, errors in search.items():
        assert np.shape(key) == ((2,) if kernel == "rbf" else ()), form
        setting = as_setting(*(key if kernel == "rbf" else (key, 1)), name)
        table[setting] = as_number(errors, what=f"an entry of `{name}`")
    # A scikit-learn search gives accuracies, and no machine here is nearly always wrong.
    if 0.8 < max(table.values()) <= 1 and 0.3 < min(table.values()) < 1:
        return {setting: 1 - accuracy for setting, accuracy in table.items()}
    return table


def read_figures(student, kernel, kind):
    """(setting, test errors, support vectors) from a result or a report."""
    name = f"{kernel}_{kind}"
    figures = getattr(student, name)
    keys = ["C", *["gamma"] * (kernel == "rbf"), "test_errors", "n_support"]
    assert isinstance(figures, dict) and set(keys) <= set(figures), (
        f"`{name}` must be a dict with the keys {', '.join(keys)}."
    )
    return (
        as_setting(figures["C"], figures["gamma"] if kernel == "rbf" else 1, name),
        as_number(figures["test_errors"], what=f"test_errors in `{name}`"),
        as_array(figures["n_support"], what=f"n_support in `{name}`").sum(),  # or one a class
    )


def read_model(student, kernel):
    """(the fitted SVC, its setting)."""
    name = f"{kernel}_model"
    model = getattr(student, name)
    for inner in (lambda m: m.best_estimator_, lambda m: m[-1], lambda m: m):
        try:
            model = inner(model)  # a search or a pipeline may be wrapped round it
            C, gamma, native, _ = model.C, model.gamma, model.kernel == "rbf", model.support_
            break
        except (AssertionError, AttributeError, LookupError, TypeError):
            continue
    else:
        raise AssertionError(f"`{name}` must be a fitted `SVC`.")
    if kernel != "rbf":
        gamma = 1
    elif not native or isinstance(gamma, str):
        gamma = read_figures(student, kernel, "result")[0][1]
    return model, as_setting(C, gamma, name)


def assert_best_of_grid(student, notebook, kernel):
    search = read_search(student, notebook, kernel)
    Cs, gammas = (np.log10(np.unique(values)) for values in zip(*search, strict=True))
    assert len(Cs) >= 4 and np.ptp(Cs) > 2.99, (
        "Try at least four values of C, the largest at least 1,000 times the smallest."
    )
    suspect("grid_not_logarithmic", np.diff(Cs).max() > 0.55 * np.ptp(Cs))
    assert kernel != "rbf" or (len(gammas) >= 3 and np.ptp(gammas) > 0.99), (
        "Try at least three values of γ, the largest at least 10 times the smallest."
    )
    _, chosen = read_model(student, kernel)
    assert chosen in search, (
        f"`{kernel}_model` has {spell(kernel, chosen)}, which is not in `{kernel}_search`."
    )
    ranks = sorted(set(search.values()))
    suspect("most_errors_chosen", len(ranks) > 2 and search[chosen] == ranks[-1])
    suspect("choice_not_from_the_table", search[chosen] > ranks[0])
