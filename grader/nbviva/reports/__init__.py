"""Shows marks: terminal, HTML, CSV, LMS and CI."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbviva.gradebook import Gradebook


def write_reports(book: Gradebook, out: Path) -> None:
    """Bring grades.csv, results/, feedback/ and index.html in `out` up to date."""
    from nbviva.reports.folder import update  # a student's own check must not load this

    update(book, out)
