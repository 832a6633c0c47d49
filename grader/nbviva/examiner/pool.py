"""Examines many submissions at once, each worker with a pytest of its own."""

import gc
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import psutil

from nbviva.course.assignment import MB
from nbviva.examiner.exam import Exam
from nbviva.intake.submission import Work
from nbviva.kernel.launch import ONE_THREAD, Forks, ForkServer, Launcher, Stock
from nbviva.results import Match, Result

if TYPE_CHECKING:
    from nbviva.examiner.suite import Suite

T = TypeVar("T")
FAULT = "The grader failed on this submission. That is not your fault, and costs you nothing."


@dataclass(frozen=True)
class Job:
    work: Work
    matches: Sequence[Match] = ()
    tasks: Sequence[str] | None = None  # all of them


@dataclass
class Desk:
    """Where one worker examines. It sets itself up on first use, and again after a fault."""

    exam: Exam
    confined: bool
    secrets: Sequence[Path] = ()
    server: ForkServer | None = None
    launcher: Launcher | None = None

    def warm_up(self) -> ForkServer | None:
        if self.confined and self.server is None:
            secrets = [*map(Path, self.exam.secrets), *self.secrets]
            self.server = ForkServer(self.exam.preload, secrets)
        return self.server

    def launch(self) -> Launcher:
        if self.launcher is None:
            self.launcher = (
                Forks(server) if (server := self.warm_up()) else Stock(self.exam.preload)
            )
        return self.launcher

    @cached_property
    def suite(self) -> "Suite":
        from nbviva.examiner.suite import Suite

        return Suite(self.exam)

    def examine(self, job: Job) -> Result:
        try:
            launcher = self.launch()  # first, so that it warms up while pytest is imported here
            from nbviva.examiner.examiner import examine

            return examine(self.suite, launcher, job.work, job.matches, job.tasks)
        except Exception:
            self.close()
            return failure(self.exam, job)

    def close(self) -> None:
        if self.launcher:
            self.launcher.close()
        if self.server:
            self.server.close()
        self.launcher = self.server = None


def failure(exam: Exam, job: Job) -> Result:
    return exam.unexamined(job.work.student, "grader-error", FAULT, traceback.format_exc())


def cores() -> list[int]:
    """Those that this process may use, where the system says."""
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


def default_workers(exam: Exam) -> int:
    """One for each core, as far as the memory goes. Few notebooks come near their limit."""
    fit = psutil.virtual_memory().available // (exam.settings.limits.memory_mb * MB // 2)
    return max(min(len(cores()) or os.cpu_count() or 1, fit), 1)


def examine_all(
    exam: Exam,
    jobs: Iterable[Job],
    *,
    workers: int | None = None,
    confined: bool,
    secrets: Sequence[Path] = (),
    scheduler: str | None = None,
) -> Iterator[Result]:
    """One result for each job, as they finish. Jobs are taken only as they are needed."""
    if scheduler:
        from nbviva.examiner.cluster import examine_on_cluster

        yield from examine_on_cluster(exam, jobs, scheduler, confined=confined)
        return
    desk, jobs = Desk(exam, confined, secrets), iter(jobs)
    running: dict[Future[Result], tuple[ProcessPoolExecutor, Job]] = {}
    # A pool for each worker, since a pool that loses one process fails all of its jobs.
    with workers_at(desk) as hire:
        first = list(islice(jobs, workers or default_workers(exam)))
        for number, job in enumerate(first):
            worker = hire()
            running[worker.submit(at_desk, Desk.examine, job)] = worker, job
            if len(first) == len(cores()):  # then it and its kernels take turns, on one warm cache
                worker.submit(os.sched_setaffinity, 0, [cores()[number]])
        while running:
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            worker, job = running.pop(future)
            try:
                result = future.result()
            except Exception:
                result, worker = failure(exam, job), hire()
            for job in islice(jobs, 1):
                running[worker.submit(at_desk, Desk.examine, job)] = worker, job
            yield result


@contextmanager
def workers_at(desk: Desk) -> Iterator[Callable[[], ProcessPoolExecutor]]:
    """Gives a way to start workers. They end with the block, or with this process."""
    context, hired = multiprocessing.get_context("spawn"), []
    lifeline, held = context.Pipe(duplex=False)

    def hire() -> ProcessPoolExecutor:
        hired.append(ProcessPoolExecutor(1, context, sit_down, (desk, lifeline)))
        return hired[-1]

    with closing(desk), lifeline:
        desk.warm_up()
        try:
            yield hire
        finally:
            held.close()
            for worker in hired:
                worker.shutdown()


seat: list[Desk] = []  # in a worker process, its desk
freeze_once = cache(gc.freeze)  # so that later collections pass over the libraries


def sit_down(desk: Desk, lifeline: Connection) -> None:
    def leave() -> None:
        try:
            with suppress(EOFError, OSError):
                lifeline.recv()
            desk.close()
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the grader's to act on
    os.environ.update(ONE_THREAD)
    gc.set_threshold(50_000)
    threading.Thread(target=leave).start()
    seat.append(desk)


def at_desk(function: Callable[..., T], *args: Any) -> T:
    try:
        return function(seat[0], *args)
    finally:
        gc.collect()  # few objects, but they may hold large arrays
        freeze_once()
