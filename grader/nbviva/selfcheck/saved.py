"""The saved notebook and the student's own files, as they would be handed in."""

import json
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from nbviva.errors import InputError
from nbviva.examiner.exam import Exam
from nbviva.intake.archive import check_limits, is_clutter, list_path
from nbviva.intake.notebook import read_notebook
from nbviva.intake.submission import Work


def read_work(exam: Exam, notebook: Path, tasks: list[str]) -> Work:
    """A notebook that lies outside the assignment's folder brings only its modules."""
    home, limits = notebook.resolve().parent, exam.settings.limits
    beside = home.iterdir() if home.is_relative_to(exam.folder) else home.glob("*.py")
    files = [file for path in beside if is_own(path, exam) for file in list_path(path, limits)]
    check_limits(files, limits)
    own = {str(file.path): file.read() for file in files if not file.refused}
    work = Work("", notebook.name, own | {notebook.name: notebook.read_bytes()})
    return work if len(tasks) == len(exam.settings.tasks) else up_to(tasks[-1], work, exam)


def is_own(path: Path, exam: Exam) -> bool:
    environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()
    given = path in (Path(exam.folder, "checks"), Path(exam.data))
    return not (environment or given or is_clutter(path.name))


def up_to(task: str, work: Work, exam: Exam) -> Work:
    """The work without the cells after the task's section."""
    with suppress(InputError, ValueError):  # a script runs whole; the examiner explains damage
        saved = json.loads(work.files[work.notebook])
        cells = read_notebook(work, exam.settings, exam.template).cells
        del saved["cells"][max(cell.number for cell in cells if cell.task == task) :]
        return replace(work, files=work.files | {work.notebook: json.dumps(saved).encode()})
    return work
