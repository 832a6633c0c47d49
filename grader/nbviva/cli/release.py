"""The commands that send an assignment out: to students, and to Gradescope."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from nbviva.cli.options import AssignmentArgument, find_assignment

app = typer.Typer()


@app.command()
def release(
    out: Annotated[Path, Option(metavar="DIR", help="Where it goes. DIR.zip holds the same.")],
    assignment: AssignmentArgument = None,
) -> None:
    """Write what students get: the notebook, its data and the means to check it."""
    from nbviva.authoring.release.folder import write_release

    archive = write_release(find_assignment(assignment), out)
    typer.echo(f"Wrote {out} and {archive}. No solution or hidden check was found in them.")


@app.command()
def gradescope(
    out: Annotated[Path, Option(metavar="ZIP", help="The autograder to upload. Keep it secret.")],
    assignment: AssignmentArgument = None,
    memory_mb: Annotated[int, Option(min=384, help="The container's memory, as set there.")] = 768,
    minutes: Annotated[int, Option(min=1, help="The autograder's timeout, as set there.")] = 10,
) -> None:
    """Write an autograder for Gradescope."""
    from nbviva.authoring.release.gradescope import write_autograder

    write_autograder(find_assignment(assignment), out, memory_mb, minutes)
    typer.echo(f"Wrote {out}. It holds the hidden checks and the solutions: keep it from students.")
