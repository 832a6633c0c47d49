"""`nbviva check`, the one command that students have."""

import os
import sys
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nbviva.files import write_whole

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
    from nbviva.examiner.pool import Desk, Job
    from nbviva.examiner.portable import answerable
    from nbviva.selfcheck.handout import find_exam, find_notebook, tasks_called

    exam = find_exam(notebook.parent if notebook else Path(), Path())
    tasks, notebook = tasks_called(task, exam), notebook or find_notebook(exam)
    with closing(Desk(answerable(exam), confined=False)) as desk:
        desk.launch()  # the kernel's imports take longest, so ours run beside them
        from nbviva.reports import ci, terminal, words
        from nbviva.selfcheck import advice, saved

        result = desk.examine(Job(saved.read_work(exam, notebook, tasks), tasks=tasks))

    public = {q.id for q in exam.questions if q.task in tasks and not q.written}
    checks = [check for check in result.checks if check.id in public]
    warnings = [result.problem] if result.problem else [*advice.warnings(exam, result, tasks)]
    remarks = [*advice.points_left(exam, tasks), *(f"Warning: {text}" for text in warnings)]
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # Windows pipes lack ✓
    with ci.no_commands() if github or classroom50 else nullcontext():
        terminal.print_checks(checks)
        print(words.visible("\n".join([*remarks, result.log]).strip()))
    if junit:
        write_whole(junit, ci.junit(exam.name, checks))
    if github:
        print(*ci.annotations(os.path.relpath(notebook), checks, warnings), sep="\n")
        with Path(os.environ.get("GITHUB_STEP_SUMMARY", os.devnull)).open("ab") as summary:
            summary.write(ci.job_summary(checks, remarks).encode())
    if classroom50:
        write_whole(Path("result.json"), ci.classroom50(checks))
        raise typer.Exit(any(check.status == "grader-error" for check in checks))
    raise typer.Exit(bool(result.problem) or any(check.status != "passed" for check in checks))
