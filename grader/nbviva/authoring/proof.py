"""Grades the grader: the blank template, and each known wrong and right answer."""

from collections.abc import Iterator, Sequence

from nbviva.course.assignment import Assignment, where
from nbviva.course.catalogue import Mistake, Variant
from nbviva.course.cells import Cell
from nbviva.course.edits import edited, only_sections, read_catalogue, touched
from nbviva.course.handout import Handout, handout_path
from nbviva.examiner.exam import Exam
from nbviva.examiner.pool import Job, examine_all
from nbviva.intake.submission import as_work
from nbviva.results import Check, Result

BLANK, SOLUTION = "the blank template", "the solution"


def job_for(name: str, solution: Sequence[Cell], cells: Sequence[Cell], *also: str) -> Job:
    """Examines only what the edits can affect."""
    sections = touched(solution, cells) | {*also}
    if None in touched(solution, cells):
        return Job(as_work(name, cells))
    return Job(as_work(name, only_sections(cells, sections)), tasks=[*filter(None, sections)])


def entries_to_prove(assignment: Assignment, only: str) -> dict[str, Mistake | Variant]:
    catalogue = read_catalogue(assignment)
    return {n: x for n, x in catalogue.items() if only in n or only in getattr(x, "task", "")}


def faults_in(
    assignment: Assignment,
    handout: Handout,
    exam: Exam,
    entries: dict[str, Mistake | Variant],
    *,
    confined: bool,
) -> Iterator[list[str]]:
    """For each notebook as it is graded, what is wrong with the way it was graded."""
    origins = {name: origin_of(assignment, name) for name in entries}
    jobs = [Job(as_work(SOLUTION, handout.solution)), Job(as_work(BLANK, handout.template))]
    for name, entry in entries.items():
        cells = edited(handout.solution, entry.changes, origins[name])
        own = [entry.task] if isinstance(entry, Mistake) else []
        jobs.append(job_for(name, handout.solution, cells, *own))
    for result in examine_all(exam, jobs, confined=confined):
        name, lost = result.student, exam.unpassed(result)
        if result.log:
            yield [f"On {name}, the grader failed.\n{result.log}"]
        elif name in entries:
            found = faults_of(name, entries[name], lost, result)
            yield [f"{origins[name]}: {name} {fault}" for fault in found]
        else:
            earned = [c for c in result.checks if c.points or c.status == "needs-review"]
            fault = "is flaky: the solution passed it once, and then not."
            if name == BLANK:
                fault = "gives the blank template points, or sends it to a person."
            yield [
                *(f"{handout_path(assignment)}: in {name}: {note}" for note in result.notes),
                *(
                    f"{exam.places[c.id] or c.id}: this check {fault} {c.message}"
                    for c in (earned if name == BLANK else lost)
                ),
            ]


def origin_of(assignment: Assignment, name: str) -> str:
    paths = (assignment.folder / file for file in ("mistakes.py", "variants.py"))
    starts = f"def {name}(", f"class {name}", f"{name} = "
    places = [where(path, start) for path in paths if path.exists() for start in starts]
    return next((place for place in places if ", line " in place), places[0])


def faults_of(name: str, entry: Mistake | Variant, lost: list[Check], result: Result) -> list[str]:
    if isinstance(entry, Variant):
        return [f"is right, but loses {c.id}: {c.message}" for c in lost]
    own = [c for c in lost if c.task == entry.task and c.max_points and c.status != "needs-review"]
    if not own:
        return [f"loses no points in {entry.task}. {' '.join(result.notes)}"]
    if others := {check.mistake for check in lost} - {name, None}:
        return [f"is taken for {' and '.join(sorted(map(str, others)))}."]
    if not any(check.mistake == name for check in own):
        return [f"is not named. Its feedback on {own[0].id} is: {own[0].message}"]
    return []
