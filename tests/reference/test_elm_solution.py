"""The ELM lab's solution and data, against scikit-learn and the figures that the lab publishes."""

import importlib
import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

ROOT = Path(__file__).parents[2]
LAB, FIXTURES = ROOT / "reference" / "elm_lab", ROOT / "fixtures"
ORIGINALS = ROOT.parent / "shared" / "data"
PUBLISHED = json.loads(Path(__file__).with_name("elm_published.json").read_text())

needs_originals = pytest.mark.skipif(
    not ORIGINALS.is_dir(), reason="the lab's own files have no licence, and are not in ../shared"
)


@pytest.fixture(scope="module")
def lab():
    """The assignment's modules. Those whose names other assignments share are not imported."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(LAB)
        imported = {n: importlib.import_module(n) for n in ("elm", "primal", "experiments")}
        run = {n: runpy.run_path(str(LAB / f"{n}.py")) for n in ("datasets", "goldens")}
    return SimpleNamespace(**imported, **{n: SimpleNamespace(**run[n]) for n in run})


@pytest.fixture(scope="module")
def data(lab, tmp_path_factory):
    """The data folder, with synthetic letters even where real ones have been brought in."""
    source, folder = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("data")
    shutil.copy(FIXTURES / "elm_lab" / "digit_rows.json", source)
    lab.datasets.write([FIXTURES / "mnist.npz", source], folder)
    return folder


@pytest.fixture(scope="module")
def computed(lab, data):
    return lab.goldens.compute(data, {})


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    return rng.random((30, 6)), rng.integers(4, size=30), rng.random((11, 6))


@pytest.mark.parametrize(
    ("kernel", "constants", "options"),
    [
        ("linear_kernel", (), {"kernel": "linear"}),
        ("polynomial_kernel", (2, 4), {"kernel": "poly", "gamma": 1, "coef0": 2, "degree": 4}),
        ("rbf_kernel", (5,), {"kernel": "rbf", "gamma": 1 / 5}),
    ],
)
@pytest.mark.parametrize("C", [0.1, 1, 100])
def test_the_machine_is_kernel_ridge_regression(lab, problem, kernel, constants, options, C):
    X, y, X_test = problem
    K, K_test = (getattr(lab.elm, kernel)(A, X, *constants) for A in (X, X_test))
    ridge = KernelRidge(alpha=1 / C, **options).fit(X, y[:, None] == np.arange(4))

    W = lab.elm.fit_elm(K, lab.elm.one_hot(y, 4), C)

    np.testing.assert_allclose(W, ridge.dual_coef_, rtol=1e-6, atol=1e-9)
    assert list(lab.elm.predict_elm(K_test, W)) == list(ridge.predict(X_test).argmax(axis=1))


def test_the_measures_are_those_of_scikit_learn(lab):
    y_true, y_pred = np.random.default_rng(0).integers(10, size=(2, 333))
    accuracy = metrics.accuracy_score(y_true, y_pred)
    assert lab.elm.success_rate(y_true, y_pred) == pytest.approx(100 * accuracy)
    counts = metrics.confusion_matrix(y_true, y_pred)
    np.testing.assert_array_equal(lab.experiments.confusion(y_true, y_pred), counts)


def test_the_output_weights_minimise_the_objective(lab, problem):
    (H, y, _), C = problem, 3
    Y = lab.elm.one_hot(y, 4)

    beta = lab.primal.output_weights(H, lab.elm.fit_elm(H @ H.T, Y, C))

    np.testing.assert_allclose(beta, Ridge(alpha=1 / C, fit_intercept=False).fit(H, Y).coef_.T)
    least = lab.primal.elm_objective(beta, H, Y, C)
    for step in np.random.default_rng(1).normal(scale=1e-3, size=(20, *beta.shape)):
        rise = (np.sum(step**2) + C * np.sum((H @ step) ** 2)) / 2  # with no first-order term
        assert lab.primal.elm_objective(beta + step, H, Y, C) - least == pytest.approx(rise)


def assert_as_published(golden):
    assert golden["linear"] == PUBLISHED["linear"]
    assert golden["polynomial"] == PUBLISHED["polynomial"]
    assert golden["rbf_table"] == PUBLISHED["rbf_table"]
    assert golden["rbf_best"].items() >= {"C": 100, "sigma": 100, **PUBLISHED["rbf_best"]}.items()


def test_the_solution_reproduces_every_published_figure(computed):
    assert_as_published(computed)


def test_the_committed_goldens_are_the_published_figures():
    assert_as_published(json.loads((LAB / "golden.json").read_text()))


@needs_originals
def test_the_digit_files_are_the_labs_own(data):
    originals = sorted((ORIGINALS / "elm_digits").iterdir())
    assert len(originals) == 4
    for path in originals:
        assert (data / path.name).read_bytes() == path.read_bytes()


def test_the_synthetic_letters_have_the_labs_format_and_say_what_they_are(lab, data):
    X, y = lab.experiments.read(data, "char")
    assert X.shape == (1014, 320)
    assert set(X.flat) == {0, 1}
    assert list(y) == sorted(list(range(26)) * 39)
    assert "SYNTHETIC" in (data / "README.txt").read_text()


def test_the_synthetic_letters_are_the_same_each_time(lab, data):
    again, _ = lab.datasets.synthetic_letters()
    np.testing.assert_array_equal(again, lab.experiments.read(data, "char")[0])


def test_the_synthetic_letters_are_as_hard_as_the_real_and_set_the_same_traps(lab, data, computed):
    def success(split):
        return split.right_rate(lab.experiments.LETTERS)

    shuffled = lab.experiments.letters(data, *np.random.default_rng(0).permutation(1014)[:102])
    assert 76 < computed["letters"]["mean"] < 83
    assert success(shuffled.scaled(1 / 255)) < 6
    assert success(lab.experiments.letters(data, *np.arange(912, 1014))) < 20


@pytest.fixture
def course(tmp_path):
    """A copy of the lab whose assignment is only the goldens, so that its build is quick."""
    folder = tmp_path / "reference" / "elm_lab"
    shutil.copytree(LAB, folder, ignore=shutil.ignore_patterns("checks", "mistakes.py", "var*.py"))
    shutil.copytree(FIXTURES / "elm_lab", tmp_path / "fixtures" / "elm_lab")
    (tmp_path / "fixtures" / "mnist.npz").symlink_to(FIXTURES / "mnist.npz")
    (folder / "checks" / "hidden").mkdir(parents=True)
    (folder / "checks" / "hidden" / "test_one.py").write_text(
        "from nbviva.checks import task\n"
        "@task('Q', points=1)\n"
        "def test_one(student):\n"
        "    '''One.'''\n"
        "    assert student.one == 1, 'Not one.'\n"
    )
    (folder / "handout.py").write_text(
        "# %% [markdown]\n# # Q\n\n# %%\n# BEGIN SOLUTION\none = 1\n# END SOLUTION\n"
    )
    settings = (folder / "assignment.toml").read_text().partition("samples =")[0]
    (folder / "assignment.toml").write_text(f"{settings}[tasks.Q]\npoints = 1\n")
    return tmp_path


def use_letters(course, source):
    script = course / "reference" / "elm_lab" / "use_letters.py"
    return subprocess.run([sys.executable, script, source], capture_output=True, text=True)


@needs_originals
def test_one_command_brings_in_the_real_letters_which_score_as_known(course):
    golden = course / "reference" / "elm_lab" / "golden.json"
    golden.unlink()

    run = use_letters(course, ORIGINALS / "binaryalphadigs.mat")

    assert run.returncode == 0, run.stderr
    assert 76 < json.loads(golden.read_text())["letters"]["mean"] < 83
    assert "handwritten" in (course / "build" / "elm_lab" / "data" / "README.txt").read_text()


def test_letters_in_another_format_are_refused_with_the_reason(course):
    np.savetxt(course / "data_char.txt", np.full((26, 320), 255))
    np.savetxt(course / "labels_char.txt", np.arange(26))

    run = use_letters(course, course)

    assert run.returncode == 2
    assert "320 pixels, all 0 or 1" in run.stderr
