"""Runs a notebook cell by cell, so that an accident costs only what it touches."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from nbviva.course.cells import Cell
from nbviva.course.purity import is_pure
from nbviva.kernel.client import Kernel, Shown
from nbviva.kernel.launch import Launcher
from nbviva.kernel.line import ForkLine, KernelLine, Line, for_one_check
from nbviva.kernel.setup import Setup
from nbviva.kernel.stopped import LINE_CUT, StoppedError, exhausted, raised

SELF_CHECK = re.compile(r"""check\((["'][^"']*["'])?\)\s*""")
LEADING_BLANKS = re.compile(r"\A(?:[ \t]*\n)+")  # IPython counts lines from after these
QUICK = 0.5  # seconds: so short a run is cheaper to repeat now and then than to fork always
SHOW_THE_REST = "__import__('matplotlib.pyplot').pyplot.show()"


@dataclass(frozen=True)
class Accident:
    cell: Cell
    line: int
    cause: str  # reads on from its subject: "raised ValueError: …"

    @property
    def statement(self) -> str:
        lines = self.cell.source.split("\n")
        return lines[self.line - 1].strip() if 0 < self.line <= len(lines) else ""

    def __str__(self) -> str:
        quoted = f" (`{self.statement[:120]}`)" if self.statement else ""
        return f"{self.cell.place(self.line)}{quoted} {self.cause}"


class Run:
    """When a statement kills the kernel, another runs the notebook again up to that statement."""

    def __init__(
        self, launcher: Launcher, setup: Setup, cells: Sequence[Cell], files: Mapping[str, bytes]
    ) -> None:
        self.launcher, self.setup, self.files = launcher, setup, files
        self.cells = [*cells, Cell("code", SHOW_THE_REST)] if setup.script else list(cells)
        self.sources = [cell.source if cell.kind == "code" else "" for cell in self.cells]
        modules = [name for name in files if name.endswith(".py") and name != setup.script]
        self.pure = not modules and is_pure(self.sources)
        self.shown: dict[int, Shown] = {}
        self.fatal: list[tuple[int, Accident]] = []
        self.repeatable = True
        self.kernel: Kernel | None = None
        self.open_line: KernelLine | None = None
        self.executed: list[int] = []  # by the present kernel
        self.position = self.target = self.lost_lines = 0

    @property
    def spent(self) -> float:
        return self.kernel.warden.spent if self.kernel else 0

    @property
    def out_of_time(self) -> bool:
        return self.spent > self.setup.limits.submission_seconds

    @property
    def accidents(self) -> list[Accident]:
        errors = [
            (index, self.accident(index, line, raised(kind, text, self.setup.limits), culprit))
            for index, shown in self.shown.items()
            for kind, text, line, culprit in shown.errors
        ]
        return [accident for _, accident in sorted(errors + self.fatal, key=lambda pair: pair[0])]

    def accident(self, index: int, line: int, cause: str, culprit: str = "") -> Accident:
        cell = self.cells[index]
        blanks = LEADING_BLANKS.match(cell.source)
        accident = Accident(cell, line + blanks[0].count("\n") if blanks and line else line, cause)
        if culprit and culprit != accident.statement:
            return Accident(cell, accident.line, f"{cause}, at `{culprit}`")
        return accident

    def advance(self, target: int) -> None:
        """Have the first `target` cells run, in a live kernel if there is time left for one."""
        self.target = target = max(target, self.target)
        while not self.out_of_time:
            if self.kernel is None or self.kernel.exit_code is not None:
                self.kernel = Kernel(self.launcher, self.setup, self.files, self.spent)
                self.position, self.executed, self.open_line = 0, [], None
            if self.position >= target:
                return
            source = self.sources[self.position]
            if not source.strip() or SELF_CHECK.fullmatch(source):
                self.position += 1
            elif self.open_line:
                self.open_line.close()
                self.open_line = None
            else:
                self.step(self.kernel, self.position, source)
                self.position += 1

    def step(self, kernel: Kernel, index: int, source: str) -> None:
        self.executed.append(index)
        try:
            self.shown[index] = shown = kernel.execute(source)
            # What filled the memory or the disk is still there, and would starve later cells.
            for kind, text, line, _ in shown.errors:
                if exhausted(kind, text):
                    kernel.close()
                    self.cut(index, line, raised(kind, text, self.setup.limits))
                    break
        except StoppedError as stop:
            self.repeatable &= stop.repeatable
            self.cut(index, kernel.line, str(stop))

    def cut(self, index: int, line: int, cause: str) -> None:
        """Leave out the fatal statement and the rest of its cell, as an exception would."""
        accident = self.accident(index, line, cause)
        self.fatal.append((index, accident))
        self.shown.pop(index, None)
        lines = self.sources[index].split("\n")
        self.sources[index] = "\n".join(lines[: min(max(accident.line, 1), len(lines)) - 1])

    @contextmanager
    def line(self) -> Iterator[Line]:
        """A line to the notebook as it stands. One serves until a cell runs or it fails."""
        if self.lost_lines < 3:  # else the notebook cuts the line each time that it is run
            self.advance(self.target)
        if self.out_of_time:
            raise StoppedError.over("submission_seconds", self.setup.limits)
        if not self.kernel or self.kernel.exit_code is not None:
            raise StoppedError(LINE_CUT)
        self.lost_lines += 1
        if not self.open_line or self.open_line.failure:
            self.open_line = (ForkLine if self.worth_a_fork() else KernelLine)(self.kernel)
        with for_one_check(self.open_line, self.setup.limits.call_seconds) as line:
            self.lost_lines = 0
            yield line

    def worth_a_fork(self) -> bool:
        """It shields the notebook from its functions, and saves a rerun if one must be stopped."""
        return self.launcher.forks and (self.spent > QUICK or not self.pure)

    def close(self) -> None:
        if self.kernel:
            self.kernel.close()
        if self.open_line:
            self.open_line.channel.sock.close()
