"""Divides a folder, a zip or an LMS download into what each student handed in."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from nbviva.course.assignment import MB, Assignment
from nbviva.errors import InputError
from nbviva.intake.archive import File, is_clutter, list_path, list_zip, open_zip
from nbviva.intake.choose import Program, is_notebook, is_program, stem
from nbviva.intake.student import folded

CANVAS_FILE = r"_(?:\d+_(?P<file>.+)|(?:text|link)\.html)"
CANVAS = re.compile(rf"(?P<name>[^\sA-Z]*?)(?P<late>_LATE)?_(?P<id>\d+){CANVAS_FILE}")
CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)(?P<name>){CANVAS_FILE}")
CANVAS_REUSE = re.compile(r"^([^.]+)-\d+(?=\.)")
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
PAPERWORK = {".csv", ".tsv", ".xlsx", ".md", ".txt", ".toml", ".yml", ".log"}


@dataclass
class Bundle:
    """Files that were handed in together."""

    id: str
    label: str  # the file or folder, as an instructor would look for it
    name: str = ""
    late: bool | None = None
    moodle_folder: str | None = None
    files: list[File] = field(default_factory=list)

    @property
    def paperwork(self) -> bool:
        """A loose file, such as a README, that is more likely the course's than a student's."""
        loose = [str(file.path) for file in self.files] == [self.label]
        path = PurePosixPath(self.label.lower())
        return loose and path.suffix in PAPERWORK and not is_notebook(path)


@contextmanager
def open_bundles(
    source: Path, assignment: Assignment, skip: Collection[Path] = ()
) -> Iterator[list[Bundle]]:
    """Only names are read here. The files can be read for as long as the context lasts."""
    limits = assignment.settings.limits
    source, empty = source.resolve(), list[Bundle]()
    with ExitStack() as stack:
        if source.is_dir():
            files = []
            for path in sorted(source.iterdir()):
                if not is_clutter(path.name) and path not in skip:
                    files += (found := list_path(path, limits))
                    empty += [] if found else [Bundle(path.name, path.name)]
        elif not source.exists():
            raise InputError(f"{source} does not exist. Name a notebook, a zip or a folder.")
        elif source.suffix.lower() == ".zip":
            files = list(list_zip(stack.enter_context(open_zip(source, source))))
        else:
            files = list_path(source, limits)
        owner, files = _unwrapped(source, files)
        container = source.is_dir() or source.suffix.lower() == ".zip"
        if container and not empty and _is_one_students(files, assignment):
            yield [Bundle(owner, source.name, files=files)]
        else:
            yield _divided(files) + empty


def _unwrapped(source: Path, files: list[File]) -> tuple[str, list[File]]:
    """Steps into the one folder that zipping or unzipping a class puts around it."""
    owner = source.name if source.is_dir() else source.stem
    tops = {file.path.parts[0] for file in files}
    if len(tops) != 1 or any(len(file.path.parts) == 1 for file in files):
        return owner, files
    top = tops.pop()
    inside = [replace(file, path=file.path.relative_to(top)) for file in files]
    names = {file.path.parts[0] for file in inside if file.path.suffix != ".py"}
    from_lms = any(CANVAS.fullmatch(name) or MOODLE.fullmatch(name) for name in names)
    several = sum(is_notebook(f.path) or f.path.suffix == ".zip" for f in inside) > 1
    wrapper = from_lms or (source.is_file() and several)
    return (top, inside) if wrapper and not MOODLE.fullmatch(top) else (owner, files)


def _is_one_students(files: list[File], assignment: Assignment) -> bool:
    """One notebook, named for the assignment or with modules of its own, is not a class."""
    programs = [file for file in files if is_program(file.path) or file.path.suffix == ".zip"]
    notebooks = [file for file in programs if is_notebook(file.path)]
    if len(notebooks) != 1 or len((file := notebooks[0]).path.parts) > 1 or file.refused:
        return False
    if len(programs) == 1 or file.size > assignment.settings.limits.notebook_mb * MB:
        return folded(stem(file.path.name)) == folded(assignment.name)
    notebook = Program(file.path, file.read())
    return all(notebook.uses(Program(other.path, b"")) for other in programs if other is not file)


def _divided(files: list[File]) -> list[Bundle]:
    # A date makes a name look like Canvas's, but there an id has only one name.
    names = defaultdict(set)
    for file in files:
        if canvas := CANVAS.fullmatch(str(file.path)):
            names[canvas["id"]].add(canvas["name"])

    bundles: dict[tuple[str, str], Bundle] = {}
    for file in files:
        top, *below = file.path.parts
        canvas = None if below else CANVAS_ANONYMOUS.fullmatch(top) or CANVAS.fullmatch(top)
        if moodle := MOODLE.fullmatch(top):
            kind, paths = "moodle", [PurePosixPath(moodle["file"], *below)]
            folder = (
                f"{moodle['name']}_{moodle['id']}_assignsubmission_file{'_' * top.endswith('_')}"
            )
            bundle = Bundle(moodle["id"], top, moodle["name"], moodle_folder=folder)
        elif canvas and len(names[canvas["id"]]) <= 1:
            # Canvas renames a second helpers.py to helpers-1.py. Both names lead to it.
            name = canvas["file"] or top
            spellings = dict.fromkeys([CANVAS_REUSE.sub(r"\1", name), name])
            kind, paths = "canvas", [PurePosixPath(spelling) for spelling in spellings]
            bundle = Bundle(canvas["id"], top, canvas["name"], late=bool(canvas["late"]))
        elif below:
            kind, paths, bundle = "folder", [PurePosixPath(*below)], Bundle(top, top)
        else:
            kind = "zip" if top.lower().endswith(".zip") else "loose"
            paths, bundle = [file.path], Bundle(stem(top), top)
        bundle = bundles.setdefault((kind, bundle.id), bundle)
        bundle.files += [replace(file, path=path) for path in paths]
    return list(bundles.values())
