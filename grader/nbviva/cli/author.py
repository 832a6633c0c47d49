"""The commands of an assignment's author."""

from pathlib import Path
from typing import Annotated

import typer

from nbviva.cli.options import AssignmentArgument, find_assignment

app = typer.Typer()


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Start a course with a small assignment and a few sample submissions."""
    from nbviva.authoring.starter import write_starter

    write_starter(folder)
    typer.echo(f"Wrote a starter course. Run `nbviva grade` in {folder} to grade its samples.")


@app.command()
def build(
    assignment: AssignmentArgument = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Keep the goldens, and skip the catalogue.")
    ] = False,
    only: Annotated[
        str, typer.Option(help="Keep the goldens; prove the entries whose name or task has this.")
    ] = "",
) -> None:
    """Write the goldens, the template and the solution, and prove that the checks are right."""
    from nbviva.authoring.build import build

    typer.echo(build(find_assignment(assignment), quick=quick, only=only))


@app.command()
def mutate(
    assignment: AssignmentArgument = None,
    only: Annotated[str, typer.Option(help="Mutate only this task or function.")] = "",
) -> None:
    """Make small changes to the solutions, and list those that lose no points."""
    from nbviva.authoring.mutation import mutate

    typer.echo(mutate(find_assignment(assignment), only))


@app.command()
def samples(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the notebooks go.")],
    assignment: AssignmentArgument = None,
) -> None:
    """Write the assignment's synthetic sample submissions."""
    from nbviva.authoring.build import write_samples

    count = write_samples(find_assignment(assignment), out)
    typer.echo(f"Wrote {count} synthetic submissions to {out}.")
