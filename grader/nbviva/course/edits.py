"""Makes notebooks from the solution and their differences from it."""

import ast
import inspect
import textwrap
from collections.abc import Sequence

from msgspec import field
from msgspec.structs import replace

from nbviva.course import code
from nbviva.course.assignment import Assignment, TomlTable, read_toml, where
from nbviva.course.catalogue import Changes, Function, Mistake, Variant
from nbviva.course.cells import Cell
from nbviva.course.handout import read_handout
from nbviva.errors import InputError


class Sample(TomlTable, frozen=True):
    about: str = ""
    use: tuple[str, ...] = ()
    replace: dict[str, str] = field(default_factory=dict)
    blank: tuple[str, ...] = ()


def read_catalogue(assignment: Assignment) -> dict[str, Mistake | Variant]:
    defined = assignment.load("mistakes") | assignment.load("variants")
    return {name: x for name, x in defined.items() if isinstance(x, Mistake | Variant)}


def edited(cells: Sequence[Cell], changes: Changes, origin: str) -> list[Cell]:
    """`cells` with the changes made. `origin` is where an error says that they stand."""
    for old, new in changes.items():
        before = list(cells)
        if isinstance(new, str):
            cells = [replace(cell, source=cell.source.replace(old, new)) for cell in cells]
        else:
            cells = [redefined(cell, old, source_as(old, new)) for cell in cells]
        if cells == before:
            raise InputError(f"{origin}: the solution notebook has no `{old}` to change.")
    return list(cells)


def redefined(cell: Cell, name: str, definition: str) -> Cell:
    lines = cell.source.split("\n")
    for node in reversed(code.statements(cell.source) if cell.kind == "code" else []):
        if isinstance(node, code.Definition) and node.name == name:
            lines[code.first_line(node) - 1 : node.end_lineno] = [definition]
    return replace(cell, source="\n".join(lines))


def source_as(name: str, function: Function) -> str:
    """The function's source under another name, with no decorator, types or explanation."""
    if isinstance(function, type):  # `inspect` finds a class only through an imported module
        method = next(part for part in vars(function).values() if inspect.isfunction(part))
        tree = ast.parse("".join(inspect.findsource(method)[0]))
        node = next(s for s in tree.body if function.__name__ in code.bound_by(s))
    else:
        node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, code.Definition), "a change is a `def` or a `class`"
    node.name, node.decorator_list = name, []
    if ast.get_docstring(node):
        node.body = node.body[1:] or [ast.Pass()]
    for part in ast.walk(node):  # annotations may name types that the notebook never imports
        if isinstance(part, ast.arg):
            part.annotation = None
        elif isinstance(part, ast.FunctionDef):
            part.returns = None
    return ast.unparse(node)


def touched(solution: Sequence[Cell], cells: Sequence[Cell]) -> set[str | None]:
    """The sections that edits to `solution` can affect."""
    found = {cell.task for cell, old in zip(cells, solution, strict=True) if cell != old}
    for section, needed in dependencies(cells):
        if needed in found:
            found.add(section)
    return found


def only_sections(cells: Sequence[Cell], sections: set[str | None]) -> list[Cell]:
    """The cells of `sections`, of those that they build on, and those outside any section."""
    kept = {None, *sections}
    for section, needed in reversed(dependencies(cells)):
        if section in kept:
            kept.add(needed)
    return [cell for cell in cells if cell.task in kept]


def dependencies(cells: Sequence[Cell]) -> list[tuple[str | None, str | None]]:
    """(a section, the section that last bound a name which it reads), in the notebook's order."""
    pairs: list[tuple[str | None, str | None]] = []
    bound_in: dict[str, str | None] = {}
    for cell in cells:
        if cell.kind == "code":
            names = code.names(cell.source)
            pairs += [(cell.task, bound_in[name]) for name in names.reads if name in bound_in]
            bound_in |= dict.fromkeys(names.binds, cell.task)
    return pairs


def sample_class(assignment: Assignment) -> dict[str, list[Cell]]:
    """The assignment's synthetic submissions, by name."""
    if assignment.settings.samples is None:
        return {}
    path = assignment.folder / assignment.settings.samples
    handout, catalogue = read_handout(assignment), read_catalogue(assignment)
    notebooks = {}
    for name, sample in read_toml(path, dict[str, Sample]).items():
        origin = where(path, f"[{name}]")
        unknown = {*sample.use} - {*catalogue} | {*sample.blank} - {*assignment.settings.tasks}
        if unknown:
            raise InputError(f"{origin}: no catalogue entry or task is called {min(unknown)}.")
        cells: Sequence[Cell] = handout.solution
        for changes in [*(catalogue[entry].changes for entry in sample.use), sample.replace]:
            cells = edited(cells, changes, origin)
        pairs = zip(cells, handout.template, strict=True)
        notebooks[name] = [blank if cell.task in sample.blank else cell for cell, blank in pairs]
    return notebooks
