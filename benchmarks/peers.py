"""Grades one class of the starter assignment with nbviva, nbgrader, otter and bare nbclient."""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
import tomllib
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import typer
from bare import OWN_LINES
from classes import synthetic_class, write_class
from measure import CORES, NBVIVA, ROOT, Command, Cost, measure, print_against, run
from msgspec.structs import replace

from nbviva.course.assignment import read_assignment
from nbviva.course.cells import Cell, as_ipynb
from nbviva.course.handout import read_handout
from nbviva.kernel.launch import ONE_THREAD

HERE = Path(__file__).parent
PEERS = ROOT / "build" / "peers" / "bin"
TESTS: dict[str, str] = tomllib.loads((HERE / "peer_tests.toml").read_text())
SHARED = ("ipykernel", "nbclient", "numpy", "matplotlib", "scikit-learn")

Class = dict[str, list[Cell]]


def install_peers() -> None:
    """In an environment of their own, on the same versions of the libraries as ours."""
    uv, pins = NBVIVA.with_name("uv"), [f"{name}=={version(name)}" for name in SHARED]
    run(uv, "venv", "-q", "--allow-existing", "--python", sys.executable, PEERS.parent)
    install = uv, "pip", "install", "-q", "--compile-bytecode", "--python", PEERS / "python"
    run(*install, "nbgrader==0.9.6", "otter-grader==7.0.0", *pins)
    os.environ["PATH"] = f"{PEERS}{os.pathsep}{os.environ['PATH']}"
    os.environ |= ONE_THREAD  # as our kernels have it, or theirs would fight for the cores


def plain(cells: list[Cell]) -> list[Cell]:
    return [replace(cell, source=OWN_LINES.sub("", cell.source)) for cell in cells]


def shares(notebooks: Class) -> list[Class]:
    """Neither peer has a parallel mode without Docker, so the class is split by hand."""
    return [dict(list(notebooks.items())[start::CORES]) for start in range(CORES)]


def for_nbgrader(cells: list[Cell]) -> str:
    tests = [Cell("code", source, id=f"test-{name}") for name, source in TESTS.items()]
    notebook = json.loads(as_ipynb([*plain(cells), *tests]))
    for cell in notebook["cells"][-len(tests) :]:
        flags = {"grade": True, "locked": True, "solution": False, "task": False}
        marks = {"grade_id": cell["id"], "points": 1, "schema_version": 3}
        cell["metadata"]["nbgrader"] = flags | marks
    return json.dumps(notebook)


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def nbgrader(folder: Path, solution: list[Cell], notebooks: Class) -> Cost:
    commands: list[Command] = []
    for number, share in enumerate(shares(notebooks)):
        course = folder / str(number)
        write(course / "source/hw/hw.ipynb", for_nbgrader(solution))
        for name, cells in share.items():
            write(course / f"submitted/{name}/hw/hw.ipynb", for_nbgrader(cells))
        at = ["hw", f"--CourseDirectory.root={course}"]
        measure([PEERS / "nbgrader", "generate_assignment", *at], cwd=course)
        commands.append([PEERS / "nbgrader", "autograde", *at])
    cost = measure(*commands, cwd=folder)
    query = "SELECT sum(auto_score) FROM grade GROUP BY notebook_id"
    books = map(sqlite3.connect, folder.glob("*/gradebook.db"))
    verify([score for book in books for (score,) in book.execute(query)], notebooks)
    return cost


def otter(folder: Path, solution: list[Cell], notebooks: Class) -> Cost:
    for name, source in TESTS.items():
        suite = {"type": "doctest", "cases": [{"code": f">>> {source}\n", "hidden": True}]}
        test = {"name": name, "points": 1, "suites": [suite]}
        write(folder / f"tests/{name}.py", f"OK_FORMAT = True\ntest = {test!r}\n")
    measure([PEERS / "otter", "generate"], cwd=folder)
    cost = in_peers("otter", folder, notebooks)
    verify([float(path.read_text()) for path in folder.glob("*.score")], notebooks)
    return cost


def in_peers(tool: str, folder: Path, notebooks: Class) -> Cost:
    write_class({name: plain(cells) for name, cells in notebooks.items()}, folder)
    start = PEERS / "python", HERE / "bare.py", tool
    parts = ([*start, *(f"{name}.ipynb" for name in share)] for share in shares(notebooks))
    return measure(*parts, cwd=folder)


def verify(scores: list[float], notebooks: Class) -> None:
    """A grader that did nothing would be fast."""
    if len(scores) != len(notebooks) or not min(scores) < max(scores) == len(TESTS):
        raise SystemExit(f"A peer did not grade the class: {scores}")


def self_checks(folder: Path, solution: list[Cell], repeats: int) -> dict[str, list[Cost]]:
    run(NBVIVA, "release", "--out", folder / "release", cwd=folder / "course")
    write(folder / "release/digits.ipynb", as_ipynb(solution))
    theirs = write(folder / "validate/hw.ipynb", for_nbgrader(solution))
    costs: dict[str, list[Cost]] = {"nbviva check": [], "nbgrader validate": []}
    for _ in range(repeats):
        costs["nbviva check"].append(measure([NBVIVA, "check"], cwd=folder / "release"))
        validate = [PEERS / "nbgrader", "validate", theirs.name]
        costs["nbgrader validate"].append(measure(validate, cwd=theirs.parent))
    return costs


def main(size: int = 100, repeats: int = 2, seed: int = 0, only: str = "") -> None:
    """Setting an assignment up (`build`, `generate_assignment`, `generate`) is not timed."""
    install_peers()
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch, "course")
        run(NBVIVA, "init", course)
        run(NBVIVA, "build", "--quick", cwd=course)
        assignment = read_assignment(course / "reference/digits")
        solution = list(read_handout(assignment).solution)
        notebooks = synthetic_class(assignment, size, seed)
        grade = [NBVIVA, "grade", assignment.folder, write_class(notebooks, course / "class")]
        graders: dict[str, Callable[[Path], Cost]] = {
            "nbviva": lambda out: measure([*grade, "--out", out, "--no-cache", "--jobs", CORES]),
            "nbgrader": lambda out: nbgrader(out, solution, notebooks),
            "otter": lambda out: otter(out, solution, notebooks),
            "nbclient": lambda out: in_peers("nbclient", out, notebooks),
        }
        costs: dict[str, list[Cost]] = {x: [] for x in graders if x == "nbviva" or only in x}
        for _ in range(repeats):
            for name in [x for peer in [*costs][1:] for x in ("nbviva", peer)]:
                costs[name].append(graders[name](out := Path(scratch, "out")))
                shutil.rmtree(out)
        print_against("nbviva", costs)
        print_against("nbviva check", self_checks(Path(scratch), solution, 5 * repeats))


if __name__ == "__main__":
    typer.run(main)
