"""`nbviva release`: what students get, proved to work and searched for secrets."""

import shutil
import sys
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from jinja2 import StrictUndefined, Template
from msgspec.structs import replace

from nbviva.authoring.proof import faults_in
from nbviva.authoring.release.leaks import leaks, reaches_for_secrets
from nbviva.authoring.release.wheel import other_packages, wheel
from nbviva.course.assignment import Assignment
from nbviva.course.cells import as_ipynb
from nbviva.course.handout import Handout, read_handout
from nbviva.errors import InputError
from nbviva.examiner.exam import Exam
from nbviva.examiner.pool import Job, examine_all
from nbviva.examiner.portable import EXAM, answerable, packed, public_part, unpacked
from nbviva.examiner.prepare import prepare
from nbviva.files import Files, files_in, write_all, write_whole, zipped
from nbviva.intake.submission import as_work
from nbviva.kernel.launch import why_unconfined

# Under their real names, tools would obey these files here.
DOTTED = {"gitignore": ".gitignore", "check.yml": ".github/workflows/check.yml"}


def write_release(assignment: Assignment, out: Path) -> Path:
    """Returns the zip. Nothing is written unless all is well."""
    out, handout = out.resolve(), read_handout(assignment)
    if not (out / EXAM).is_file() and any(path.name != ".git" for path in out.glob("*")):
        raise InputError(f"{out} holds other files. Name a new folder, or an earlier release.")
    refuse(reaches_for_secrets(assignment))
    graded = sound_exam(assignment)
    exam = public_part(sound_exam(assignment, full=True))

    name, content = wheel(for_students=True)
    packages = other_packages(graded.preload, for_students=True)
    files = filled_in("release_files", exam=exam, wheel=name, packages=packages)
    files |= files_in(assignment.folder / "checks" / "public", "checks/public/")
    files |= files_in(Path(exam.data), "data/")
    files |= {
        f"{exam.name}.ipynb": as_ipynb(handout.template).encode(),
        f"checks/{name}": content,
        EXAM: packed(exam),
    }
    refuse(leaks(assignment, handout, left_in(out) | files))
    # A solution that has lost its markers shows only in the points that the template earns.
    refuse(chain(*faults_in(assignment, handout, graded, {}, confined=not why_unconfined())))
    # At grading's size, which is quick. The solution has passed them at full size above.
    trial = files | {EXAM: packed(answerable(public_part(graded)))}
    prove(trial, handout, graded, "with only checks/public/ at hand")

    for folder in ("checks", "data"):
        shutil.rmtree(out / folder, ignore_errors=True)
    write_all(files, out)
    archive = out.with_name(f"{out.name}.zip")
    write_whole(archive, zipped({f"{exam.name}/{path}": x for path, x in files.items()}))
    return archive


def refuse(faults: Iterable[str]) -> None:
    if text := "\n".join(faults):
        raise InputError(f"{text}\nNothing was written.")


def sound_exam(assignment: Assignment, *, full: bool = False) -> Exam:
    exam = prepare(assignment, full=full, confined=not why_unconfined())
    refuse(exam.warnings)
    return exam


def filled_in(templates: str, **values: object) -> Files:
    values["python"] = "{}.{}".format(*sys.version_info)
    return {
        DOTTED.get(name, name): Template(
            text.decode(), undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True
        )
        .render(values)
        .encode()
        for name, text in files_in(Path(__file__).with_name(templates)).items()
    }


def left_in(out: Path) -> Files:
    """What has been put into an earlier release, and would go out with this one."""
    paths = [path for path in out.glob("*") if path.name not in (".git", ".venv", "checks", "data")]
    return files_in(out, only=paths)


def prove(files: Files, handout: Handout, original: Exam, condition: str) -> None:
    """The solution must pass the exam in `files`, away from the assignment's folder."""
    with tempfile.TemporaryDirectory() as folder:
        write_all(files, Path(folder))
        exam = replace(unpacked(Path(folder)), secrets=original.secrets)
        Path(exam.data).mkdir(parents=True, exist_ok=True)
        jobs = [Job(as_work("solution", handout.solution))]
        [result] = examine_all(exam, jobs, confined=not why_unconfined())
    faults = [
        f"{original.places[c.id]}: the solution fails this {condition}. {c.message}"
        for c in original.unpassed(result)
    ]
    refuse([*faults, result.log.replace(folder, original.folder)] if result.log else faults)
