"""The cells that a live kernel has run, arranged as the grader would meet them."""

import traceback
from dataclasses import dataclass, field
from pathlib import Path
from time import time
from typing import Any

from msgspec.structs import replace

from nbviva.course import code
from nbviva.course.cells import Cell
from nbviva.examiner.exam import Exam
from nbviva.intake.notebook import read_notebook
from nbviva.intake.submission import Work
from nbviva.kernel.inside.figures import Gallery

GONE = Cell("markdown", "")


@dataclass
class Execution:
    cell: Cell
    time: float = field(default_factory=time)
    bound: dict[str, Any] = field(default_factory=dict)  # the values that it left
    error: tuple[int, str, str] | None = None  # line, kind, text


class History:
    """Only a cell's latest run counts. An execution's index is its number in the gallery."""

    def __init__(self, shell: Any) -> None:
        self.namespace, self.gallery = shell.user_ns, Gallery()
        self.executions = [Execution(Cell("code", x)) for x in shell.history_manager.input_hist_raw]
        self.gallery.cell = len(self.executions) - 1
        self.sections: set[str | None] = set()  # the tasks that the notebook has code cells for
        shell.events.register("pre_run_cell", self.before)
        shell.events.register("post_run_cell", self.after)

    def before(self, info: Any) -> None:
        new = Cell("code", info.raw_cell, getattr(info, "cell_id", None) or "")
        for index, execution in enumerate(self.executions):
            old = execution.cell
            if old.id == new.id if old.id else old.source == new.source:
                new = replace(new, task=old.task)
                self.forget(index)
        self.gallery.cell = len(self.executions)
        self.executions.append(Execution(new))

    def after(self, result: Any) -> None:
        execution = self.executions[-1]
        if result is None or result.info.raw_cell != execution.cell.source:
            return  # an empty cell, which IPython does not announce
        names = code.names(execution.cell.source).binds & self.namespace.keys()
        execution.bound = {name: self.namespace[name] for name in names}
        execution.cell = replace(execution.cell, number=result.execution_count or 0)
        if error := result.error_before_exec or result.error_in_exec:
            frames = traceback.walk_tb(error.__traceback__)
            lines = (line for frame, line in frames if frame.f_globals is self.namespace)
            execution.error = next(lines, 0), type(error).__name__, str(error)[:500]
        self.gallery.next_cell()

    def forget(self, index: int) -> None:
        self.executions[index] = Execution(GONE)
        self.gallery.figures = {key: None for key in self.gallery.figures if key[0] != index}

    def place(self, exam: Exam, task: str | None) -> None:
        """Give each cell its section. One that cannot be placed goes to the task being checked."""
        # Jupyter and VS Code each say which file is open.
        path = Path(
            self.namespace.get("__session__") or self.namespace.get("__vsc_ipynb_file__", "")
        )
        cells, saved_at = exam.template, 0.0
        if path.suffix == ".ipynb" and path.is_file():
            work = Work("", path.name, {path.name: path.read_bytes()})
            cells = read_notebook(work, exam.settings, exam.template).cells
            saved_at = path.stat().st_mtime
        self.sections = {cell.task for cell in cells if cell.kind == "code"}
        known = {cell.source: cell for cell in cells} | {cell.id: cell for cell in cells if cell.id}
        for index, execution in enumerate(self.executions):
            cell = execution.cell
            if not cell.source.strip():
                continue
            if found := (cell.id and known.get(cell.id)) or known.get(cell.source):
                execution.cell = replace(cell, task=found.task, number=found.number or cell.number)
            elif execution.time < saved_at:  # it has been deleted since
                self.forget(index)
            else:
                execution.cell = replace(cell, task=cell.task or task)
