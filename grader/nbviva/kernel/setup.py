"""All that a kernel is told. It holds nothing that a student may not know."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from nbviva.course.assignment import Limits, OpenML

KEPT_TEXT = 4000  # characters of a cell's output, for a marker to glance at
CUT = "application/x.nbviva-cut"  # the kind of output that stands for what was over the limit


class Setup(Struct, frozen=True):
    scratch: str
    data: str
    limits: Limits
    parameters: dict[str, Any]
    openml: dict[str, OpenML]
    script: str | None  # the file's name, when the cells are pieces of one program

    @property
    def room(self) -> Path:
        """The one folder that the kernel may write to."""
        return Path(self.scratch, "room")

    @property
    def work(self) -> Path:
        return self.room / "work"

    @property
    def sockets(self) -> Path:
        return Path(self.scratch, "ipc")

    @property
    def progress(self) -> Path:
        """Holds the line of the statement that is running, for when it kills the kernel."""
        return Path(self.scratch, "line")
