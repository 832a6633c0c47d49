"""Picks, among one student's files, the notebook to grade and the files that go with it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from nbviva.course.assignment import MB, Assignment, Limits
from nbviva.errors import InputError, some
from nbviva.intake.archive import File, check_limits, unpack
from nbviva.intake.student import folded
from nbviva.intake.submission import Work

IGNORED = "was graded. Ignored:"
NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)  # browsers add the latter two


class Ambiguous(InputError):
    """Only a person can say which work is the one to grade."""


@dataclass(frozen=True)
class Program:
    path: PurePosixPath
    content: bytes

    @cached_property
    def text(self) -> str:
        """What was written in it, without outputs."""
        from nbviva.intake.notebook import decode

        text = self.content.decode("utf-8-sig", "replace")
        try:
            cells = decode(text, "").cells if is_notebook(self.path) else None
        except InputError:
            return text
        return text if cells is None else "\n".join("".join(c.source or "") for c in cells)

    def uses(self, other: "Program") -> bool:
        module = other.path.parent.name if other.path.stem == "__init__" else other.path.stem
        statement = rf"(?m)^[ \t]*(import|from|%run|!python3?) .{{0,200}}\b{re.escape(module)}\b"
        script = other.path.suffix == ".py" or other.path.name in self.text
        return other is not self and script and re.search(statement, self.text) is not None


def is_notebook(path: PurePosixPath) -> bool:
    return NOTEBOOK.search(path.name) is not None


def is_program(path: PurePosixPath) -> bool:
    """A notebook or a script, but not one of the checks that came with the template."""
    check = path.name == "conftest.py" or "checks" in path.parts[:-1]
    return is_notebook(path) or (path.suffix.lower() == ".py" and not check)


def stem(name: str) -> str:
    return PurePosixPath(NOTEBOOK.sub(".ipynb", name)).stem


def read_work(student: str, files: list[File], assignment: Assignment) -> Work:
    """Raises InputError if there is nothing to run, and Ambiguous if there is too much."""
    limits = assignment.settings.limits
    check_limits(files, limits)
    if not any(is_notebook(file.path) for file in files):
        files = _unpacked(files, limits)
    runnable = [file for file in files if is_program(file.path) and not file.refused]
    for file in runnable:
        if file.size > limits.notebook_mb * MB:
            raise InputError(
                f"`{file.path}` is over {limits.name('notebook_mb')}. Clear its outputs."
            )
    notes = [f"`{file.path}` was not read: {file.refused}." for file in files if file.refused]
    if not runnable:
        found = f"among {_listed(file.path for file in files)}" if files else "in the folder"
        raise InputError(" ".join([f"There is no notebook or .py script {found}.", *notes[:3]]))

    programs = [Program(file.path, file.read()) for file in runnable]
    chosen = _choose(programs, assignment)
    rest = [other for other in programs if other.content != chosen.content]
    extras = {other.path for other in rest if is_notebook(other.path) and not chosen.uses(other)}
    if extras:
        notes.append(f"`{chosen.path}` {IGNORED} {_listed(sorted(extras))}.")
    elif folded(stem(chosen.path.name)) not in (folded(assignment.name), folded(student)):
        notes.append(f"`{chosen.path}` was graded in place of `{assignment.name}.ipynb`.")

    home = chosen.path.parent
    needed = {other.path for other in rest} - extras
    folders = {folder for file in files for folder in file.path.parents}
    beside = {
        str(file.path.relative_to(home)): file.read()
        for file in files
        if not file.refused and file.path not in folders and file.path.is_relative_to(home)
        if file.path in needed or not is_program(file.path)
        if not _came_with_it(file.path.relative_to(home), assignment)
    }
    if away := [c.path for c in rest if not c.path.is_relative_to(home) and chosen.uses(c)]:
        notes.append(f"Only the notebook's own folder is used, which leaves out {_listed(away)}.")
    if chosen.path in folders:
        raise InputError(f"`{chosen.path}` is both a file and a folder. Hand it in again.")
    name = chosen.path.name
    return Work(student, name, beside | {name: chosen.content}, tuple(notes[-10:]))


def _came_with_it(path: PurePosixPath, assignment: Assignment) -> bool:
    """A cloned release holds the data, which can be large. Grading uses the instructor's."""
    return path.parts[0] == "data" and (assignment.build / path).is_file()


def _unpacked(files: list[File], limits: Limits) -> list[File]:
    unpacked: list[File] = []
    for file in files:
        packed = file.path.suffix.lower() == ".zip" and not file.refused
        unpacked += unpack(file, limits) if packed else [file]
        if packed:
            check_limits(unpacked, limits)
    return unpacked


def _choose(programs: list[Program], assignment: Assignment) -> Program:
    def named(program: Program) -> bool:
        return folded(stem(program.path.name)) == folded(assignment.name)

    # Of identical copies, the last here stands for all.
    ranked = sorted(programs, key=lambda c: (named(c), -len(c.path.parts)))
    left = list({program.content: program for program in ranked}.values())
    if len(left) == 1:
        return left[0]

    saved = assignment.template.read_bytes() if assignment.template.is_file() else b""
    template = Program(PurePosixPath("template.ipynb"), saved).text
    landmarks = [*assignment.settings.tasks, *re.findall(r"(?m)^def (\w+)", template)]
    landmark = re.compile(rf"\b({'|'.join(map(re.escape, landmarks))})\b")
    # Every pair is compared, so in a crowd only the likeliest are asked what they import.
    users = sorted(left, key=lambda c: (not is_notebook(c.path), len(c.path.parts)))[:10]
    preferences: Sequence[Callable[[Program], object]] = (
        lambda c: not any(user.uses(c) for user in users),
        lambda c: c.text.split() not in (template.split(), []),
        lambda c: landmark.search(c.text),
        lambda c: is_notebook(c.path),
        named,
    )
    for prefer in preferences:
        left = [program for program in left if prefer(program)] or left
    if len(left) > 1:
        raise Ambiguous(f"Any of {_listed(c.path for c in left)} could be the work to grade.")
    return left[0]


def _listed(paths: Iterable[PurePosixPath]) -> str:
    return some([f"`{path}`" for path in paths], 5)
