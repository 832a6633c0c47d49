from contextlib import contextmanager

import pytest
from hypothesis import settings

from nbviva.authoring.prepare import prepare
from nbviva.examiner.pool import Desk, Job, at_desk, workers_at
from nbviva.kernel.launch import why_unconfined
from tiny import as_work, copy_of_tiny

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return copy_of_tiny(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="session")
def exam(tiny):
    return prepare(tiny, confined=not why_unconfined())


@contextmanager
def grader(exam, confined):
    with workers_at(Desk(exam, confined)) as hire:
        worker = hire()

        def grade(notebook, name="hw.ipynb", matches=(), **files):
            job = Job(as_work(notebook, name, **files), matches)
            result = worker.submit(at_desk, Desk.examine, job).result()
            assert not result.log, result.log
            return result

        yield grade


@pytest.fixture(scope="session")
def grade(exam):
    """Grades a notebook of the tiny assignment in a confined kernel."""
    if lack := why_unconfined():
        pytest.skip(lack)
    with grader(exam, confined=True) as grade:
        yield grade


@pytest.fixture(scope="session")
def grade_in_stock_kernel(exam):
    with grader(exam, confined=False) as grade:
        yield grade
