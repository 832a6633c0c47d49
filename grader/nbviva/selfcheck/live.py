"""`check("Q1")` in a notebook: the public checks, put to the kernel as it stands."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from unittest.mock import patch

from IPython.core.getipython import get_ipython
from IPython.display import display
from IPython.utils.capture import capture_output
from matplotlib._pylab_helpers import Gcf

from nbviva.errors import InputError
from nbviva.examiner.suite import Suite
from nbviva.examiner.viva import Viva
from nbviva.reports.pages import checks_html
from nbviva.reports.words import summary
from nbviva.selfcheck.advice import points_left
from nbviva.selfcheck.handout import find_exam, tasks_called
from nbviva.selfcheck.history import History
from nbviva.selfcheck.sitting import Sitting


@cache
def watch() -> Callable[..., None]:
    """Start to follow the notebook's cells and figures, and give the function that checks them."""
    home, shell = Path.cwd(), get_ipython()
    history = shell and History(shell)

    @cache
    def collected() -> Suite:
        exam = find_exam(home, Path.cwd())
        with patch.object(sys, "path", [*sys.path]):  # the notebook's imports stay as they are
            return Suite(exam)

    def check(task: str | None = None) -> None:
        """Run the public checks of a task, or of all tasks, on the cells that you have run."""
        try:
            if not history:
                raise InputError("`check` works in a notebook. In a terminal, run `nbviva check`.")
            exam = collected().exam
            tasks = tasks_called(task if task is None else str(task), exam)
            history.place(exam, tasks[0] if task else None)
        except InputError as error:
            print(error)
            return
        examine_live(collected(), history, tasks)

    return check


def examine_live(suite: Suite, history: History, tasks: list[str]) -> None:
    exam, gallery = suite.exam, history.gallery
    questions = [q for q in exam.questions if q.task in tasks and not (q.hidden or q.written)]
    with patch.object(gallery, "figures", dict(gallery.figures)), capture_output():
        for window in Gcf.get_all_fig_managers():  # drawn in this very cell, or kept open
            window.canvas.figure.draw_without_rendering()
            gallery.keep(window.canvas.figure)
        viva = Viva(exam, Sitting(history, exam.settings.limits))
        checks = viva.hold(suite, questions)
    if checks:
        display({"text/html": checks_html(checks), "text/plain": summary(checks)}, raw=True)
    for remark in [*points_left(exam, tasks), *dict.fromkeys(viva.log)]:
        print(remark)
