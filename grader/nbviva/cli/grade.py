"""`nbviva grade`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nbviva.cli.grades_folder import default_out, locked, marker, say
from nbviva.cli.options import AssignmentArgument, find_assignment
from nbviva.errors import InputError

app = typer.Typer()


@app.command()
def grade(
    assignment: AssignmentArgument = None,
    submissions: Annotated[Path | None, Argument(help="A notebook, a zip or a folder.")] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where grades go, by default grades/<assignment>.")
    ] = None,
    jobs: Annotated[int | None, Option(min=1, help="Notebooks to run at once.")] = None,
    roster: Annotated[
        Path | None, Option(metavar="CSV", help="The class list, or an LMS export. Remembered.")
    ] = None,
    due: Annotated[
        str | None, Option(metavar="TIME", help='"2026-10-05 23:59 Europe/Paris". Remembered.')
    ] = None,
    no_cache: Annotated[bool, Option("--no-cache", help="Run unchanged notebooks too.")] = False,
    full: Annotated[bool, Option("--full", help="Run experiments at their full size.")] = False,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Run students' code with your own rights.")
    ] = False,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """Grade a class. Run it again after any change: only what changed is run."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from nbviva.examiner.confinement import choose_confinement
    from nbviva.examiner.pool import examine_all
    from nbviva.examiner.prepare import prepare
    from nbviva.gradebook.batch import Batch
    from nbviva.gradebook.book import Gradebook
    from nbviva.gradebook.decisions import Due
    from nbviva.gradebook.enrolment import current_roster, enrol, timing_notices
    from nbviva.intake.layout import open_bundles
    from nbviva.intake.register import register, works
    from nbviva.intake.times import read_due
    from nbviva.reports.folder import write_reports
    from nbviva.reports.terminal import print_class

    homework = find_assignment(assignment)
    source = (submissions or homework.course / "submissions").resolve()
    out = out or default_out(homework)
    if out.resolve() == source:
        raise InputError(f"{out} holds the submissions. Choose another --out.")
    if roster is None and (source / "roster.csv").is_file():
        roster = source / "roster.csv"
    if due is not None:
        read_due(due)  # to refuse it before any work is done
    secrets = [path.resolve() for path in (source, out, roster) if path]

    with (
        open_bundles(source, homework, skip=secrets) as bundles,
        locked(out),
        Gradebook(out, homework) as book,
    ):
        students = current_roster(book, roster)
        found, strays = register(bundles, students, homework, str(source))
        if not found:
            raise InputError(f"{source} holds no submissions.")
        run_here = () if scheduler else works(found, homework)
        confined = choose_confinement(homework, run_here, unconfined)
        exam = prepare(homework, full=full, confined=confined)
        confined = not unconfined if scheduler else confined
        say(*exam.warnings, err=True)
        if due is not None:
            book.decide(None, Due(due), by=marker())

        book.note(unfinished="yes")
        absent, notices = enrol(book, found, students, str(source))
        examine = partial(
            examine_all, exam, workers=jobs, confined=confined, secrets=secrets, scheduler=scheduler
        )
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        console = Console(stderr=True)
        with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
            bar = progress.add_task("Grading", total=len(found))
            batch = Batch(book, homework, exam, not no_cache, partial(progress.advance, bar))
            batch.run(found, absent, examine)
        book.note(unfinished="")

        write_reports(book, out)
        print_class(book)
        say(*strays, *notices, *batch.notices, *timing_notices(book))
        typer.echo(f"Ran {batch.examined}, reused {batch.reused}. See {out / 'index.html'}")
