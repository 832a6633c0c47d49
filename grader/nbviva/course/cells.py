"""A notebook's cells, and the task that each belongs to."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

HEADING = re.compile(r"^ {0,3}(#{1,6}) +(.*)$", re.M)
FENCED = re.compile(r"^```.*?^```", re.M | re.S)


class Cell(Struct, frozen=True):
    kind: str  # "code" or "markdown"
    source: str
    id: str = ""
    task: str | None = None
    answer: bool = False  # the place for a written answer
    number: int = 0  # as the student counts it, from 1
    line: int = 0  # where it starts, if it is a piece of a script

    def place(self, line: int = 0) -> str:
        if self.line:
            return f"line {self.line + max(line, 1) - 1}"
        return f"cell {self.number}, line {line}" if line else f"cell {self.number}"


def mentions(text: str, task: str) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(task)}(?!\w|\.\w)", text, re.I) is not None


def headings(cell: Cell) -> list[tuple[int, str]]:
    text = FENCED.sub("", cell.source) if cell.kind == "markdown" else ""
    return [(len(marks), title.strip()) for marks, title in HEADING.findall(text)]


def in_sections(
    cells: Iterable[Cell], tasks: Iterable[str], template: Sequence[Cell] | None = None
) -> Iterator[Cell]:
    """Give each cell its task: by its id in the template, else by the heading above it."""
    known = {cell.id: cell for cell in template or ()}
    # A heading that a student adds ends no section.
    closing = {title for cell in template or () if not cell.task for _, title in headings(cell)}
    task, level = None, 0
    for cell in cells:
        for depth, title in headings(cell):
            named = [name for name in tasks if mentions(title, name)]
            if len(named) == 1:
                task, level = named[0], depth
            elif depth <= level if template is None else title in closing:
                task = None
        original = known.get(cell.id)
        if original and headings(original):
            task = original.task
        yield replace(cell, task=original.task if original else task)


def as_ipynb(cells: Iterable[Cell]) -> str:
    code: dict[str, object] = {"execution_count": None, "outputs": []}
    notebook = {
        "cells": [
            {"cell_type": cell.kind, "id": cell.id, "metadata": {}}
            | (code if cell.kind == "code" else {})
            | {"source": cell.source.splitlines(keepends=True)}
            for cell in cells
        ],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
