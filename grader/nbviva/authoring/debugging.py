"""The pytest plugin behind `pytest reference/hw1/checks --submission NOTEBOOK`."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from nbviva.checks import Notebook
from nbviva.course.assignment import read_assignment
from nbviva.course.handout import read_handout
from nbviva.errors import InputError
from nbviva.examiner.confinement import choose_confinement
from nbviva.examiner.examiner import running
from nbviva.examiner.pool import Desk
from nbviva.examiner.prepare import prepare
from nbviva.examiner.suite import Fixtures, question_of
from nbviva.examiner.viva import Viva
from nbviva.intake.notebook import read_notebook
from nbviva.intake.submission import Work, as_work


class Debugging(Fixtures):
    def __init__(self, folder: Path, submission: Path | None) -> None:
        try:
            assignment = read_assignment(folder)
            self.work = as_work("solution", read_handout(assignment).solution)
            if submission:
                helpers = [submission, *submission.parent.glob("*.py")]
                self.work = Work("", submission.name, {x.name: x.read_bytes() for x in helpers})
            self.confined = choose_confinement(assignment, [self.work] if submission else [], False)
            super().__init__(prepare(assignment, confined=self.confined))
        except (InputError, OSError) as error:
            raise pytest.UsageError(str(error)) from None

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        order = [question.id for question in self.exam.questions]
        folder = Path(self.exam.folder)
        ids = {x: question_of(x, folder).id for x in items if x.get_closest_marker("task")}
        items.sort(key=lambda item: order.index(ids[item]) if item in ids else -1)
        for item, id in ids.items():
            self.replay(item, id)

    @pytest.fixture(scope="session")
    def viva(self) -> Iterator[Viva]:
        notebook = read_notebook(self.work, self.exam.settings, self.exam.template)
        with (
            closing(Desk(self.exam, self.confined)) as desk,
            running(self.exam, desk.launch(), self.work, notebook) as run,
        ):
            yield Viva(self.exam, run)

    @pytest.fixture
    def notebook(self, request: pytest.FixtureRequest, viva: Viva) -> Iterator[Notebook]:
        task = request.node.get_closest_marker("task").kwargs["task"]
        viva.run.advance(viva.end_of(task))
        with viva.interview() as interview:
            self.notebook_in_hand = viva.notebook(task, interview)
            yield self.notebook_in_hand
