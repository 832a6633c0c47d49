"""Commands that carry grades to an LMS, and submissions from Canvas."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from nbviva.cli.grades_folder import GradesArgument, locked, say
from nbviva.errors import InputError
from nbviva.files import write_whole

if TYPE_CHECKING:
    from nbviva.reports.lms.posting import Posting

app = typer.Typer()
app.add_typer(export := typer.Typer(help="Write files to upload to an LMS."), name="export")
app.add_typer(canvas := typer.Typer(help="Talk to Canvas, with CANVAS_TOKEN."), name="canvas")

Address = Annotated[str, Argument(metavar="URL", help="The assignment's page in Canvas.")]
Zeros = Annotated[bool, Option("--zeros", help="Send 0 for missing and unreadable work.")]
Scale = Annotated[bool, Option("--scale", help="Convert to the LMS's maximum.")]


@export.command("canvas")
def export_canvas(
    folder: GradesArgument,
    gradebook: Annotated[Path, Argument(help="Canvas's export of the gradebook.")],
    column: Annotated[str | None, Option(help="The assignment's name or number there.")] = None,
    zeros: Zeros = False,
    scale: Scale = False,
    no_penalty: Annotated[
        bool, Option("--no-penalty", help="Leave lateness to Canvas's own late policy.")
    ] = False,
) -> None:
    """Write DIR/upload/canvas.csv, for Canvas's Grades, Import."""
    from nbviva.reports.lms.uploads import canvas_gradebook

    with _posting(folder, zeros, scale) as posting:
        text = canvas_gradebook(posting, gradebook, column, penalty=not no_penalty)
        _write(folder / "upload" / "canvas.csv", text)


@export.command("moodle")
def export_moodle(
    folder: GradesArgument,
    worksheet: Annotated[Path, Argument(help="The grading worksheet, as downloaded.")],
    column: Annotated[str, Option(help="The grade's column, in Moodle's language.")] = "Grade",
    zeros: Zeros = False,
    scale: Scale = False,
) -> None:
    """Write DIR/upload/moodle.csv and DIR/upload/moodle-feedback.zip."""
    from nbviva.reports.folder import write_reports
    from nbviva.reports.lms.uploads import moodle_worksheet

    with _posting(folder, zeros, scale) as posting:
        write_reports(posting.book, folder)
        text, pages = moodle_worksheet(posting, worksheet, column)
        _write(folder / "upload" / "moodle.csv", text)
        _write(folder / "upload" / "moodle-feedback.zip", pages)


@canvas.command()
def pull(url: Address, folder: Annotated[Path, Argument(help="Where submissions go.")]) -> None:
    """Fetch the submissions, and a roster.csv with their true times."""
    from nbviva.reports.lms import canvas_sync
    from nbviva.reports.lms.canvas_api import Canvas

    with closing(Canvas(url, os.environ.get("CANVAS_TOKEN", ""))) as api:
        for notice in canvas_sync.pull(api, folder):
            say(notice)


@canvas.command()
def push(
    url: Address,
    folder: GradesArgument,
    write: Annotated[bool, Option("--write", help="Make the changes.")] = False,
    zeros: Zeros = False,
    scale: Scale = False,
) -> None:
    """Show which grades and comments would change in Canvas. With --write, post them."""
    from nbviva.reports.lms import canvas_sync
    from nbviva.reports.lms.canvas_api import Canvas

    with (
        closing(Canvas(url, os.environ.get("CANVAS_TOKEN", ""))) as api,
        _posting(folder, zeros, scale) as posting,
    ):
        changes, dropped = canvas_sync.plan(api, posting), []
        for change in changes:
            say(f"{change.student}: {change.words}")
            if write and not canvas_sync.push(api, change):
                dropped.append(change.student)
    if dropped:
        raise InputError(f"Canvas did not store the grades of {', '.join(dropped)}. Look there.")
    if not changes:
        typer.echo("Nothing to change in Canvas.")
    else:
        typer.echo(f"Changed {len(changes)}." if write else "Nothing was sent. Add --write.")


@contextmanager
def _posting(folder: Path, zeros: bool, scale: bool) -> Iterator[Posting]:
    from nbviva.gradebook.book import Gradebook
    from nbviva.reports.lms.posting import Posting

    with Gradebook(folder) as book, locked(folder):
        yield (posting := Posting(book, zeros, scale))
        say(*posting.summary())


def _write(path: Path, content: str | bytes) -> None:
    write_whole(path, content)
    typer.echo(f"Wrote {path}")
