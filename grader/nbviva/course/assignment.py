"""`assignment.toml`, and where an assignment's files lie."""

import runpy
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from nbviva.errors import InputError

MB = 2**20
# An assignment that stands alone has these in its folder, and folders marked by these files.
GENERATED = {"build", "grades", "submissions", "student_template"}
FOREIGN = ("gradebook.sqlite", "pyvenv.cfg", "conda-meta", "checks/exam.msgpack")

Points = Annotated[float, Meta(ge=0)]
Seconds = Annotated[float, Meta(gt=0)]
Count = Annotated[int, Meta(gt=0)]


class TomlTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the TOML file, in which a misspelt key is an error."""


class Written(TomlTable, frozen=True):
    title: str
    points: Points


class Task(TomlTable, frozen=True):
    points: Points
    title: str = ""
    written: Written | None = None


class Limits(TomlTable, frozen=True):
    cell_seconds: Seconds = 60
    call_seconds: Seconds = 10
    submission_seconds: Seconds = 900
    full_size_factor: Seconds = 30  # cells and submissions get this much longer at full size
    memory_mb: Count = 4096
    disk_mb: Count = 1024
    processes: Count = 64
    output_mb: Count = 16
    reply_mb: Count = 64
    reply_depth: Count = 32
    notebook_mb: Count = 64
    notebook_cells: Count = 5000
    zip_entries: Count = 20_000
    zip_path_length: Count = 1024
    unpacked_mb: Count = 512

    def name(self, key: str) -> str:
        """A limit as messages cite it."""
        return f"the limit {key} = {getattr(self, key):g}"


class Rules(TomlTable, frozen=True):
    python: str | None = None
    other_python_deduction: Points = 0
    errors_deduction: Points = 0

    def allow(self, python: str) -> bool:
        """Whether a version such as "3.11" is the course's."""
        return not self.python or f"{self.python}.".startswith(f"{python}.")


class Late(TomlTable, frozen=True):
    rate: Annotated[float, Meta(ge=0, le=1)] = 0.25
    base: Literal["earned", "maximum"] = "earned"
    grace_minutes: Annotated[float, Meta(ge=0)] = 0


class OpenML(TomlTable, frozen=True):
    """An `.npz` of `X` and `y` in the data folder that answers for `fetch_openml`."""

    file: str
    id: int | None = None
    column: str = "feature"


class Settings(TomlTable, frozen=True):
    title: str
    tasks: dict[str, Task]
    data: tuple[str, ...] = ()
    samples: str | None = None
    parameters: dict[str, Any] = {}
    openml: dict[str, OpenML] = {}
    rules: Rules = Rules()
    late: Late = Late()
    limits: Limits = Limits()

    @property
    def max_points(self) -> float:
        return sum(task.points for task in self.tasks.values())


@dataclass(frozen=True)
class Assignment:
    folder: Path
    settings: Settings

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def course(self) -> Path:
        """The folder that holds `reference/`, or the assignment's own when it stands alone."""
        return self.folder.parents[1] if self.folder.parent.name == "reference" else self.folder

    @property
    def build(self) -> Path:
        return self.course / "build" / self.name

    def own_files(self) -> Iterator[Path]:
        """All that its author wrote, however deep it lies."""
        waiting = [path for path in self.folder.iterdir() if path.name not in GENERATED]
        while waiting:
            if (path := waiting.pop()).name.startswith((".", "__pycache__")):
                continue
            if path.is_file():
                yield path
            elif path.is_dir() and not any((path / mark).exists() for mark in FOREIGN):
                waiting += path.iterdir()

    def load(self, module: str) -> dict[str, Any]:
        """Run an optional module of the assignment, and return what it defines."""
        path = self.folder / f"{module}.py"
        sys.path.insert(0, str(self.folder))
        try:
            return runpy.run_path(str(path)) if path.is_file() else {}
        finally:
            sys.path.remove(str(self.folder))

    @property
    def template(self) -> Path:
        return self.course / "student_template" / self.name / f"{self.name}.ipynb"


def read_assignment(folder: Path) -> Assignment:
    path = folder / "assignment.toml"
    if not path.is_file():
        raise InputError(f"{folder} has no assignment.toml. Name a folder such as reference/hw1.")
    return Assignment(folder.resolve(), read_toml(path, Settings))


def read_toml(path: Path, shape: Any) -> Any:
    text = path.read_text("utf-8-sig")
    try:
        return msgspec.toml.decode(text, type=shape)
    except msgspec.ValidationError as error:
        # msgspec names the key but not its line.
        words = str(error).split("`")
        key = words[1] if "unknown field" in words[0] else words[-2].rpartition(".")[2]
        raise InputError(f"{where(path, key)}: {error}.") from None
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}.") from None


def where(path: Path, text: str) -> str:
    """`path`, with the line at which `text` first stands in it, if it does."""
    content = path.read_text("utf-8-sig")
    if path.suffix == ".ipynb":  # one JSON string a line
        text = text.partition("\n")[0]
    before, found, _ = content.partition(text) if text else ("", "", "")
    return f"{path}, line {before.count(chr(10)) + 1}" if found else str(path)
