"""The `notebook` fixture: what a check can learn of a notebook besides its names' values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from nbviva.checks.figures import Figure, read_figure
from nbviva.checks.literals import typed_in
from nbviva.checks.outcomes import Missing, Stopped, needs_review
from nbviva.checks.student import Exchange, Interview
from nbviva.kernel import wire


@dataclass
class Notebook:
    interview: Interview
    task: str
    sources: Sequence[str]  # of the code cells that have run
    cells_of: Callable[[str], list[int] | None]  # a task's cells, as the kernel counts them
    output_of: Callable[[int], str]  # by the same count
    figures_asked: bool = False  # or the output

    def figures(self, task: str | None = None) -> list[Figure]:
        """The figures of a task, by default this one; all of them if it has no section."""
        self.figures_asked = True
        try:
            messages = self.interview.ask("figures", "figures", self.cells_of(task or self.task))
            return [read_figure(message) for message in messages]
        except (Stopped, wire.WireError, msgspec.ValidationError, TypeError):
            needs_review("The figures could not be read, so a person will look at them.")

    def printed(self, task: str | None = None) -> str:
        """The start of what each of a task's cells printed. A check inside a notebook gets none."""
        self.figures_asked = True
        cells = self.cells_of(task or self.task)
        return "".join(map(self.output_of, range(len(self.sources)) if cells is None else cells))

    def defines(self, name: str) -> bool:
        """Whether `name` is there, and not as the template left it."""
        try:
            self.interview.get(name)
        except Missing:
            return False
        return True

    def variables(self) -> dict[str, tuple[int, ...]]:
        """The shape of each array, table or list of numbers, by its name."""
        shapes = self.interview.ask("variables", "variables")
        return msgspec.convert(shapes, dict[str, tuple[int, ...]])

    def typed_in(self, name: str) -> bool:
        """Whether the value of `name` was typed, and not computed from any data."""
        return name in typed_in(tuple(self.sources))

    def code_run_by(self, name: str, *args: Any) -> set[str]:
        """The Python functions that a call runs, such as "sklearn.svm._base.fit"."""
        function = self.interview.get(name)
        args = tuple(args[n] for n in function._order or range(len(args)))
        call = Exchange(name, function._handle, args)
        ran = self.interview.exchange(call, "trace", function, args)
        self.interview.recent.pop()
        return msgspec.convert(ran, set[str])
