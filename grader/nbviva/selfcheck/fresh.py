"""`nbviva check`: the saved notebook, run from the top in a fresh kernel."""

import json
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from nbviva.errors import InputError
from nbviva.examiner.exam import Exam
from nbviva.examiner.pool import Desk, Job
from nbviva.examiner.portable import answerable
from nbviva.intake.archive import check_limits, is_clutter, list_path
from nbviva.intake.notebook import read_notebook
from nbviva.intake.submission import Work
from nbviva.results import Result


def find_notebook(exam: Exam) -> Path:
    folder = Path(exam.folder)
    named = folder / f"{exam.name}.ipynb"
    found = [named] if named.is_file() else [*folder.glob("*.ipynb")]
    if len(found) != 1:
        raise InputError(f"There is no {named}. Name your notebook: `nbviva check NOTEBOOK`.")
    return found[0]


def examine_afresh(exam: Exam, notebook: Path, tasks: list[str]) -> Result:
    with closing(Desk(answerable(exam), confined=False)) as desk:
        desk.launch()  # the kernel takes longest, so it starts before anything is read
        work = read_work(exam, notebook)
        if len(tasks) < len(exam.settings.tasks):
            work = up_to(tasks[-1], work, exam)
        return desk.examine(Job(work, tasks=tasks))


def read_work(exam: Exam, notebook: Path) -> Work:
    """The notebook with the student's own files. One that lies elsewhere brings only modules."""
    home, limits = notebook.resolve().parent, exam.settings.limits
    beside = home.iterdir() if home.is_relative_to(exam.folder) else home.glob("*.py")
    files = [file for path in beside if is_own(path) for file in list_path(path, limits)]
    check_limits(files, limits)
    given = {str(path.relative_to(exam.folder)) for path in Path(exam.data).rglob("*")}
    own = {str(f.path): f.read() for f in files if not f.refused and str(f.path) not in given}
    return Work("", notebook.name, own | {notebook.name: notebook.read_bytes()})


def is_own(path: Path) -> bool:
    environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()
    return not (environment or is_clutter(path.name) or path.name == "checks")


def up_to(task: str, work: Work, exam: Exam) -> Work:
    """The work without the cells after the task's section."""
    with suppress(InputError, ValueError):  # a script runs whole; the examiner explains damage
        saved = json.loads(work.files[work.notebook])
        cells = read_notebook(work, exam.settings, exam.template).cells
        del saved["cells"][max(cell.number for cell in cells if cell.task == task) :]
        return replace(work, files=work.files | {work.notebook: json.dumps(saved).encode()})
    return work
