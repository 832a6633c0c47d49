"""`nbviva mutate`: finds the wrong answers that the checks would let through."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace
from rich.progress import track

from nbviva.authoring.mutants import Mutant, mutants_of
from nbviva.authoring.proof import job_for
from nbviva.checks.student import PENDING
from nbviva.course.assignment import Assignment
from nbviva.course.cells import Cell
from nbviva.course.edits import only_sections, touched
from nbviva.course.handout import read_handout
from nbviva.errors import InputError
from nbviva.examiner.behaviour import digest
from nbviva.examiner.examiner import running
from nbviva.examiner.examples import draw_examples
from nbviva.examiner.pool import Desk, Job, at_desk, examine_all, workers_at
from nbviva.examiner.prepare import prepare
from nbviva.examiner.viva import Viva
from nbviva.intake.notebook import Document
from nbviva.intake.submission import as_work
from nbviva.kernel.launch import why_unconfined

WIDER = 10  # a survivor is tried on this many times as many examples, all drawn anew


@dataclass
class Tally:
    caught: int
    missed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        changed = self.caught + len(self.missed)
        return "\n".join(
            [
                *(f"no change seen  {title}" for title in self.unchanged),
                *(f"LOSES NO POINTS {title}" for title in self.missed),
                f"{self.caught} of the {changed} mutants that change behaviour lose points "
                f"({self.caught / max(changed, 1):.1%}). In {len(self.unchanged)} more, "
                "no change was seen.",
            ]
        )


def mutate(assignment: Assignment, only: str = "") -> Tally:
    handout, confined = read_handout(assignment), not why_unconfined()
    mutants = [*{m.title: m for m in mutants_of(handout) if only in m.title}.values()]
    if not mutants:
        raise InputError(f"{assignment.folder} has no function to mutate that matches '{only}'.")
    exam = prepare(assignment, confined=confined)
    if exam.broken:
        raise InputError("\n".join(exam.warnings))

    def own_task(mutant: Mutant) -> Job:
        cells = only_sections(mutant.cells, {mutant.task})
        return Job(as_work(mutant.title, cells), tasks=[mutant.task])

    def survivors(jobs: list[Job]) -> Iterator[str]:
        results = examine_all(exam, jobs, confined=confined)
        for result in track(results, "Grading mutants", total=len(jobs), transient=True):
            if not any(c.max_points and c.status in ("failed", "blocked") for c in result.checks):
                yield result.student

    left = {*survivors([own_task(mutant) for mutant in mutants])}
    again = [job_for(m.title, handout.solution, m.cells) for m in mutants if m.title in left]
    left = {*survivors(again)}
    tally = Tally(len(mutants) - len(left))
    with workers_at(Desk(exam, confined)) as hire:
        worker, right = hire(), {}
        worker.submit(at_desk, widen).result()
        for mutant in (mutant for mutant in mutants if mutant.title in left):
            tasks = frozenset(touched(handout.solution, mutant.cells))
            if tasks not in right:
                right[tasks] = worker.submit(at_desk, answers, handout.solution, tasks).result()
            same = worker.submit(at_desk, answers, mutant.cells, tasks).result() == right[tasks]
            (tally.unchanged if same else tally.missed).append(mutant.title)
    return tally


def widen(desk: Desk) -> None:
    tests = desk.suite.tests
    examples = {id: draw_examples(tests[id], seed=1, times=WIDER) for id in desk.exam.examples}
    desk.suite.exam = replace(desk.exam, examples=examples)


def answers(desk: Desk, cells: list[Cell], tasks: frozenset[str | None]) -> list[str]:
    """Digests of all that the checks of these tasks hear from the notebook."""
    exam = desk.suite.exam
    notebook = Document(tuple(only_sections(cells, {*tasks})), None, False, ())
    with running(exam, desk.launch(), as_work("mutant", []), notebook) as run:
        questions = [q for q in exam.questions if q.task in tasks and not q.written]
        viva = Viva(exam, run, record=[])
        viva.hold(desk.suite, questions)
    heard = (exchange for _, exchanges in viva.record or [] for exchange in exchanges)
    return ["" if exchange.value is PENDING else digest(exchange.value) for exchange in heard]
