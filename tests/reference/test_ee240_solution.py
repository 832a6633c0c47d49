"""The EE 240 solutions against independent code, and their goldens against known figures."""

import importlib
import json
import runpy
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.svm import SVC

ROOT = Path(__file__).parents[2]
HOMEWORK = ROOT / "reference" / "ee240_hw2"
GOLDEN = json.loads((HOMEWORK / "golden.json").read_text())
XOR_X, XOR_Y = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([1.0, -1, -1, 1])


@pytest.fixture(scope="module")
def hw():
    """The assignment's modules. `goldens` is not imported, as other assignments have one too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(HOMEWORK)
        modules = {n: importlib.import_module(n) for n in ("logistic", "perceptron", "xor", "svm")}
        goldens = SimpleNamespace(**runpy.run_path(str(HOMEWORK / "goldens.py")))
    return SimpleNamespace(**modules, goldens=goldens)


@pytest.fixture(scope="module")
def mnist():
    with np.load(ROOT / "fixtures" / "mnist.npz") as file:
        return file["X"], file["y"]


@pytest.fixture
def noisy():
    """(w, X, y) with overlapping classes, so that the loss has a minimum."""
    rng = np.random.default_rng(0)
    w, X = rng.normal(size=4), np.c_[np.ones(60), rng.normal(size=(60, 3))]
    return w, X, (rng.random(60) < expit(X @ w)).astype(float)


@pytest.mark.parametrize(("w", "x"), [(0, 1), (0.7, -2), (-3, 0.5), (2, 0)])
def test_the_second_derivative_is_the_curvature(hw, w, x):
    h, f = 1e-4, [hw.logistic.log_logistic(v, x) for v in (w - 1e-4, w, w + 1e-4)]
    assert f[1] == pytest.approx(-np.log(expit(w * x)))
    curvature = (f[0] - 2 * f[1] + f[2]) / h**2
    assert hw.logistic.log_logistic_second_derivative(w, x) == pytest.approx(curvature, abs=1e-6)


def test_the_formulas_hold_far_out_in_the_tails(hw):
    z = np.array([-1000.0, -30, 0, 30, 1000])
    assert_allclose(hw.logistic.sigmoid(z), expit(z))
    assert hw.logistic.log_logistic(-1000, 2) == 2000
    assert hw.logistic.log_logistic_second_derivative(-1000, 2) == 0


def test_the_loss_is_the_log_loss_and_the_gradient_its_slope(hw, noisy):
    w, X, y = noisy
    expected = metrics.log_loss(y, expit(X @ w), normalize=False)
    assert hw.logistic.logistic_loss(w, X, y) == pytest.approx(expected)
    slope = approx_fprime(w, hw.logistic.logistic_loss, 1e-7, X, y)
    assert_allclose(hw.logistic.logistic_gradient(w, X, y), slope, atol=1e-5)


def test_descent_ends_at_the_weights_of_scikit_learn(hw, noisy):
    _, X, y = noisy
    model = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-10).fit(X, y)
    assert_allclose(hw.logistic.fit_logistic(X, y, 0.02, 2000), model.coef_[0], atol=1e-5)


def test_the_primal_and_the_dual_perceptron_agree_on_random_sets(hw):
    for seed in range(200):
        X, y, target = hw.perceptron.make_separable(20, np.random.default_rng(seed))
        w = hw.perceptron.train_pla(X, y, 20)
        alpha = hw.perceptron.train_kernel_perceptron(X @ X.T, y, 20)
        assert np.all(y * (X @ target) > 0)
        assert_allclose((alpha * y) @ X, w, atol=1e-9)


def test_the_perceptron_is_that_of_scikit_learn(hw):
    X, y, _ = hw.perceptron.make_separable(60, np.random.default_rng(1))
    # scikit-learn takes a score of 0 for an error. So does sign(0) = +1, if the first label is −1.
    y = -y[0] * y
    model = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=1000).fit(X, y)
    assert model.score(X, y) == 1
    assert_allclose(hw.perceptron.train_pla(X, y, 1000), model.coef_[0])


@pytest.mark.parametrize(("fraction", "n_train"), [(0.8, 80), (0.3, 30)])
def test_a_split_deals_out_each_row_once(hw, fraction, n_train):
    rows = np.arange(100.0)
    A, a, B, b = hw.perceptron.split(rows[:, None], -rows, fraction, np.random.default_rng(0))
    assert len(A) == n_train and sorted(a) != sorted(-rows[:n_train])
    assert_array_equal(np.sort(np.append(A, B)), rows)
    assert_array_equal(np.append(a, b), -np.append(A, B))


def test_the_scores_are_those_of_scikit_learn(hw):
    for y_true, y_pred in np.random.default_rng(0).choice([-1, 1], (60, 2, 4)):
        expected = metrics.precision_recall_fscore_support(
            y_true, y_pred, labels=[1], zero_division=0
        )
        assert_allclose(hw.perceptron.precision_recall_f1(y_true, y_pred), np.ravel(expected[:3]))


@pytest.mark.parametrize("sides", [(1, 1), (2, 0.5)])
def test_the_xor_machine_is_that_of_scikit_learn(hw, sides):
    X, points = XOR_X * sides, np.random.default_rng(0).normal(size=(9, 2))
    model = SVC(C=1e6, kernel="poly", degree=2, gamma=1, coef0=1, tol=1e-9).fit(X, XOR_Y)

    alpha = hw.xor.solve_dual(hw.xor.svm_gram(X, XOR_Y))

    assert_allclose((alpha * XOR_Y)[model.support_], model.dual_coef_[0], atol=1e-6)
    h = hw.xor.phi(points) @ hw.xor.svm_weights(alpha, X, XOR_Y)
    assert_allclose(h, model.decision_function(points), atol=1e-5)


@pytest.mark.parametrize(
    ("name", "constant", "formula"),
    [
        ("polynomial", 1, lambda A, B: A @ B.T + 1),
        ("polynomial", 2, lambda A, B: (A @ B.T + 1) ** 2),
        ("gaussian", 0.03, lambda A, B: np.exp(-0.03 * metrics.euclidean_distances(A, B) ** 2)),
    ],
)
def test_the_search_is_that_of_the_handouts_kernel(hw, mnist, name, constant, formula):
    fit, holdout, _ = hw.svm.split_digits(*(part[:2000] for part in mnist), 150, 60)
    kernel, grid = getattr(hw.svm, name)(constant), [0.001, 0.1, 10]
    models = {C: SVC(C=C, kernel=formula).fit(*fit) for C in grid}
    errors = {C: round(120 * (1 - model.score(*holdout))) for C, model in models.items()}
    assert hw.svm.holdout_errors(kernel, grid, fit, holdout) == errors


def test_the_hardest_examples_have_the_largest_hinge_loss(hw, mnist):
    (X, y), *_ = hw.svm.split_digits(*(part[:2000] for part in mnist), 150, 1)
    model = SVC(C=0.01, **hw.svm.polynomial(1)).fit(X, y)
    slack = 1 - y * model.decision_function(X)

    images, labels = hw.svm.hardest(model, (X, y))

    assert_allclose(1 - labels * model.decision_function(images), np.sort(slack)[::-1][:16])


# Each figure below is computed afresh at full size, and must be the known one and the golden one.


@pytest.mark.parametrize(
    ("digits", "n_train", "right", "n_test", "loss"),
    [([3, 1], 12_873, 2131, 2145, 646.1937), ([0, 1], 12_665, 2113, 2115, 163.7142)],
)
def test_the_logistic_figures(hw, mnist, digits, n_train, right, n_test, loss):
    (golden,) = (run for run in GOLDEN["logistic"] if run["digits"] == digits)
    for found in (golden, hw.goldens.descent(*mnist, digits)):
        assert (found["n_train"], found["n_test"]) == (n_train, n_test)
        assert found["accuracy"] == pytest.approx(100 * right / n_test)
        assert found["loss"] == pytest.approx(loss, abs=1e-4)


def test_the_xor_figures(hw):
    G = [[9, -1, -1, 1], [-1, 9, 1, -1], [-1, 1, 9, -1], [1, -1, -1, 9]]
    for found in (GOLDEN["xor"], hw.goldens.xor_machine()):
        assert_allclose(found["G"], G)
        assert_allclose(found["alpha"], [1 / 8] * 4)
        assert_allclose(found["w"], [0, 0, 0, 0, 0, 0.5**0.5], atol=1e-9)


def roughly(test_errors, n_support, least_margin):
    """Row order and BLAS move a few points on and off the margin."""
    return {
        "test_errors": test_errors,
        "n_support": pytest.approx(n_support, abs=5),
        "least_margin": pytest.approx(least_margin, abs=0.005),
    }


@pytest.mark.parametrize(
    ("name", "kernel", "C", "holdout_errors", "retrained"),
    [
        ("linear", ("polynomial", 1), 0.1, 54, roughly(187, 812, -4.005)),
        ("quadratic", ("polynomial", 2), 0.001, 18, roughly(65, 738, -0.310)),
        ("rbf", ("gaussian", 0.03), 10, 15, roughly(54, 1439, 1.000)),
    ],
)
def test_the_svm_figures(hw, mnist, name, kernel, C, holdout_errors, retrained):
    arguments, sets = getattr(hw.svm, kernel[0])(kernel[1]), hw.goldens.full_sets(*mnist)
    best = min(GOLDEN["svm"][name], key=lambda row: (row["holdout_errors"], row["C"]))

    (fresh,) = hw.goldens.settings(arguments, [C], *sets)

    assert [len(y) for _, y in sets] == [6000, 2000, 5782]
    assert (fresh["holdout_errors"], fresh["retrained"]) == (holdout_errors, retrained)
    assert (best["holdout_errors"], best["retrained"]) == (holdout_errors, retrained)
    assert (best["C"], best["gamma"]) == (C, arguments["gamma"])
    assert best["fit_only"] == roughly(**fresh["fit_only"])


def test_the_goldens_cover_the_grids(hw):
    Cs, gammas = hw.goldens.C_GRID, hw.goldens.GAMMA_GRID
    found = {name: [(r["gamma"], r["C"]) for r in rows] for name, rows in GOLDEN["svm"].items()}
    assert found == {
        "linear": [*product([1], Cs[:6])],
        "quadratic": [*product([1], Cs)],
        "rbf": [*product(gammas, Cs)],
    }
