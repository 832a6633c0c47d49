"""One handout gives two notebooks: the solution and the template."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from nbviva.course import code
from nbviva.course.assignment import Assignment, where
from nbviva.course.cells import Cell, in_sections
from nbviva.errors import InputError

MARKER = re.compile(r"^([ \t]*)(?:#+|<!--)? *(BEGIN|END) +SOLUTION\b(.*?)(?:-->)?\s*$", re.I)
PLACEHOLDER = "*Write your answer here.*"


@dataclass(frozen=True)
class Handout:
    solution: tuple[Cell, ...]
    template: tuple[Cell, ...]  # cell for cell beside the solution
    model_answers: dict[str, str]


def answer_label(task: str | None) -> str:
    return f"**Answer to {task}.**"


def handout_path(assignment: Assignment) -> Path:
    for name in ("handout.py", "handout.ipynb"):
        if (path := assignment.folder / name).is_file():
            return path
    raise InputError(f"{assignment.folder} has no handout.py or handout.ipynb. Write one.")


def read_handout(assignment: Assignment) -> Handout:
    import jupytext

    path, tasks = handout_path(assignment), assignment.settings.tasks
    try:
        saved = jupytext.reads(path.read_text("utf-8-sig"), fmt=path.suffix).cells
    except ValueError as error:
        raise InputError(f"{path} is not a notebook: {error}") from None
    tags = [cell.metadata.get("tags", []) for cell in saved]
    cells = (Cell("code" if c.cell_type == "code" else "markdown", c.source) for c in saved)

    solution, template, answers = [], [], {}
    seen = Counter[str | None]()
    for cell, tagged in zip(in_sections(cells, tasks), tags, strict=True):
        seen[cell.task] += 1
        # Numbered within the task, so that editing one task leaves the others' ids alone.
        name = re.sub(r"[^A-Za-z0-9]", "_", cell.task or "handout")
        cell = replace(cell, id=f"{name}-{seen[cell.task]}", answer="answer" in tagged)
        solved, blank = cut_solutions(cell, path)
        if cell.answer:
            if cell.kind == "code" or not cell.task or not tasks[cell.task].written:
                raise InputError(
                    f"{where(path, cell.source.partition(chr(10))[0])}: an answer cell is Markdown "
                    "and lies in the section of a task with `written` in assignment.toml."
                )
            answers[cell.task] = solved
            solved, blank = (f"{answer_label(cell.task)}\n\n{x}" for x in (solved, PLACEHOLDER))
        elif cell.kind == "code":
            solved = pull_in(solved, path, whole)
            blank = pull_in(blank, path, whole if "given" in tagged else stub)
        solution.append(replace(cell, source=solved))
        template.append(replace(cell, source=blank))

    for name, task in tasks.items():
        if not seen[name] or (task.written and name not in answers):
            lack = "cell tagged `answer`" if seen[name] else "heading that holds its id"
            toml = where(assignment.folder / "assignment.toml", name)
            raise InputError(f"{toml}: task {name} has no {lack} in {path.name}. Add one.")
    return Handout(tuple(solution), tuple(template), answers)


def cut_solutions(cell: Cell, path: Path) -> tuple[str, str]:
    """The cell's source with, and without, the lines between solution markers."""
    solved, blank, inside = [], [], False
    lines = cell.source.split("\n")
    for number, line in enumerate(lines):
        marker = MARKER.match(line)
        if not marker:
            solved.append(line)
            blank += [] if inside else [line]
        elif inside == (marker[2].upper() == "BEGIN"):
            break
        elif inside := not inside:
            opened, indent = number, marker[1]
            blank.append(f"{indent}# YOUR CODE HERE{marker[3]}" if cell.kind == "code" else "…")
            blank += [f"{indent}raise NotImplementedError"] if indent else []
    else:
        if not inside:
            return "\n".join(solved), "\n".join(blank)
    raise InputError(
        f"{where(path, chr(10).join(lines[opened if inside else number :][:3]))}: "
        "this marker has no partner. Each BEGIN SOLUTION needs an END SOLUTION in its cell."
    )


def pull_in(source: str, handout: Path, render: Callable[[ast.stmt, list[str]], str]) -> str:
    """Put definitions in the place of their imports from the modules beside the handout."""
    lines = source.split("\n")
    for node in reversed(code.statements(source)):
        if not isinstance(node, ast.ImportFrom):
            continue
        module = handout.with_name(f"{node.module}.py")
        if not module.is_file():
            continue
        text = module.read_text("utf-8-sig")
        found = {name: s for s in ast.parse(text).body for name in code.bound_by(s)}
        pieces = []
        for alias in node.names:
            if alias.name not in found or alias.asname:
                raise InputError(
                    f"{where(handout, f'from {node.module} import')}: {module.name} has no "
                    f"`{alias.asname or alias.name}`. Import its definitions by their own names."
                )
            pieces.append(render(found[alias.name], text.split("\n")))
        lines[node.lineno - 1 : node.end_lineno] = ["".join(spaced(pieces))]
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines)).strip("\n")


def spaced(pieces: list[str]) -> Iterator[str]:
    for piece in pieces:
        yield f"\n\n{piece}\n\n" if piece.startswith(("def ", "class ", "@")) else f"{piece}\n"


def whole(node: ast.stmt, lines: list[str]) -> str:
    return "\n".join(lines[code.first_line(node) - 1 : node.end_lineno])


def stub(node: ast.stmt, lines: list[str]) -> str:
    """A function's signature and docstring, or those of a class and its methods."""
    if not isinstance(node, code.Definition):
        return f"# YOUR CODE HERE: set {', '.join(code.bound_by(node))}"
    first = node.body[0]
    if ast.get_docstring(node):
        head = lines[code.first_line(node) - 1 : first.end_lineno]
    else:
        head = lines[code.first_line(node) - 1 : code.first_line(first) - 1]
        head = [line for line in head if not line.lstrip().startswith("#")]
    indent = " " * first.col_offset
    methods = [stub(part, lines) for part in node.body if isinstance(part, ast.FunctionDef)]
    if isinstance(node, ast.ClassDef):
        return "\n\n".join(["\n".join(head), *(methods or [f"{indent}# YOUR CODE HERE"])])
    return "\n".join([*head, f"{indent}# YOUR CODE HERE", f"{indent}raise NotImplementedError"])
