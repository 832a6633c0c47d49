"""An assignment's checks, collected by pytest once and put to one notebook after another."""

import functools
import json
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from _pytest.runner import runtestprotocol
from hypothesis.errors import UnsatisfiedAssumption

from nbviva.checks import Notebook, Student
from nbviva.course.catalogue import docstring
from nbviva.errors import InputError
from nbviva.examiner.exam import Exam, Question
from nbviva.kernel import wire

OPTIONS = "--assert=plain --capture=no --import-mode=importlib --disable-plugin-autoload"
UNUSED = """
    cacheprovider debugging faulthandler logging terminal threadexception unraisableexception
    warnings
"""


class Fixtures:
    """The pytest plugin that gives checks their fixtures and their stored examples."""

    notebook_in_hand: Notebook

    def __init__(self, exam: Exam) -> None:
        self.exam = exam

    @pytest.fixture
    def notebook(self) -> Notebook:
        return self.notebook_in_hand

    @pytest.fixture
    def student(self, notebook: Notebook) -> Student:
        return Student(notebook.interview)

    @pytest.fixture(scope="session")
    def data(self) -> Path:
        return Path(self.exam.data)

    @pytest.fixture(scope="session")
    def parameters(self) -> dict[str, Any]:
        return self.exam.settings.parameters

    @pytest.fixture(scope="session")
    def golden(self) -> Any:
        return json.loads(Path(self.exam.folder, "golden.json").read_bytes())

    def replay(self, item: pytest.Function, id: str) -> None:
        """Have a property run on its stored examples."""
        if not hasattr(item.function, "hypothesis"):
            return
        test: Callable[..., None] = item.function.hypothesis.inner_test

        def on_examples(**fixtures: Any) -> None:
            tried = 0
            for example in self.exam.examples[id]:
                self.notebook_in_hand.interview.forget()
                try:
                    test(**fixtures, **wire.decode(example))
                except UnsatisfiedAssumption:
                    continue
                tried += 1
            assert tried, "None of the examples could be tried on this answer."

        item.obj = functools.update_wrapper(on_examples, test, updated=())


def question_of(item: pytest.Function, folder: Path) -> Question:
    code = getattr(getattr(item.function, "hypothesis", None), "inner_test", item.function)
    where = f"{item.path}, line {code.__code__.co_firstlineno}"
    mark = item.get_closest_marker("task")
    if mark is None or not docstring(item.function):
        raise InputError(f"{where}: a check needs @task(…), and a docstring as its title.")
    hidden = not item.path.is_relative_to(folder / "checks" / "public")
    id = f"{mark.kwargs['task']}:{'hidden' if hidden else 'public'}:{item.name}"
    title = " ".join(item.function.__doc__.strip().partition("\n\n")[0].split())
    return Question(id, title=title, hidden=hidden, where=where, **mark.kwargs)


class Suite(Fixtures):
    def __init__(self, exam: Exam) -> None:
        super().__init__(exam)
        self.error: BaseException | None = None
        folder = Path(exam.folder)
        sys.path.insert(0, str(folder))
        arguments = [*OPTIONS.split(), *(f"-pno:{name}" for name in UNUSED.split())]
        arguments += [f"--{option}={folder}" for option in ("rootdir", "confcutdir")]
        arguments += ["-c", os.devnull, str(folder / "checks")]  # no settings but these
        config = pytest.Config.fromdictargs({}, arguments)
        config.addinivalue_line("markers", "task: a check")
        config.pluginmanager.register(self)
        config._do_configure()
        session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=session)
        try:
            items = [x for x in session.perform_collect() if isinstance(x, pytest.Function)]
        except pytest.UsageError:
            raise InputError(f"{folder} has no checks. Write checks/public/test_*.py.") from None
        self.questions = [question_of(item, folder) for item in items]
        self.tests = {q.id: item.function for q, item in zip(self.questions, items, strict=True)}
        self.items = dict(zip(self.tests, items, strict=True))
        for id, item in self.items.items():
            self.replay(item, id)

    def run(self, question: Question, notebook: Notebook) -> BaseException | None:
        """What the check raised, if anything."""
        self.notebook_in_hand, self.error = notebook, None
        item = self.items[question.id]
        with warnings.catch_warnings(action="ignore"):
            # With a next item in the same session, fixtures of session scope live on.
            runtestprotocol(item, log=False, nextitem=item.session)  # type: ignore[arg-type]
        return self.error

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            raise InputError(
                f"{self.exam.folder}/{report.nodeid} cannot be read:\n{report.longrepr}"
            )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Keeps the exception. pytest's own report would spend long on a traceback."""
        if call.excinfo and not self.error:
            self.error = call.excinfo.value
        outcome = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, call.when)  # type: ignore[arg-type]
