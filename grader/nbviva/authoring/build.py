"""`nbviva build`: writes what is generated from an assignment, and proves its checks."""

import shutil
from pathlib import Path

from rich.progress import track

from nbviva.authoring.goldens import write_goldens
from nbviva.authoring.proof import entries_to_prove, faults_in
from nbviva.course.assignment import Assignment
from nbviva.course.catalogue import Mistake
from nbviva.course.cells import as_ipynb
from nbviva.course.edits import sample_class
from nbviva.course.handout import Handout, read_handout
from nbviva.errors import InputError
from nbviva.examiner.prepare import at_full_size, prepare, prepare_data
from nbviva.files import write_whole
from nbviva.kernel.launch import why_unconfined


def write_notebooks(assignment: Assignment, handout: Handout) -> None:
    write_whole(assignment.template, as_ipynb(handout.template))
    write_whole(assignment.build / "solution.ipynb", as_ipynb(handout.solution))


def write_samples(assignment: Assignment, out: Path) -> int:
    samples = sample_class(assignment)
    if not samples:
        raise InputError(f"{assignment.folder}/assignment.toml names no `samples` file.")
    for name, cells in samples.items():
        write_whole(out / f"{name}.ipynb", as_ipynb(cells))
    return len(samples)


def build(assignment: Assignment, *, quick: bool = False, only: str = "") -> str:
    """Returns a summary, or raises InputError with every fault."""
    handout, confined = read_handout(assignment), not why_unconfined()
    at_full_size(assignment, handout.solution)  # a parameter that the handout lacks is an error
    write_notebooks(assignment, handout)
    data, _ = prepare_data(assignment)
    if assignment.settings.data:
        shutil.copytree(data, assignment.template.with_name("data"), dirs_exist_ok=True)
    if not ((quick or only) and (assignment.folder / "golden.json").exists()):
        write_goldens(assignment, data)

    exam = prepare(assignment, confined=confined)
    places = exam.places
    faults = [
        why if why.startswith(places[id]) else f"{places[id]}: the solution fails this check. {why}"
        for id, why in exam.broken.items()
    ]
    entries = {} if quick and not only else entries_to_prove(assignment, only)
    if not faults:
        found = faults_in(assignment, handout, exam, entries, confined=confined)
        for more in track(found, "Proving the checks", total=len(entries) + 2, transient=True):
            faults += more
    if faults:
        raise InputError("\n".join(faults))
    mistakes = sum(isinstance(entry, Mistake) for entry in entries.values())
    summary = f"{assignment.name}: the solution passes every check and the template earns nothing."
    if entries:
        variants = len(entries) - mistakes
        summary += f" {mistakes} mistakes lose points and are named; {variants} variants lose none."
    return summary
