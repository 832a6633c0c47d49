"""Says why a name is not there, and whether the work for it may be there all the same."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from nbviva.course import code
from nbviva.course.cells import Cell
from nbviva.kernel.run import Accident

UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")


@dataclass
class Causes:
    cells: Sequence[Cell]  # the code cells
    accidents: Sequence[Accident]
    known_names: Mapping[str, Sequence[str | None]]

    def accident_before(self, name: str) -> Accident | None:
        """What kept a statement that binds `name` from running."""
        for cell, group in groupby(self.accidents, lambda accident: accident.cell):
            accidents, statements = list(group), code.statements(cell.source)
            if not statements and name in code.names(cell.source).binds:
                return accidents[0]
            for statement in (s for s in statements if name in code.bound_by(s)):
                # The cell may have gone on after the earlier ones.
                if before := [a for a in accidents if a.line <= (statement.end_lineno or 0)]:
                    return max(before, key=lambda accident: accident.line)
        return None

    def root(self, cause: str) -> str:
        """If `cause` is an undefined name, the first accident behind it, as a sentence."""
        found: list[Accident] = []
        while undefined := UNDEFINED.search(found[-1].cause if found else cause):
            accident = self.accident_before(undefined[1]) or self.unseen_binding()
            if not accident or accident in found:
                break
            found.append(accident)
        return f" The first cause: {found[-1]}." if found else ""

    def unseen_binding(self) -> Accident | None:
        """A failed statement that could have bound any name."""
        wide = re.compile(r"%run\b|import \*|exec\(")
        return next((a for a in self.accidents if wide.search(a.statement)), None)

    def in_section(self, task: str) -> Accident | None:
        return next((accident for accident in self.accidents if accident.cell.task == task), None)

    def of_task(self, task: str) -> Sequence[Cell]:
        """The task's section with the cells outside any; all cells if it has no section."""
        if any(cell.task == task for cell in self.cells):
            return [cell for cell in self.cells if cell.task in (task, None)]
        return self.cells

    @cached_property
    def definitions(self) -> list[code.Definition]:
        statements = (s for cell in self.cells for s in code.statements(cell.source))
        return [statement for statement in statements if isinstance(statement, code.Definition)]

    def parameters_of(self, function: str) -> list[str]:
        for definition in reversed(self.definitions):
            if definition.name == function and isinstance(definition, ast.FunctionDef):
                return [parameter.arg for parameter in definition.args.args]
        return []

    @cached_property
    def helpers(self) -> frozenset[str]:
        """The names that the functions which the handout asks for make use of."""
        asked = (s for s in self.definitions if s.name in self.known_names)
        return frozenset().union(*map(code.read_by, asked))

    def home(self, name: str, task: str) -> str:
        """The task in which the solution sets `name`: `task`, if it is one of them."""
        homes = [home for home in self.known_names.get(name, ()) if home]
        return task if task in homes or not homes else homes[0]

    def strays(self, name: str, task: str, *, functions_only: bool) -> list[str]:
        """Names of the student's own that may hold the work which `name` should."""
        found: set[str] = set()
        for cell in self.of_task(task):
            found |= code.names(cell.source).defines
            for statement in [] if functions_only else code.statements(cell.source):
                if not isinstance(statement, ast.Import | ast.ImportFrom):
                    found |= {*code.bound_by(statement)}
            if not functions_only and code.parse(cell.source) is None:
                found |= code.names(cell.source).binds
        if functions_only:  # the stub is there, and a helper of another shape is not its rival
            count = len(self.parameters_of(name))
            found -= {other for other in self.helpers if len(self.parameters_of(other)) != count}
        return sorted(found - self.known_names.keys())
