"""Reads a submitted notebook or script into cells, however it was saved."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nbviva.course import code
from nbviva.course.assignment import Settings
from nbviva.course.cells import Cell, in_sections
from nbviva.course.handout import answer_label
from nbviva.errors import InputError
from nbviva.intake.submission import Work


class Document(Struct, frozen=True):
    cells: tuple[Cell, ...]
    python: str | None  # the version that it was saved with
    script: bool
    notes: tuple[str, ...]


class SavedCell(Struct):
    """As much of nbformat 4 as grading reads. Outputs are never looked at."""

    cell_type: str
    source: str | list[str] | None = None
    id: Any = None
    metadata: Any = None
    attachments: dict[str, dict[str, str | list[str]]] | None = None


class Saved(Struct):
    cells: list[SavedCell]
    metadata: Any = None


def read_notebook(work: Work, settings: Settings, template: Sequence[Cell]) -> Document:
    text = work.files[work.notebook].decode("utf-8-sig", "replace")
    python, script = None, False
    if not work.notebook.lower().endswith(".py"):
        saved = decode(text, work.notebook)
        cells = [as_cell(cell, number) for number, cell in enumerate(saved.cells, 1)]
        match saved.metadata:
            case {"language_info": {"version": str(version)}}:
                python = version
    else:
        cells, script = split_script(text.replace("\r\n", "\n"))
    if len(cells) > settings.limits.notebook_cells:
        raise InputError(f"{work.notebook} is over {settings.limits.name('notebook_cells')}.")

    known = {cell.id: cell for cell in template}
    repeated = [id for id, n in Counter(cell.id for cell in cells).items() if n > 1 and id in known]
    notes = [
        f"Cells {' and '.join(str(cell.number) for cell in cells if cell.id == id)} share the id "
        f"`{id}`. They were read in order, and their task was scored once."
        for id in repeated
    ]
    for index, cell in enumerate(cells):
        if (kind := intended_kind(cell, known.get(cell.id), settings)) != cell.kind:
            cells[index] = replace(cell, kind=kind)
            notes.append(f"Cell {cell.number} had the wrong cell type, and was read as {kind}.")
    placed = tuple(in_sections(cells, settings.tasks, template))
    return Document(placed, python, script, tuple(notes))


def decode(text: str, name: str) -> Saved:
    try:
        return msgspec.json.decode(text, type=Saved)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = "it is empty" if not text.strip() else error
        raise InputError(
            f"{name} is not a notebook of format 4 ({cause}). "
            "Open it in Jupyter, save it as .ipynb and hand in that file."
        ) from None


def as_cell(saved: SavedCell, number: int) -> Cell:
    source = "".join(saved.source or "").replace("\r\n", "\n")
    for name, pictures in (saved.attachments or {}).items():
        for kind, content in pictures.items():  # once each, or a few bytes could ask for gigabytes
            url = f"data:{kind};base64,{''.join(''.join(content).split())}"
            source = source.replace(f"attachment:{name}", url, 1)
    colab_id = saved.metadata.get("id") if isinstance(saved.metadata, dict) else None
    kind = "code" if saved.cell_type == "code" else "markdown"
    return Cell(kind, source, str(saved.id or colab_id or ""), number=number)


def intended_kind(cell: Cell, original: Cell | None, settings: Settings) -> str:
    """A slip of one key changes a cell's type in Jupyter. Undo it where the meaning is plain."""
    if cell.kind == "code":
        labels = tuple(answer_label(task) for task in settings.tasks)
        prose = (original and original.kind == "markdown") or cell.source.startswith(labels)
        return "markdown" if prose and not code.statements(cell.source) else "code"
    was_code = original and original.kind == "code"
    return (
        "code"
        if was_code and code.parse(cell.source) and code.names(cell.source).binds
        else cell.kind
    )


def split_script(text: str) -> tuple[list[Cell], bool]:
    """The script's cells, and whether they are mere pieces of one program."""
    marked = re.search(r"^# ?%%( |$)", text, re.M) is not None
    tree = None if marked else code.parse(text)
    if tree:
        return [cell for cell in by_statement(tree, text.split("\n")) if cell.source.strip()], True
    import jupytext

    saved = jupytext.reads(text, fmt="py:percent" if marked else "py:light").cells
    cells = [as_cell(SavedCell(c.cell_type, c.source), n) for n, c in enumerate(saved, 1)]
    return cells, not marked


def by_statement(tree: ast.Module, lines: list[str]) -> Iterator[Cell]:
    """A cell for each statement, so that it fails alone. Comments and strings are the prose."""

    def comments(start: int, stop: int | None) -> Cell:
        text = "\n".join(line for line in lines[start:stop] if not line.startswith("# In["))
        return Cell("markdown", re.sub(r"(?m)^# ?", "", text).strip(), line=start + 1)

    done = 0
    for statement in tree.body:
        start, stop = max(code.first_line(statement) - 1, done), statement.end_lineno or done
        yield comments(done, start)
        match statement:
            case ast.Expr(value=ast.Constant(value=str(prose))):
                yield Cell("markdown", prose, line=start + 1)
            case _:
                yield Cell("code", "\n".join(lines[start:stop]), line=start + 1)
        done = stop
    yield comments(done, None)
