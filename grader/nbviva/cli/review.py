"""`nbviva review` and `nbviva similar`."""

from __future__ import annotations

import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from nbviva.cli.grades_folder import default_out, marker
from nbviva.cli.options import find_assignment

if TYPE_CHECKING:
    from nbviva.gradebook.book import Gradebook

app = typer.Typer()

Grades = Annotated[
    Path | None,
    Argument(metavar="[DIR]", help="The folder that `grade` wrote, or the assignment's own."),
]


@app.command()
def review(
    folder: Grades = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    browser: Annotated[bool, Option(help="Open the pages in the browser.")] = True,
) -> None:
    """Mark written answers, and whatever else waits for a person, in the browser."""
    import webbrowser

    from nbviva.course.handout import read_handout
    from nbviva.review.server import serving

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        _gradebook(folder) as book,
        serving(book, read_handout(book.assignment), marker(), port) as address,
        suppress(KeyboardInterrupt),
    ):
        typer.echo(f"Mark at {address}\nEach mark is saved at once. Stop with Ctrl+C.")
        if browser and sys.stdout.isatty():
            webbrowser.open(address)
        while True:
            time.sleep(60)
    typer.echo(f"The reports in {book.folder} are up to date.")


@app.command()
def similar(
    folder: Grades = None,
    top: Annotated[int, Option(min=1, help="How many pairs to show.")] = 50,
) -> None:
    """Rank pairs of submissions that share unusual work. No mark changes."""
    from nbviva.course.handout import read_handout
    from nbviva.files import write_whole
    from nbviva.reports.words import count, visible
    from nbviva.review.evidence import similar_html
    from nbviva.review.similarity import similar_pairs

    with _gradebook(folder) as book:
        handout = read_handout(book.assignment)
        work = ((student.id, book.result(student.id).cells) for student in book.students())
        pairs = similar_pairs(work, handout.template + handout.solution)
        write_whole(page := book.folder / "similar.html", similar_html(book, pairs, top))
    for rank, pair in enumerate(pairs[:top], 1):
        typer.echo(visible(f"{rank:3}. {pair.share:4.0%}  {pair.first} and {pair.second}"))
    typer.echo(f"{count(len(pairs), 'pair')} worth a look. See {page}")


def _gradebook(folder: Path | None) -> Gradebook:
    from nbviva.gradebook.book import Gradebook

    if folder is None or (folder / "assignment.toml").exists():
        folder = default_out(find_assignment(folder))
    return Gradebook(folder)
