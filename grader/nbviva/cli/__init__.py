"""The command line. Each module holds a few thin commands, which import what they need."""

import gc
import importlib.util
import sys

import typer

from nbviva.errors import InputError

app = typer.Typer(
    help="Grades machine-learning notebooks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for name in ("grade", "review", "corrections", "export", "author", "release", "check"):
    if importlib.util.find_spec(module := f"{__name__}.{name}"):  # a student has only the last
        app.add_typer(importlib.import_module(module).app)


def main() -> None:
    gc.set_threshold(50_000)  # the default spends a fifth of a short command on finding nothing
    try:
        app()
    except InputError as error:
        typer.echo(error, err=True)
        sys.exit(2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        typer.echo(f"{place}{error.strerror or error}.", err=True)
        sys.exit(2)
    finally:
        gc.freeze()  # or Python would search every module for garbage as it exits
