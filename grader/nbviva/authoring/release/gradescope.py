"""`nbviva gradescope`: the autograder zip."""

from importlib import metadata
from pathlib import Path

from msgspec.structs import replace

from nbviva.authoring.release.folder import filled_in, prove, sound_exam
from nbviva.authoring.release.wheel import needs, other_packages, wheel
from nbviva.course.assignment import Assignment
from nbviva.course.handout import read_handout
from nbviva.examiner.portable import EXAM, packed
from nbviva.files import files_in, write_whole, zipped
from nbviva.reports.gradescope import not_graded

DATA = "build/data"  # open to the student's code, which a data/ of the author's own must not be
GRADER_MB = 128  # the least that is taken beside the student's kernel
SHARE = 0.4  # of the timeout, for the student's code: half a core, less the grader's own work


def write_autograder(assignment: Assignment, out: Path, memory_mb: int, minutes: int) -> None:
    exam, timeout = sound_exam(assignment), 60 * minutes - 20
    limits, seconds = exam.settings.limits, SHARE * timeout
    # A container that runs out of time or memory gives the student nothing, so stop short of it.
    limits = replace(
        limits,
        memory_mb=min(limits.memory_mb, memory_mb - GRADER_MB),
        cell_seconds=min(limits.cell_seconds, seconds * 0.75),
        submission_seconds=min(limits.submission_seconds, seconds),
    )
    files = files_in(assignment.folder, only=assignment.own_files())
    files |= files_in(Path(exam.data), f"{DATA}/")
    files[EXAM] = packed(replace(exam, settings=replace(exam.settings, limits=limits)), DATA)
    prove(files, read_handout(assignment), exam, f"in --memory-mb {memory_mb} --minutes {minutes}")

    name, content = wheel(for_students=False)
    packages = [*needs(for_students=True), *other_packages(exam.preload, for_students=False)]
    pins = [f"{package}=={metadata.version(package)}" for package in packages]
    values = {"exam": exam, "wheel": name, "pins": pins, "timeout": timeout}
    scripts = filled_in("gradescope_files", **values, failure=not_graded())
    inside = {f"assignment/{path}": x for path, x in files.items()}
    write_whole(out, zipped(scripts | inside | {name: content}))
