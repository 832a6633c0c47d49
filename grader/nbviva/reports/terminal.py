"""Marks in the terminal. A student's own check imports this, so it imports nothing heavy."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from nbviva.reports.words import SIGNS, score, split_code, summary
from nbviva.results import Check, Status

COLOURS: dict[Status, str] = {
    "passed": "green",
    "failed": "red",
    "blocked": "yellow",
    "needs-review": "blue",
    "grader-error": "magenta",
}


def print_checks(checks: Sequence[Check], console: Console | None = None) -> None:
    """One student's verdicts, each with its reason, and their sum."""
    console = console or Console()
    width = min(console.width, 100)
    task_width = max((Text(check.task).cell_len for check in checks), default=0)
    for check in checks:
        line = Table.grid(padding=(0, 1), expand=True)
        line.add_column(style=f"bold {COLOURS[check.status]}", width=1)
        line.add_column(style="bold", width=task_width + 1)
        line.add_column(ratio=1, overflow="fold")
        line.add_column(justify="right", no_wrap=True)
        line.add_row(SIGNS[check.status], _text(check.task), _text(check.title), score(check))
        console.print(line, width=width)
        if check.message:
            console.print(Padding(_text(check.message), (0, 0, 0, 4), expand=False), width=width)
    console.print(Text(f"\n{summary(checks)}", "bold"))


def _text(message: str) -> Text:
    """Never a `str`, in which Rich would look for markup."""
    return Text.assemble(*((text, "cyan" if code else "") for text, code in split_code(message)))
