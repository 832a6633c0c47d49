"""Makes an assignment ready for grading, and keeps the result until anything changes."""

import ast
import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec.structs import replace

import nbviva
from nbviva.course import code
from nbviva.course.assignment import Assignment, Settings, where
from nbviva.course.catalogue import Mistake
from nbviva.course.cells import Cell
from nbviva.course.edits import read_catalogue
from nbviva.course.handout import handout_path, read_handout
from nbviva.errors import InputError
from nbviva.examiner.exam import Exam
from nbviva.examiner.pool import Desk, at_desk, workers_at
from nbviva.files import files_under, write_whole

ENGINE = ("course", "intake", "kernel", "checks", "examiner")


def prepare(assignment: Assignment, *, full: bool = False, confined: bool) -> Exam:
    """Examples are drawn, and the solution is graded here first, before any student is."""
    full = full and bool(assignment.settings.parameters)
    assignment.build.mkdir(parents=True, exist_ok=True)
    with FileLock(assignment.build / "lock"):
        data, data_key = prepare_data(assignment)
        engine = files_under(Path(nbviva.__file__).with_name(part) for part in ENGINE)
        key = fingerprint([*assignment.own_files(), *engine], data_key, full, *installed())
        path = assignment.build / f"exam{'-full' if full else ''}.msgpack"
        exam = stored(path)
        if exam and (exam.key, exam.data) == (key, str(data)):
            return exam
        exam = draft(assignment, key, data, full=full)
        with workers_at(Desk(exam, confined)) as hire:
            exam = hire().submit(at_desk, rehearse, assignment).result()
        if not exam.broken:  # the cause may be this machine's, and pass
            write_whole(path, msgspec.msgpack.encode(exam))
        return exam


def rehearse(desk: Desk, assignment: Assignment) -> Exam:
    launcher = desk.launch()
    from nbviva.examiner import rehearsal

    return rehearsal.rehearse(desk.suite, launcher, assignment)


def stored(path: Path) -> Exam | None:
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=Exam)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def prepare_data(assignment: Assignment) -> tuple[Path, str]:
    """The folder that notebooks see as `data/`, and a key to its content."""
    sources = [assignment.folder / name for name in assignment.settings.data]
    for name, source in zip(assignment.settings.data, sources, strict=True):
        if not source.exists():
            toml = where(assignment.folder / "assignment.toml", name)
            raise InputError(f"{toml}: there is no {source.resolve()}. Correct `data`.")
    makers = [path for path in assignment.own_files() if makes_data(path)]
    made = (assignment.folder / "datasets.py").exists()
    key = fingerprint([*files_under(sources), *(makers if made else [])])
    folder, stamp = assignment.build / "data", assignment.build / "data.key"
    if not (folder.exists() and stamp.exists() and stamp.read_text() == key):
        stamp.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        assignment.load("datasets").get("write", copy_into)(sources, folder)
        if assignment.template.exists() and sources:
            shutil.copytree(folder, assignment.template.with_name("data"), dirs_exist_ok=True)
        write_whole(stamp, key)
    return folder, key


def makes_data(path: Path) -> bool:
    """Whether `datasets.py` may import it."""
    return path.suffix == ".py" and path.stem != "handout" and not path.stem.startswith("test_")


def copy_into(sources: Sequence[Path], folder: Path) -> None:
    for source in sources:
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, folder / source.name)


def installed() -> list[str]:
    """Python's version and each package's, as the names of their folders give them."""
    folders = [folder for folder in sys.path if Path(folder).name.endswith("-packages")]
    names = (name for folder in folders if Path(folder).is_dir() for name in os.listdir(folder))  # noqa: PTH208
    return [sys.version, *sorted(name for name in names if name.endswith("-info"))]


def fingerprint(files: Iterable[Path], *facts: object) -> str:
    contents = sorted(
        (path.parent.name, path.name, hashlib.sha256(path.read_bytes()).digest()) for path in files
    )
    return hashlib.sha256(repr((contents, facts)).encode()).hexdigest()


def draft(assignment: Assignment, key: str, data: Path, *, full: bool) -> Exam:
    """The exam as far as it can be made without running anything."""
    handout = read_handout(assignment)
    sources = [cell.source for cell in handout.solution if cell.kind == "code"]
    imports = [name for source in sources for name in imported_by(source)]
    known_names: dict[str, list[str | None]] = {}
    for cell in handout.solution:
        for name in sorted(code.names(cell.source).binds) if cell.kind == "code" else []:
            known_names.setdefault(name, []).append(cell.task)
    course, catalogue = assignment.course, read_catalogue(assignment)
    return Exam(
        key=key,
        name=assignment.name,
        folder=str(assignment.folder),
        data=str(data),
        secrets=tuple(
            map(str, [assignment.folder, course, course / "reference", course / "build"])
        ),
        settings=at_full_size(assignment, handout.solution) if full else assignment.settings,
        template=handout.template,
        preload=tuple(dict.fromkeys(imports)),
        known_names=known_names,
        explanations={n: x.explanation for n, x in catalogue.items() if isinstance(x, Mistake)},
    )


def imported_by(source: str) -> Iterator[str]:
    for statement in code.statements(source):
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            yield statement.module


def at_full_size(assignment: Assignment, solution: Sequence[Cell]) -> Settings:
    """The settings with the handout's own parameters, and the time that they take."""
    settings, limits = assignment.settings, assignment.settings.limits
    statements = (s for c in solution if c.kind == "code" for s in code.statements(c.source))
    assigned = {target.id: value for s in statements for target, value in code.assignments(s)}
    parameters = {}
    for name in settings.parameters:
        try:
            parameters[name] = ast.literal_eval(assigned[name])
        except (KeyError, ValueError):
            raise InputError(
                f"{where(assignment.folder / 'assignment.toml', name)}: "
                f"{handout_path(assignment).name} must set the parameter {name} to a literal."
            ) from None
    longer = replace(
        limits,
        cell_seconds=limits.cell_seconds * limits.full_size_factor,
        submission_seconds=limits.submission_seconds * limits.full_size_factor,
    )
    return replace(settings, parameters=parameters, limits=longer)
