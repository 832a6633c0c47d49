"""Submissions to `fixtures/tiny`, each made as its difference from the solution."""

import json
import shutil
import textwrap
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from nbviva.course.assignment import read_assignment
from nbviva.course.cells import as_ipynb
from nbviva.course.edits import edited
from nbviva.course.handout import read_handout
from nbviva.examiner.pool import Desk, Job, at_desk, workers_at
from nbviva.intake.submission import Work

TINY = Path(__file__).parent / "fixtures" / "tiny"
HANDOUT = read_handout(read_assignment(TINY))
FULL = {"Q1": 4, "Q2": 2, "Q3": 4}  # the written answer waits for a person

SCALE, MEAN, TOTALS = "return x * factor", "w = np.arange(N).mean()", "return np.cumsum(x)"
IMPORTS = "import matplotlib.pyplot as plt"


def copy_of_tiny(folder, **changes):
    """The assignment in `folder`, with `file=(old, new)` changed."""
    target = shutil.copytree(TINY, folder / "reference" / "tiny")
    for stem, (old, new) in changes.items():
        [path] = target.rglob(f"{stem}.[pt]*")
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
    return read_assignment(target)


def solved(changes=None, *, cells=HANDOUT.solution):
    """The solution as a notebook's JSON."""
    return json.loads(as_ipynb(edited(cells, changes or {}, "the test")))


def cell(source, kind="code", **more):
    return {"cell_type": kind, "source": textwrap.dedent(source).strip(), "metadata": {}, **more}


def index_of(notebook, text):
    return next(n for n, c in enumerate(notebook["cells"]) if text in "".join(c["source"]))


def with_cells(*sources, before="## Q2", changes=None):
    """The solution with code cells added, by default between the first two tasks."""
    notebook = solved(changes)
    at = index_of(notebook, before) if before else len(notebook["cells"])
    notebook["cells"][at:at] = map(cell, sources)
    return notebook


def as_work(notebook, name="hw.ipynb", student="student", **files):
    content = notebook if isinstance(notebook, str) else json.dumps(notebook)
    helpers = {f"{stem}.py": textwrap.dedent(text).encode() for stem, text in files.items()}
    return Work(student, name, {name: content.encode(), **helpers})


@contextmanager
def grader(exam, confined=True, **limits):
    settings = replace(exam.settings, limits=replace(exam.settings.limits, **limits))
    exam = replace(exam, settings=settings)
    with workers_at(Desk(exam, confined)) as hire:
        worker = hire()

        def grade(notebook, name="hw.ipynb", matches=(), **files):
            job = Job(as_work(notebook, name, **files), matches)
            result = worker.submit(at_desk, Desk.examine, job).result()
            assert not result.log, result.log
            return result

        yield grade


def marks(result):
    return {task: sum(c.points for c in result.checks if c.task == task) for task in FULL}


def said(result, task=None):
    """The messages of one task, or the notes."""
    lines = [c.message for c in result.checks if c.task == task] if task else result.notes
    return "\n".join(lines)


def statuses(result, task):
    return {c.status for c in result.checks if c.task == task and not c.id.endswith(":written")}


def printed(result):
    return "".join(shown.output for shown in result.cells)
