"""`check("Q1")` in a notebook: the public checks, put to the kernel as it stands."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from unittest.mock import patch

from IPython.core.getipython import get_ipython
from IPython.display import display
from IPython.utils.capture import capture_output
from matplotlib._pylab_helpers import Gcf

from nbviva.errors import InputError
from nbviva.examiner.exam import Exam
from nbviva.results import Check
from nbviva.selfcheck.advice import points_left
from nbviva.selfcheck.handout import find_exam, tasks_called
from nbviva.selfcheck.history import History

if TYPE_CHECKING:
    from nbviva.examiner.suite import Suite


@cache
def watch() -> Callable[..., None]:
    """Start to follow the notebook's cells and figures, and give the function that checks them."""
    home, shell = Path.cwd(), get_ipython()
    history = shell and History(shell)

    def check(task: str | None = None) -> None:
        """Run the public checks of a task, or of all tasks, on the cells that you have run."""
        try:
            if not history:
                raise InputError("`check` works in a notebook. In a terminal, run `nbviva check`.")
            exam = find_exam(home, Path.cwd())
            tasks = tasks_called(task if task is None else str(task), exam)
            history.place(exam, tasks[0] if task else None)
        except InputError as error:
            print(error)
            return
        show(examine_live(exam, history, tasks), [*points_left(exam, tasks)])

    return check


def examine_live(exam: Exam, history: History, tasks: list[str]) -> list[Check]:
    from nbviva.examiner.viva import Viva
    from nbviva.selfcheck.sitting import Sitting

    questions = [q for q in exam.questions if q.task in tasks and not (q.hidden or q.written)]
    with (
        patch.object(sys, "path", [exam.folder, *sys.path]),
        patch.object(history.gallery, "figures", dict(history.gallery.figures)),
        capture_output(),
    ):
        for window in Gcf.get_all_fig_managers():  # drawn in this very cell, or kept open
            window.canvas.figure.draw_without_rendering()
            history.gallery.keep(window.canvas.figure)
        suite = suite_in(exam.folder)
        suite.exam = exam
        return Viva(exam, Sitting(history, exam.settings.limits)).hold(suite, questions)


@cache
def suite_in(folder: str) -> "Suite":
    from nbviva.examiner.suite import Suite

    return Suite(find_exam(Path(folder)))


def show(checks: list[Check], remarks: list[str]) -> None:
    from nbviva.reports.pages import render
    from nbviva.reports.words import SIGNS, summary

    lines = [f"{SIGNS[c.status]} {c.task} {c.title}\n{c.message}".strip() for c in checks]
    text = "\n".join([*lines, summary(checks) if checks else "No public checks.", *remarks])
    html = render("own_check.html", checks=checks, remarks=remarks)
    display({"text/html": html, "text/plain": text}, raw=True)
