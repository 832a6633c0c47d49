"""`nbviva check`, the one command that students have."""

import os
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nbviva.errors import InputError
from nbviva.files import write_whole
from nbviva.results import Check

app = typer.Typer()


@app.command()
def check(
    notebook: Annotated[
        Path | None, Argument(exists=True, dir_okay=False, help="By default, the assignment's.")
    ] = None,
    task: Annotated[str | None, Option(help="Check this task, and run no cell after it.")] = None,
    junit: Annotated[Path | None, Option(metavar="XML", help="Write JUnit XML too.")] = None,
    github: Annotated[
        bool, Option("--github", help="Give GitHub Actions annotations and a job summary.")
    ] = False,
    classroom50: Annotated[
        bool, Option("--classroom50", help="Write result.json, and exit 0 whatever the score.")
    ] = False,
) -> None:
    """Run your saved notebook from the top, and put the public checks to it."""
    from nbviva.selfcheck.fresh import examine_afresh, find_notebook
    from nbviva.selfcheck.handout import find_exam, tasks_called

    exam = find_exam(notebook.parent if notebook else Path(), Path())
    tasks, notebook = tasks_called(task, exam), notebook or find_notebook(exam)
    result = examine_afresh(exam, notebook, tasks)

    from nbviva.reports import ci
    from nbviva.selfcheck import advice

    public = {q.id for q in exam.questions if q.task in tasks and not q.written}
    checks = [check for check in result.checks if check.id in public]
    warnings = [] if result.problem else [*advice.warnings(exam, result, tasks)]
    remarks = [*advice.points_left(exam, tasks), *warnings]
    with ci.no_commands() if github or classroom50 else nullcontext():
        print_outcome(checks, [*remarks, result.log])
    if junit:
        write_whole(junit, ci.junit(exam.name, checks))
    if github:
        print(*ci.annotations(os.path.relpath(notebook), checks, warnings), sep="\n")
        with Path(os.environ.get("GITHUB_STEP_SUMMARY", os.devnull)).open("ab") as summary:
            summary.write(ci.job_summary(checks, remarks).encode())
    if classroom50:
        write_classroom50(checks)
    unfinished = (
        {"grader-error"} if classroom50 else {check.status for check in checks} - {"passed"}
    )
    raise typer.Exit(any(check.status in unfinished for check in checks))


def print_outcome(checks: list[Check], remarks: list[str]) -> None:
    from nbviva.reports.terminal import print_checks
    from nbviva.reports.words import visible

    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # Windows pipes lack ✓
    print_checks(checks)
    print(*map(visible, filter(None, remarks)), sep="\n")


def write_classroom50(checks: list[Check]) -> None:
    from nbviva.reports import ci

    log = subprocess.run(["git", "log", "-1", "--format=%ct"], capture_output=True, check=False)
    try:
        committed = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(log.stdout)))
        write_whole(Path("result.json"), ci.classroom50(checks, os.environ, committed))
    except (KeyError, ValueError):
        raise InputError(
            "--classroom50 needs a git checkout and the variables that Classroom 50's runner sets, "
            "such as CLASSROOM and COMMIT_URL. Elsewhere, leave the option out."
        ) from None
