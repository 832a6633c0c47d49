"""Where one worker's time goes, on a synthetic class: `steps.py ASSIGNMENT`."""

import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import typer
from classes import synthetic_class

from nbviva.kernel.launch import ONE_THREAD

os.environ |= ONE_THREAD  # before numpy is imported
seconds = Counter[str]()


def clock(owner: type, method: str, step: Callable[..., str]) -> None:
    original = getattr(owner, method)

    def timed(*args: Any, **options: Any) -> Any:
        start = time.perf_counter()
        try:
            return original(*args, **options)
        finally:
            seconds[step(*args)] += time.perf_counter() - start

    setattr(owner, method, timed)


def main(folder: Path, size: int = 40, seed: int = 0) -> None:
    from nbviva.course.assignment import read_assignment
    from nbviva.examiner.pool import Desk, Job
    from nbviva.examiner.prepare import prepare
    from nbviva.examiner.viva import Viva
    from nbviva.intake.submission import as_work
    from nbviva.kernel.client import Kernel

    assignment = read_assignment(folder)
    jobs = [Job(as_work(*x)) for x in synthetic_class(assignment, size + 1, seed).items()]
    with closing(Desk(prepare(assignment, confined=True), confined=True)) as desk:
        start = time.perf_counter()
        desk.examine(jobs.pop(0))
        print(f"the first notebook, with the worker's start: {time.perf_counter() - start:.1f} s")
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        clock(Desk, "examine", lambda *_: "all")
        clock(Kernel, "execute", lambda *_: "cells")
        clock(Viva, "put", lambda _, suite, question: f"checks of {question.task}")
        for method in ("__init__", "close"):
            clock(Kernel, method, lambda *_: "starting and ending the kernel")
        for job in jobs:
            desk.examine(job)
    for step, total in seconds.most_common():
        print(f"{step}: {1000 * total / size:.0f} ms")


if __name__ == "__main__":
    typer.run(main)
