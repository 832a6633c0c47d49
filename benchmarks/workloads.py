"""The two real assignments: what grading adds to the notebooks, and what the solutions save."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import typer
from classes import synthetic_class, write_class
from measure import CORES, NBVIVA, ROOT, measure, print_against
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from nbviva.course.assignment import Assignment, read_assignment
from nbviva.course.cells import Cell
from nbviva.course.edits import edited, read_catalogue
from nbviva.course.handout import read_handout
from nbviva.examiner.prepare import prepare

app = typer.Typer()
BARE = Path(__file__).with_name("bare.py")


def ready(name: str) -> Assignment:
    assignment = read_assignment(ROOT / "reference" / name)
    prepare(assignment, confined=True)
    sys.path.insert(0, str(assignment.folder))
    return assignment


def compare(assignment: Assignment, notebooks: dict[str, list[Cell]], *ways: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_class(notebooks, Path(scratch, "class"))
        grade = NBVIVA, "grade", assignment.folder, folder, "--out", Path(scratch, "out")
        ours = measure([*grade, "--jobs", CORES])
        (folder / "data").symlink_to(assignment.build / "data")
        paths = sorted(folder.glob("*.ipynb"))
        costs = {"nbviva": [ours]}
        for way in ways:
            shares = ([sys.executable, BARE, way, *paths[start::CORES]] for start in range(CORES))
            costs[way] = [measure(*shares, cwd=folder)]
        print_against("nbviva", costs)


@app.command()
def elm_class(size: int = 40, seed: int = 0) -> None:
    """Grading against the cells' own work, in a warm process, and against bare nbclient."""
    assignment = ready("elm_lab")
    compare(assignment, synthetic_class(assignment, size, seed), "cells", "nbclient")


@app.command()
def elm_regrade(size: int = 200, seed: int = 1) -> None:
    """A class, the same class again, and that with one more notebook."""
    assignment = ready("elm_lab")
    *first, last = synthetic_class(assignment, size + 1, seed).items()
    with tempfile.TemporaryDirectory() as scratch:
        folder, out, costs = Path(scratch, "class"), Path(scratch, "out"), {}
        for name, added in {"grade": first, "regrade": [], "one more": [last]}.items():
            write_class(dict(added), folder)
            costs[name] = [measure([NBVIVA, "grade", assignment.folder, folder, "--out", out])]
        print_against("grade", costs)


@app.command()
def svm_class(size: int = 2) -> None:
    """Grading against nbclient at full size, for notebooks that search with native SVC."""
    assignment = ready("ee240_hw2")
    changes = read_catalogue(assignment)["native_search"].changes
    cells = edited(read_handout(assignment).solution, changes, "native_search")
    signed = {f"synthetic{n}": [*cells, Cell("code", f"n = {n}", id="n")] for n in range(size)}
    compare(assignment, signed, "nbclient")


def race(ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    seconds, answers = [], []
    with threadpool_limits(1):
        for way in (ours, theirs):
            start = time.process_time()
            answers.append(way())
            seconds.append(time.process_time() - start)
    print(f"{seconds[0]:.2f} s against {seconds[1]:.1f} s: {seconds[1] / seconds[0]:.1f}×")
    print(f"The results differ by at most {np.abs(np.subtract(*answers)).max():g}.")


@app.command()
def elm_table() -> None:
    """The solution's 16-cell table against the lab's double loop, run for each cell."""
    data = ready("elm_lab").build / "data"
    import elm
    from experiments import GRID, digits

    split = digits(data)
    X, Y, X_test, y_test = split.X, elm.one_hot(split.y, 10), split.X_test, split.y_test

    def looped(C: float, sigma: float) -> float:
        K, K_test = (
            np.array([[np.exp(-(np.linalg.norm(u - v) ** 2) / sigma) for v in X] for u in A])
            for A in (X, X_test)
        )
        return elm.success_rate(y_test, elm.predict_elm(K_test, elm.fit_elm(K, Y, C)))

    race(
        lambda: elm.rbf_search(X, Y, X_test, y_test, GRID, GRID),
        lambda: [[looped(C, sigma) for sigma in GRID] for C in GRID],
    )


@app.command()
def svm_search() -> None:
    """The solution's three searches of H2.4 against a native SVC fit for each setting."""
    ready("ee240_hw2")
    import svm

    mnist = np.load(ROOT / "fixtures" / "mnist.npz")
    fit, (X, y), _ = svm.split_digits(mnist["X"], mnist["y"], 4000, 1000)
    Cs = np.logspace(-4, 3, 8)
    searches = [(svm.polynomial(1), Cs[:6]), (svm.polynomial(2), Cs)]
    searches += [(svm.gaussian(gamma), Cs) for gamma in (0.001, 0.003, 0.01, 0.03, 0.1)]
    race(
        lambda: [n for k, Cs in searches for n in svm.holdout_errors(k, Cs, fit, (X, y)).values()],
        lambda: [sum(SVC(C=C, **k).fit(*fit).predict(X) != y) for k, Cs in searches for C in Cs],
    )


if __name__ == "__main__":
    app()
