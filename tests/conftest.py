import pytest
from hypothesis import settings

from nbviva.examiner.prepare import prepare
from nbviva.kernel.launch import why_unconfined
from tiny import copy_of_tiny, grader

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return copy_of_tiny(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="session")
def exam(tiny):
    return prepare(tiny, confined=not why_unconfined())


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
