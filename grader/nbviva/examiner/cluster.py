"""Examines on a Dask cluster. Each of its threads gets the same desk as a local worker has."""

import multiprocessing
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from shutil import rmtree
from uuid import uuid4

from distributed import Client, Future, Worker, WorkerPlugin, as_completed, get_worker
from msgspec.structs import replace

from nbviva.course.assignment import read_assignment
from nbviva.course.handout import read_handout
from nbviva.errors import InputError
from nbviva.examiner.exam import Exam
from nbviva.examiner.pool import Desk, Job, at_desk, failure, workers_at
from nbviva.files import files_in, write_all
from nbviva.intake.submission import as_work
from nbviva.kernel.launch import why_unconfined
from nbviva.results import Result

PATIENCE = 30  # seconds for the scheduler to answer, and for its first worker to come


class ExamRoom(WorkerPlugin):
    """Carries the checks and the data to every worker, also to one that joins later."""

    def __init__(self, exam: Exam, confined: bool) -> None:
        self.name, self.exam, self.confined = f"nbviva-{uuid4().hex}", exam, confined
        assignment = read_assignment(Path(exam.folder))
        self.solution = Job(as_work("solution", read_handout(assignment).solution))
        self.files = files_in(assignment.folder, "assignment/", assignment.own_files())
        self.files |= files_in(Path(exam.data), "data/")

    def setup(self, worker: Worker) -> None:
        multiprocessing.current_process().daemon = False  # or it may have no children
        self.home, self.open = Path(worker.local_directory, self.name), ExitStack()
        self.open.callback(rmtree, self.home)
        (self.home / "data").mkdir(parents=True)
        write_all(self.files, self.home)
        folder, data = str(self.home / "assignment"), str(self.home / "data")
        self.exam = replace(self.exam, folder=folder, data=data, secrets=(folder,))
        self.hire = self.open.enter_context(workers_at(Desk(self.exam, self.confined)))
        self.own = threading.local()

    def teardown(self, worker: Worker) -> None:
        self.open.close()

    def examine(self, job: Job) -> Result:
        """A machine that lacks a package or confinement must cost no student a point."""
        if self.confined and (lack := why_unconfined()):
            raise RuntimeError(f"{get_worker().address} cannot confine a kernel: {lack}.")
        if (desk := vars(self.own).pop("desk", None)) is None:
            desk = self.hire()
            trial = desk.submit(at_desk, Desk.examine, self.solution).result()
            if lost := [c for c in self.exam.unpassed(trial) if c.id not in self.exam.broken]:
                desk.submit(at_desk, Desk.close)
                fault = f"{lost[0].message}\n{trial.log}"
                raise RuntimeError(f"The solution fails on {get_worker().address}: {fault}")
        result: Result = desk.submit(at_desk, Desk.examine, job).result()
        self.own.desk = desk  # one that has died is not put back
        return result


def examine_in(room: str, job: Job) -> Result:
    plugin = get_worker().plugins[room]
    assert isinstance(plugin, ExamRoom)
    return plugin.examine(job)


def examine_on_cluster(
    exam: Exam, jobs: Iterable[Job], scheduler: str, *, confined: bool
) -> Iterator[Result]:
    """Dask gives the jobs of a lost worker to another, and yields each future once."""
    room, jobs = ExamRoom(exam, confined), iter(jobs)
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(scheduler, timeout=PATIENCE))
            client.wait_for_workers(1, timeout=PATIENCE)
        except (OSError, ValueError) as error:
            raise InputError(f"{scheduler} is no Dask scheduler with a worker: {error}") from None
        client.register_plugin(room)
        stack.callback(client.unregister_worker_plugin, room.name)
        running: dict[Future[Result], Job] = {}
        finished = as_completed()

        def top_up() -> None:
            wanted = 2 * max(sum(client.nthreads().values()), 1) - len(running)
            for job in islice(jobs, max(wanted, 0)):
                running[future := client.submit(examine_in, room.name, job, pure=False)] = job
                finished.add(future)

        top_up()
        for future in finished:
            job = running.pop(future)
            try:
                result = future.result()
            except Exception:
                result = failure(exam, job)
            top_up()
            yield result
