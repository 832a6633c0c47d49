"""The folder that a student was given."""

from pathlib import Path

from nbviva.errors import InputError
from nbviva.examiner.exam import Exam
from nbviva.examiner.portable import EXAM, unpacked


def find_exam(*starts: Path) -> Exam:
    """The exam of the nearest folder, at or above one of `starts`, that has one."""
    for start in map(Path.resolve, starts):
        for folder in (start, *start.parents):
            if (folder / EXAM).is_file():
                return unpacked(folder)
    raise InputError(
        f"There are no checks to run here: neither this folder nor one above it has {EXAM}. "
        "Work in the folder that your course handed out. (Instructors: `nbviva release` makes it.)"
    )


def find_notebook(exam: Exam) -> Path:
    named = Path(exam.folder, f"{exam.name}.ipynb")
    found = [named] if named.is_file() else [*named.parent.glob("*.ipynb")]
    if len(found) != 1:
        raise InputError(f"There is no {named}. Name your notebook: `nbviva check NOTEBOOK`.")
    return found[0]


def tasks_called(task: str | None, exam: Exam) -> list[str]:
    tasks = [name for name in exam.settings.tasks if task is None or name.lower() == task.lower()]
    if not tasks:
        raise InputError(f"There is no task {task}. There are {', '.join(exam.settings.tasks)}.")
    return tasks
