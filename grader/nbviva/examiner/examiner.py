"""From one student's work to their result."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing

from nbviva import results
from nbviva.errors import InputError
from nbviva.examiner.exam import Exam
from nbviva.examiner.matching import propose_matches
from nbviva.examiner.suite import Suite
from nbviva.examiner.viva import Viva
from nbviva.examiner.written import find_answer
from nbviva.intake.notebook import Document, read_notebook
from nbviva.intake.submission import Work
from nbviva.kernel.client import Shown
from nbviva.kernel.launch import Launcher
from nbviva.kernel.run import Run
from nbviva.kernel.setup import Setup
from nbviva.results import Match, Result

MOST_NOTES = 30  # of failed cells


def running(exam: Exam, launcher: Launcher, work: Work, notebook: Document) -> closing[Run]:
    settings, script = exam.settings, work.notebook if notebook.script else None
    texts = [*work.files.values(), *(cell.source.encode() for cell in notebook.cells)]
    openml = settings.openml if any(b"fetch_openml" in text for text in texts) else {}
    setup = Setup("", exam.data, settings.limits, settings.parameters, openml, script)
    return closing(Run(launcher, setup, notebook.cells, work.files))


def examine(
    suite: Suite,
    launcher: Launcher,
    work: Work,
    matches: Sequence[Match] = (),
    tasks: Sequence[str] | None = None,
) -> Result:
    """The result for all tasks, or for `tasks`."""
    exam = suite.exam
    try:
        if work.problem:
            raise InputError(work.problem)
        notebook = read_notebook(work, exam.settings, exam.template)
    except InputError as error:
        return exam.unexamined(work.student, "blocked", str(error))
    questions = [q for q in exam.questions if tasks is None or q.task in tasks]
    with running(exam, launcher, work, notebook) as run:
        viva = Viva(exam, run, {match.name: match for match in matches})
        checks = {c.id: c for c in viva.hold(suite, [q for q in questions if not q.written])}
        repeatable = viva.repeatable and run.repeatable
        unplaced = any(check.status == "needs-review" for check in checks.values())
        proposals = propose_matches(viva) if unplaced else []
    checks |= {q.id: find_answer(q, notebook.cells, exam) for q in questions if q.written}
    broken = list(broken_rules(exam, notebook, run))
    faulty = any(check.status == "grader-error" for check in checks.values())
    return Result(
        student=work.student,
        checks=tuple(checks[question.id] for question in questions),
        notes=(*work.notes, *notebook.notes, *notes_on(run), *(rule for rule, _ in broken)),
        deductions=tuple((rule, points) for rule, points in broken if points),
        proposals=tuple(proposals),
        cells=tuple(cells_as_shown(run, len(notebook.cells))),
        log="\n".join(dict.fromkeys(viva.log)) if faulty else "",
        repeatable=repeatable and not faulty,
    )


def notes_on(run: Run) -> Iterator[str]:
    for accident in list(dict.fromkeys(map(str, run.accidents)))[:MOST_NOTES]:
        yield f"{accident[0].upper()}{accident[1:]}."
    if cut := [run.cells[index] for index, shown in run.shown.items() if shown.cut]:
        limit = run.setup.limits.name("output_mb")
        yield f"From {cut[0].place()} on, output past {limit} was left out."


def broken_rules(exam: Exam, notebook: Document, run: Run) -> Iterator[tuple[str, float]]:
    rules = exam.settings.rules
    if run.accidents:
        yield "The notebook does not run from top to bottom without errors.", rules.errors_deduction
    saved = re.match(r"\d+\.\d+", notebook.python or "")
    if saved and not rules.allow(saved[0]):
        rule = f"The notebook was saved with Python {saved[0]}; the course uses {rules.python}."
        yield rule, rules.other_python_deduction


def cells_as_shown(run: Run, count: int) -> Iterator[results.Cell]:
    """A script shows its last figures in a cell of the grader's: they go to the cell before."""
    for index, cell in enumerate(run.cells[:count]):
        shown = run.shown.get(index, Shown())
        rest = run.shown.get(count, Shown()).images if index == count - 1 else []
        yield results.Cell(
            kind="code" if cell.kind == "code" else "markdown",
            source=cell.source,
            task=cell.task,
            output=shown.text,
            images=(*shown.images, *rest),
        )
